package lda

import (
	"slices"

	"github.com/regbayes/regbayes/internal/kernel"
)

// marks say how rules treat each token. Either is nil if they treat none that way.
type marks struct {
	classOf  []int32
	memberOf []membership
}

// A membership is a token's member of the field, from 1, negated if it is tightly linked; or 0.
type membership int32

type linking int8

const (
	unlinked linking = iota
	looselyLinked
	tightlyLinked
)

func (m membership) index() int { return int(max(m, -m)) - 1 }

func (m membership) linking() linking {
	switch {
	case m < 0:
		return tightlyLinked
	case m > 0:
		return looselyLinked
	}
	return unlinked
}

func (m marks) any() bool { return m.classOf != nil || m.memberOf != nil }

// A gatherer makes one cell of the repeats of a word in a document, unless rules tell them apart.
type gatherer struct {
	marks
	text   text
	latest []latestCell // by word of the vocabulary
	cells  []classedCell
}

type latestCell struct{ doc, index int32 }

type classedCell struct {
	kernel.Cell
	class  int32
	member membership
}

func (c *classedCell) takes(class int32, member membership) bool {
	return c.class == class && c.member == member && c.Count < kernel.MaxCount
}

func newGatherer(t text, m marks) *gatherer {
	return &gatherer{text: t, marks: m, latest: slices.Repeat([]latestCell{{doc: -1}}, t.words)}
}

// gather returns a document's cells, which last until the next call, and the tokens in them.
func (g *gatherer) gather(d int) (cells []classedCell, length int32) {
	start, end := g.text.Span(d)
	cells, taken := g.cells[:0], false
	for i, w := range g.text.Tokens()[start:end] {
		v, class, member := g.text.indexOf[w], int32(0), membership(0)
		if v == unmodelled {
			continue
		}
		if g.text.alternate {
			if taken = !taken; !taken {
				continue
			}
		}
		if length++; g.classOf != nil {
			class = g.classOf[start+i]
		}
		if g.memberOf != nil {
			member = g.memberOf[start+i]
		}
		if latest := &g.latest[v]; latest.doc == int32(d) && cells[latest.index].takes(class, member) {
			cells[latest.index].Count++
		} else {
			*latest = latestCell{int32(d), int32(len(cells))}
			cells = append(cells, classedCell{kernel.Cell{Word: v, Count: 1}, class, member})
		}
	}
	g.cells = cells
	return cells, length
}
