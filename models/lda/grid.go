package lda

import (
	"cmp"
	"slices"

	"github.com/regbayes/regbayes/internal/kernel"
	"github.com/regbayes/regbayes/internal/parallel"
)

// A grid cuts a corpus into stripes of documents and stripes of words. Blocks on one diagonal share
// neither, so they can be swept at once without locks, and each block's counts fit in a core's cache.
// The cut depends on the data alone, which makes the fit the same on any number of threads.
type grid struct {
	stripes     int
	docs, words deal
	blocks      []block // by document stripe, then word stripe
	lengths     []int32 // tokens in each document row
	cellCounts  []int32 // cells in each document row
	tokens      int
	keepsPeaks  bool
}

// A block holds its cells in runs of one class: the unruled first, then the unlinked, the loosely
// linked and the tightly linked.
type block struct {
	cells []kernel.Cell
	runs  []run
	psi   []uint16

	peaked peaked // the unruled cells instead, if the grid keeps peaks

	members    []int32 // of the field, for each linked cell
	tightCells int

	// These are nil unless rules steer the linked cells.
	tilts          []kernel.Tilt // a row for each linked cell
	weights, norms []float32     // each tight cell's next ψ, which a sweep only commits
	held           []heldLogs    // by tight cell
}

type run struct {
	class      int32
	linking    linking
	start, end int32 // in the block's cells
	factor     int32 // its first cell's row in the class's group
}

func (b *block) firstLinked() int { return len(b.cells) - len(b.members) }
func (b *block) firstTight() int  { return len(b.cells) - b.tightCells }

// A stretch is adjacent cells of one run, with their rows.
type stretch struct {
	cells []kernel.Cell
	psi   []uint16
	tilts []kernel.Tilt // or nil
}

func (b *block) slice(start, end int32, width int) stretch {
	s := stretch{cells: b.cells[start:end], psi: b.psi[int(start)*width:]}
	if linked := int(start) - b.firstLinked(); linked >= 0 && len(b.tilts) > 0 {
		s.tilts = b.tilts[linked*width:][:len(s.cells)*width]
	}
	return s
}

func (g *grid) cells() (n int) {
	for _, b := range g.blocks {
		n += len(b.cells)
	}
	return n
}

// A deal shares items out among stripes, and numbers them so that each stripe's rows are adjacent.
type deal struct {
	rowOf    []int32
	stripeOf []uint8
	starts   []int32 // each stripe's first row, then the number of rows
}

func newDeal(weights []int32, stripes int) deal {
	d := deal{make([]int32, len(weights)), make([]uint8, len(weights)), make([]int32, stripes+1)}
	loads := make([]int, stripes)
	for i, weight := range weights {
		lightest := slices.Index(loads, slices.Min(loads))
		loads[lightest] += int(weight) + 1
		d.stripeOf[i], d.rowOf[i] = uint8(lightest), d.starts[lightest+1]
		d.starts[lightest+1]++
	}
	for s := range stripes {
		d.starts[s+1] += d.starts[s]
	}
	for i, s := range d.stripeOf {
		d.rowOf[i] += d.starts[s]
	}
	return d
}

// stripesFor gives as many stripes as leave a block enough work to outweigh handing it out.
func stripesFor(tokens int) int {
	const leastBlockTokens, mostStripes = 3000, 64
	stripes := 1
	for stripes < mostStripes && tokens/(4*stripes*stripes) >= leastBlockTokens {
		stripes *= 2
	}
	return stripes
}

// newGrid lays out the given documents.
func newGrid(t text, docs []int, m marks, keepsPeaks bool, team *parallel.Team) *grid {
	g := &grid{keepsPeaks: keepsPeaks, lengths: make([]int32, len(docs)), cellCounts: make([]int32, len(docs))}
	byWord, sizes := make([]int32, len(t.indexOf)), make([]int32, len(docs))
	for i, d := range docs {
		start, end := t.Span(d)
		sizes[i] = int32(end - start)
		for _, w := range t.Tokens()[start:end] {
			byWord[w]++
		}
	}
	frequencies := make([]int32, t.words)
	for w, v := range t.indexOf {
		if v != unmodelled {
			frequencies[v] = byWord[w]
			g.tokens += int(byWord[w])
		}
	}
	g.stripes = stripesFor(g.tokens)
	g.docs, g.words = newDeal(sizes, g.stripes), newDeal(frequencies, g.stripes)
	g.blocks = make([]block, g.stripes*g.stripes)

	builders := make([]*builder, team.Size())
	team.Each(g.stripes, func(worker, stripe int) {
		if builders[worker] == nil {
			builders[worker] = newBuilder(g, t, m)
		}
		builders[worker].build(stripe, docs)
	})
	return g
}

// diagonal returns the block that a stripe of documents visits in a round.
func (g *grid) diagonal(round, stripe int) *block {
	return &g.blocks[stripe*g.stripes+(stripe+round)%g.stripes]
}

// A builder sorts a stripe's cells into its blocks.
type builder struct {
	*grid
	*gatherer
	plain [][]kernel.Cell // by word stripe
	ruled [][]classedCell
}

func newBuilder(g *grid, t text, m marks) *builder {
	return &builder{g, newGatherer(t, m), make([][]kernel.Cell, g.stripes), make([][]classedCell, g.stripes)}
}

func (b *builder) build(stripe int, docs []int) {
	for i, d := range docs {
		if int(b.docs.stripeOf[i]) == stripe {
			b.addDocument(d, b.docs.rowOf[i])
		}
	}
	for s := range b.stripes {
		block := &b.blocks[stripe*b.stripes+s]
		if b.keepsPeaks {
			*block = newBlock(nil, b.ruled[s])
			block.peaked = newPeaked(slices.Clone(b.plain[s]))
		} else {
			*block = newBlock(b.plain[s], b.ruled[s])
		}
		b.plain[s], b.ruled[s] = b.plain[s][:0], b.ruled[s][:0]
	}
}

func (b *builder) addDocument(d int, row int32) {
	cells, length := b.gather(d)
	for _, c := range cells {
		s := b.words.stripeOf[c.Word]
		if c.Doc, c.Word = row, b.words.rowOf[c.Word]; c.class == 0 && c.member == 0 {
			b.plain[s] = append(b.plain[s], c.Cell)
		} else {
			b.ruled[s] = append(b.ruled[s], c)
		}
	}
	b.lengths[row], b.cellCounts[row] = length, int32(len(cells))
}

func newBlock(plain []kernel.Cell, ruled []classedCell) block {
	b := block{cells: append(make([]kernel.Cell, 0, len(plain)+len(ruled)), plain...)}
	b.runs = []run{{end: int32(len(plain))}}
	slices.SortStableFunc(ruled, func(a, b classedCell) int {
		return cmp.Or(cmp.Compare(a.member.linking(), b.member.linking()), cmp.Compare(a.class, b.class))
	})
	for _, c := range ruled {
		linking := c.member.linking()
		if last := b.runs[len(b.runs)-1]; last.class != c.class || last.linking != linking {
			b.runs = append(b.runs, run{class: c.class, linking: linking, start: last.end, end: last.end})
		}
		b.runs[len(b.runs)-1].end++
		if b.cells = append(b.cells, c.Cell); linking != unlinked {
			b.members = append(b.members, int32(c.member.index()))
		}
		if linking == tightlyLinked {
			b.tightCells++
		}
	}
	return b
}
