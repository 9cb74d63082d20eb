package lda

import (
	"fmt"

	"github.com/regbayes/regbayes/internal/kernel"
	"github.com/regbayes/regbayes/internal/memory"
)

// checkMemory counts a state on a grid, with the results that copy its counts. In a fit by batches that is
// the sample's, and the larger of it and the pass over all documents decides.
func (f *fitting) checkMemory(g *grid) error {
	topics, words := f.cfg.Topics, int64(f.text.words)
	perTopic := func(cells, linked, docs int) int64 { return 2*int64(cells+linked) + 8*int64(docs) + 4*words }
	const peakedCell = 200 // bytes, in the first sweeps
	linked, peaked := 0, 0
	for _, b := range g.blocks {
		linked, peaked = linked+len(b.members), peaked+len(b.peaked.cells)
	}
	need := perTopic(g.cells(), linked, len(g.lengths))
	if len(g.lengths) < f.text.Len() {
		batch := f.cfg.sample.batchTokens()
		need = max(need, 4*int64(f.text.Len())+8*words+int64(min(f.team.Size(), roundBatches))*perTopic(batch, batch, 0))
	}
	return memory.Check((need+4*words)*int64(kernel.Pad(topics))+peakedCell*int64(peaked), fmt.Sprintf("a fit of %d topics to these documents", topics),
		"ask for fewer topics (-k), or fit a sample and predict the rest")
}
