package layers

import (
	"github.com/regbayes/regbayes/internal/kernel"
	"github.com/regbayes/regbayes/internal/parallel"
)

// Nothing is the symbol whose vector is always zero.
const Nothing = -1

// An Embedding gives each symbol a vector.
type Embedding struct {
	*Tensor
	// Frozen holds the vectors of the symbols that follow the tensor's, which training leaves alone.
	Frozen []float32

	gradients []kernel.Matrix // by worker: one row
	terms     [][]kernel.Term // likewise
}

// Copy writes a symbol's vector to the start of dst.
func (e *Embedding) Copy(dst []float32, symbol int32) {
	switch row := int(symbol); {
	case symbol == Nothing:
		clear(dst[:e.Cols])
	case row < e.Rows:
		copy(dst, e.Row(row))
	default:
		copy(dst, e.Frozen[(row-e.Rows)*e.Cols:][:e.Cols])
	}
}

// Gather makes x the symbols' vectors.
func (e *Embedding) Gather(team *parallel.Team, x *kernel.Matrix, symbols []int32) {
	x.Resize(len(symbols), e.Cols)
	team.Ranges(len(symbols), func(_, start, end int) { e.copyAll(x.Slice(start, end), symbols[start:end]) })
}

func (e *Embedding) copyAll(x kernel.Matrix, symbols []int32) {
	for i, symbol := range symbols {
		if next := int(symbols[min(i+1, len(symbols)-1)]); next != Nothing && next < e.Rows {
			kernel.Prefetch(e.Row(next))
		}
		e.Copy(x.Row(i), symbol)
	}
}

// Learn updates some distinct symbols. The gradient of each is the rows of m that its sums add up.
func (e *Embedding) Learn(team *parallel.Team, o Optimiser, symbols []int32, m kernel.Matrix, sums ...*Sums) {
	e.gradients, e.terms = ByWorker(e.gradients, team), ByWorker(e.terms, team)
	team.Ranges(len(symbols), func(worker, start, end int) {
		e.gradients[worker].Resize(1, e.Cols)
		gradient, terms := e.gradients[worker].Data, e.terms[worker]
		for slot := start; slot < end; slot++ {
			row := int(symbols[slot])
			if row == Nothing || row >= e.Rows {
				continue
			}
			terms = terms[:0]
			for _, s := range sums {
				terms = append(terms, s.Of(slot)...)
			}
			if len(terms) > 0 {
				o.Expect(e.Tensor, row)
				kernel.Combine(gradient, m, terms)
				clear(gradient[e.Cols:]) // m may be a view of some columns, with others where its padding would be
				o.Update(e.Tensor, row, gradient)
			}
		}
		e.terms[worker] = terms
	})
}

// A Numbering gives the distinct symbols of a batch consecutive slots. Nothing has slot 0.
type Numbering struct {
	Symbols []int32 // by slot
	slots   []int32 // by symbol + 1
}

// Reset forgets the symbols.
func (n *Numbering) Reset() {
	for _, symbol := range n.Symbols[min(1, len(n.Symbols)):] {
		n.slots[symbol+1] = 0
	}
	n.Symbols = append(n.Symbols[:0], Nothing)
}

// Has reports whether a symbol has a slot.
func (n *Numbering) Has(symbol int32) bool {
	return symbol == Nothing || int(symbol)+1 < len(n.slots) && n.slots[symbol+1] > 0
}

// Slot returns a symbol's slot, and gives it the next one if it has none.
func (n *Numbering) Slot(symbol int32) int32 {
	if missing := int(symbol) + 2 - len(n.slots); missing > 0 {
		n.slots = append(n.slots, make([]int32, missing)...)
	}
	if !n.Has(symbol) {
		n.slots[symbol+1], n.Symbols = int32(len(n.Symbols)), append(n.Symbols, symbol)
	}
	return n.slots[symbol+1]
}

// Sums sorts the terms of several sums by the sum that they belong to.
type Sums struct {
	keys          []int32
	added, sorted []kernel.Term
	starts        []int32
}

// Add gives the sum numbered key a term.
func (s *Sums) Add(key int32, row int, weight float32) {
	s.keys, s.added = append(s.keys, key), append(s.added, kernel.Term{Row: int32(row), Weight: weight})
}

// Sort readies n sums, from the terms added since the last Sort.
func (s *Sums) Sort(n int) {
	starts, sorted := Resized(s.starts, n+2), Resized(s.sorted, len(s.added))
	clear(starts)
	for _, key := range s.keys {
		starts[key+2]++
	}
	for key := range n {
		starts[key+2] += starts[key+1]
	}
	for i, key := range s.keys {
		sorted[starts[key+1]] = s.added[i]
		starts[key+1]++
	}
	s.starts, s.sorted, s.keys, s.added = starts, sorted, s.keys[:0], s.added[:0]
}

// Of returns the terms of one sum.
func (s *Sums) Of(key int) []kernel.Term { return s.sorted[s.starts[key]:s.starts[key+1]] }
