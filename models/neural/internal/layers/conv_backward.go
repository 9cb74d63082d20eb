package layers

import (
	"math"

	"github.com/regbayes/regbayes/internal/kernel"
	"github.com/regbayes/regbayes/internal/parallel"
)

// winBlocks is how many parts the features are cut into, for threads to share.
const winBlocks = 4

// A winBlock is what the winning windows of some features add to the gradients that all features share.
type winBlock struct {
	bySymbol   Sums // the taps that each slot's symbol lay under
	dLogScales []float32
	_          [64]byte // threads write to neighbouring blocks
}

// A win is the gradient that reaches the window at a place.
type win struct {
	place    int32
	gradient float32
}

// Backward updates the layer and its symbols. Only a winning window has a gradient, so each row of
// it is a short sum. Unless dLogScales is nil, it gets the gradient of each scale's logarithm added.
func (b *ConvBatch) Backward(team *parallel.Team, o Optimiser, dBest kernel.Matrix, dLogScales []float32) {
	b.biasRow.Resize(1, b.Features())
	b.wins = Resized(b.wins, b.Features())
	team.Each(winBlocks, func(_, block int) { b.findWins(block, dBest) })
	var sums [winBlocks]*Sums
	for block := range b.blocks {
		sums[block] = &b.blocks[block].bySymbol
		for place := 0; dLogScales != nil && place < len(b.Scales); place++ {
			dLogScales[place] += b.blocks[block].dLogScales[place]
		}
	}
	o.Update(b.Bias, 0, b.biasRow.Data)
	b.Conv.Symbols.Learn(team, o, b.Numbering.Symbols, b.Taps.W.Matrix, sums[:]...)

	b.terms, b.Taps.gradients = ByWorker(b.terms, team), ByWorker(b.Taps.gradients, team)
	team.Each(kernel.Panels(b.Taps.W.Rows), func(worker, panel int) { b.learnTaps(o, worker, panel) })
}

// firstOf returns a block's first feature. The blocks have about equally many taps.
func (c *Conv) firstOf(block int) (feature int) {
	taps := block * c.Taps.W.Rows / winBlocks
	for _, width := range c.widths {
		feature, taps = feature+min(max(taps, 0)/width, c.filters), taps-width*c.filters
	}
	return feature
}

// findWins lists the wins of a block's features, fills the block, and sums the gradient of its biases.
func (b *ConvBatch) findWins(block int, dBest kernel.Matrix) {
	k := &b.blocks[block]
	k.dLogScales = Resized(k.dLogScales, len(b.Scales))
	clear(k.dLogScales)
	for f, end := b.firstOf(block), b.firstOf(block+1); f < end; f++ {
		wins, count, floor := Resized(b.wins[f], dBest.Rows), 0, math.Float32bits(b.floors[f])
		for i := range dBest.Rows { // about half are zero or at the floor, so there is no branch to guess
			gradient, best := dBest.Data[i*dBest.Stride+f], b.Best.Data[i*b.Best.Stride+f]
			if wins[count] = (win{int32(i), gradient}); min(math.Float32bits(gradient)<<1, math.Float32bits(best)^floor) != 0 {
				count++
			}
		}
		width, row := b.tapsOf(f)
		total := float32(0)
		for n, w := range wins[:count] {
			at := int(w.place)*b.Best.Stride + f
			place := b.starts[w.place] + b.firstWindow(width) + int(b.winners[at])
			gradient := w.gradient * b.Scales[place+width/2]
			k.dLogScales[place+width/2] += w.gradient * b.Best.Data[at]
			wins[n], total = win{int32(place), gradient}, total+gradient
			for tap, slot := range b.slots[place:][:width] {
				k.bySymbol.Add(slot, row+tap*b.filters, gradient)
			}
		}
		b.biasRow.Data[f], b.wins[f] = total, wins[:count]
	}
	k.bySymbol.Sort(len(b.Numbering.Symbols))
}

func (b *ConvBatch) learnTaps(o Optimiser, worker, panel int) {
	gradient, terms := &b.Taps.gradients[worker], b.terms[worker]
	gradient.Resize(1, b.x.Cols)
	for row := panel * kernel.Panel; row < min((panel+1)*kernel.Panel, b.Taps.W.Rows); row++ {
		f, tap := b.tapAt(row)
		wins := b.wins[f]
		if len(wins) == 0 {
			continue
		}
		terms = Resized(terms, len(wins))
		for i, w := range wins {
			terms[i] = kernel.Term{Row: b.slots[int(w.place)+tap], Weight: w.gradient}
		}
		kernel.Combine(gradient.Data, b.x, terms)
		o.Update(b.Taps.W, row, gradient.Data)
	}
	b.terms[worker] = terms
	b.Taps.repack(panel)
}
