package layers

import (
	"github.com/regbayes/regbayes/internal/kernel"
	"github.com/regbayes/regbayes/internal/parallel"
)

// A ConvBatch is some sequences on their way through a [Conv] and back.
type ConvBatch struct {
	*Conv
	Numbering
	Scales []float32     // by place; 1 unless the caller changes them
	Best   kernel.Matrix // sequences × features

	slots       []int32 // by place: the sequences with their margins, end to end
	starts      []int   // of each sequence's places, then their number
	x, table    kernel.Matrix
	projections [][]float32 // by place
	winners     []int32     // laid out as Best is

	wins    [][]win // by feature, where it has a gradient
	blocks  [winBlocks]winBlock
	biasRow kernel.Matrix
	terms   [][]kernel.Term // by worker
}

// Reset empties the batch.
func (b *ConvBatch) Reset() {
	b.Numbering.Reset()
	b.slots, b.Scales, b.starts = b.slots[:0], b.Scales[:0], append(b.starts[:0], 0)
}

// Add appends a sequence.
func (b *ConvBatch) Add(symbols []int32) {
	b.slots = append(b.slots, make([]int32, b.Margin)...)
	for _, symbol := range symbols {
		b.slots = append(b.slots, b.Slot(symbol))
	}
	b.slots = append(b.slots, make([]int32, b.Margin)...)
	for len(b.Scales) < len(b.slots) {
		b.Scales = append(b.Scales, 1)
	}
	b.starts = append(b.starts, len(b.slots))
}

// Places returns where a sequence lies, margins included.
func (b *ConvBatch) Places(sequence int) (start, end int) {
	return b.starts[sequence], b.starts[sequence+1]
}

// Projection returns that of a symbol that had a slot at the last Begin.
func (b *ConvBatch) Projection(symbol int32) []float32 { return b.table.Row(int(b.Slot(symbol))) }

// Forward sets Best.
func (b *ConvBatch) Forward(team *parallel.Team) {
	b.Begin(team)
	team.Ranges(b.Best.Rows, func(_, first, last int) { b.Score(first, last) })
}

// Begin is the part of Forward that comes before Score, and needs no scales.
func (b *ConvBatch) Begin(team *parallel.Team) {
	b.Conv.Symbols.Gather(team, &b.x, b.Numbering.Symbols)
	b.table.Resize(b.x.Rows, b.ProjectionSize())
	product(team, b.table, b.x, b.projector(), nil)
	b.Best.Resize(len(b.starts)-1, b.Features())
	b.projections, b.winners = Resized(b.projections, len(b.slots)), Resized(b.winners, len(b.Best.Data))
}

// Score sets the rows of Best from first up to last.
func (b *ConvBatch) Score(first, last int) {
	from, to := b.starts[first], b.starts[last]
	for place := from; place < to; place++ {
		b.projections[place] = b.table.Row(int(b.slots[place]))
	}
	for i := first; i < last; i++ {
		start, end := b.Places(i)
		b.Pool(b.Best.Row(i), b.winners[i*b.Best.Stride:][:b.Best.Cols], b.projections[start:to], b.Scales[start:end])
	}
}
