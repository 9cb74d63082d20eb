package lda

import (
	"slices"

	"github.com/regbayes/regbayes/internal/kernel"
)

// A gatherer makes one cell of the repeats of a word in a document, unless rules tell them apart.
type gatherer struct {
	text    text
	classOf []int32      // by token; nil if no token is ruled
	latest  []latestCell // by word of the vocabulary
	cells   []classedCell
}

type latestCell struct{ doc, index int32 }

type classedCell struct {
	kernel.Cell
	class int32
}

func (c *classedCell) takes(class int32) bool { return c.class == class && c.Count < kernel.MaxCount }

func newGatherer(t text, classOf []int32) *gatherer {
	return &gatherer{text: t, classOf: classOf, latest: slices.Repeat([]latestCell{{doc: -1}}, t.words)}
}

// gather returns a document's cells, which last until the next call, and the tokens in them.
func (g *gatherer) gather(d int) (cells []classedCell, length int32) {
	start, end := g.text.Span(d)
	cells, taken := g.cells[:0], false
	for i, w := range g.text.Tokens()[start:end] {
		v, class := g.text.indexOf[w], int32(0)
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
		if latest := &g.latest[v]; latest.doc == int32(d) && cells[latest.index].takes(class) {
			cells[latest.index].Count++
		} else {
			*latest = latestCell{int32(d), int32(len(cells))}
			cells = append(cells, classedCell{kernel.Cell{Word: v, Count: 1}, class})
		}
	}
	g.cells = cells
	return cells, length
}
