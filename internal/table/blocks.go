package table

import (
	"github.com/regbayes/regbayes/internal/parallel"
)

// Rows writes so many rows, formatting blocks of text on all cores. fill writes the cells of one row,
// and must be safe for concurrent use.
func (t *Writer) Rows(rows int, fill func(t *Writer, row int)) error {
	const blockCells = 1 << 14
	if t.sink != nil {
		for row := 0; row < rows && t.err == nil; row++ {
			fill(t, row)
			t.EndRow()
		}
		return t.err
	}
	t.drain()
	team := parallel.NewTeam(0)
	defer team.Close()
	perRound, blockRows := 8*team.Size(), 1+blockCells/len(t.prefixes)
	if len(t.blocks) < 2*perRound {
		t.blocks = make([][]byte, 2*perRound)
	}
	// One worker writes the last round's blocks while the others start on this round's.
	filling, filled := t.blocks[:perRound], t.blocks[perRound:2*perRound]
	for start, waiting := 0, 0; (start < rows || waiting > 0) && t.err == nil; start += perRound * blockRows {
		blocks := min(perRound, max(rows-start+blockRows-1, 0)/blockRows)
		team.Each(1+blocks, func(_, job int) {
			if job == 0 {
				t.writeBlocks(filled[:waiting])
				return
			}
			block := Writer{format: t.format, prefixes: t.prefixes, buffer: filling[job-1][:0]}
			for row := start + (job-1)*blockRows; row < min(rows, start+job*blockRows); row++ {
				fill(&block, row)
				block.EndRow()
			}
			filling[job-1] = block.buffer
		})
		filling, filled, waiting = filled, filling, blocks
	}
	return t.err
}

func (t *Writer) writeBlocks(blocks [][]byte) {
	for i := 0; i < len(blocks) && t.err == nil; i++ {
		_, t.err = t.out.Write(blocks[i])
	}
}

// HasTypes reports whether the format tells numbers from text.
func (t *Writer) HasTypes() bool { return t.format != CSV && t.format != TSV }

// Continue gives a later batch of a column the type of the first. It fails if the first would have been
// written otherwise, had this one been known.
func (t *Writer) Continue(first, later Typed) (_ Typed, ok bool) {
	if !t.HasTypes() || later.cells == nil {
		return later, true
	}
	shared := unite(first.shared(), later.shared())
	later.shared = func() kind { return shared }
	return later, shared == first.shared() || t.format == JSONL && (later.kinds != nil || shared != kindText)
}
