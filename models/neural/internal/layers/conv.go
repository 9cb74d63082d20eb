package layers

import (
	"slices"

	"github.com/regbayes/regbayes/internal/kernel"
	"github.com/regbayes/regbayes/internal/parallel"
)

// A Conv slides filters along a sequence of symbols, and keeps each filter's best score.
//
// A window's score is a sum of one term for each of its taps, and a term depends only on the symbol
// under the tap. So each distinct symbol is projected onto all taps once, and windows merely add.
type Conv struct {
	Symbols *Embedding
	Taps    *Dense // a row for each width, tap and filter, the last changing fastest
	Bias    *Tensor
	// Margin is the padding that a sequence needs at each end.
	Margin int

	widths  []int
	filters int       // of each width
	floors  []float32 // by feature
}

// NewConv declares a layer with so many filters of each width. No score is less than floor, so 0 makes it a ReLU.
func NewConv(w *Weights, name string, symbols *Embedding, widths []int, filters int, floor float32) *Conv {
	taps := 0
	for _, width := range widths {
		taps += width * filters
	}
	return &Conv{
		Symbols: symbols, Taps: &Dense{W: w.Declare(name, taps, symbols.Cols)}, Bias: w.Declare(name+".bias", 1, len(widths)*filters),
		Margin: max(slices.Max(widths)-1, 1), widths: widths, filters: filters,
		floors: slices.Repeat([]float32{floor}, len(widths)*filters),
	}
}

// Features returns the number of filters in all.
func (c *Conv) Features() int { return c.Bias.Cols }

// projector is the factor that turns a symbol's vector into its projection, which only Pool can read.
func (c *Conv) projector() kernel.Packed { return c.Taps.forward.Halving() }

// ProjectionSize returns the length of a projection, once Taps is packed.
func (c *Conv) ProjectionSize() int { return c.projector().Width(c.Taps.W.Rows) }

// Project makes table the projections of some symbols, however many.
func (c *Conv) Project(team *parallel.Team, table *kernel.Matrix, symbols []int32) {
	const atOnce = 96 // so that their vectors stay in the cache
	table.Resize(len(symbols), c.ProjectionSize())
	vectors := make([]kernel.Matrix, team.Size())
	team.Each((len(symbols)+atOnce-1)/atOnce, func(worker, block int) {
		start, end := block*atOnce, min((block+1)*atOnce, len(symbols))
		vectors[worker].Resize(end-start, c.Symbols.Cols)
		c.Symbols.copyAll(vectors[worker], symbols[start:end])
		kernel.Mul(table.Slice(start, end), vectors[worker], c.projector(), nil)
	})
}

// Pool scores a sequence, given a scale for each of its places, margins included, and the projections
// of those places and of any that follow. A window takes the scale of its middle. The winners, which may
// be nil, count from the first window that meets a symbol.
func (c *Conv) Pool(best []float32, winners []int32, projections [][]float32, scales []float32) {
	copy(best, c.floors)
	clear(winners)
	filters := kernel.Filters{Halved: c.projector().Halves()}
	for g, width := range c.widths {
		first, f := c.firstWindow(width), g*c.filters
		windows := max(len(scales)-2*c.Margin+width-1, 1)
		filters.Bias, filters.Width = c.Bias.Data[f:f+c.filters], width
		kernel.MaxPool(best[f:], winners[min(f, len(winners)):], projections[first:], scales[first+width/2:][:windows], filters)
		filters.Column += width * c.filters
	}
}

func (c *Conv) firstWindow(width int) int { return c.Margin - (width - 1) }

// tapsOf returns a feature's width, and the row of Taps for its first tap.
func (c *Conv) tapsOf(feature int) (width, row int) {
	for _, earlier := range c.widths[:feature/c.filters] {
		row += earlier * c.filters
	}
	return c.widths[feature/c.filters], row + feature%c.filters
}

// tapAt returns the feature that a row of Taps belongs to, and which of its taps the row is.
func (c *Conv) tapAt(row int) (feature, tap int) {
	g := 0
	for ; row >= c.widths[g]*c.filters; g++ {
		row -= c.widths[g] * c.filters
	}
	return g*c.filters + row%c.filters, row / c.filters
}
