package lda

import (
	"cmp"
	"math/rand/v2"
	"slices"

	"github.com/regbayes/regbayes/internal/kernel"
)

// founders are the documents that topics grow from where only peaks are kept. Peaks would hold on to the
// accidents of a random start, and leave many topics with words that never meet.
type founders struct {
	rank          []int // by document row
	count, topics int
	asked         []bool // these topics grow from their rules instead
}

// chooseFounders takes documents at random, the longer ones first, until there is one for each topic and they
// hold enough of the tokens to stand out from the hot priors.
func (s *state) chooseFounders(seed uint64, asked []bool) founders {
	const leastShare = 0.1
	order, mean := rand.New(rand.NewPCG(seed, 1<<32)).Perm(len(s.lengths)), int32(max(s.tokens/len(s.lengths), 1))
	slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(min(s.lengths[b], mean), min(s.lengths[a], mean)) })
	f, tokens := founders{rank: make([]int, len(order)), topics: s.topics, asked: asked}, 0
	for i, row := range order {
		if f.rank[row] = i; s.lengths[row] > 0 && (i < s.topics || float64(tokens) < leastShare*float64(s.tokens)) {
			f.count, tokens = i+1, tokens+int(s.lengths[row])
		}
	}
	return f
}

// topicFor deals the founders out to the topics. If they are too few, each is shared among several.
func (f founders) topicFor(cell kernel.Cell, random uint32) (topic int, ok bool) {
	rank := f.rank[cell.Doc]
	if rank >= f.count {
		return 0, false
	}
	own := 1 + max(f.topics-1-rank, 0)/f.count
	topic = (rank + int(random%uint32(own))*f.count) % f.topics
	return topic, f.asked == nil || !f.asked[topic]
}
