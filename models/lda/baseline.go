package lda

import (
	"cmp"
	"context"
	"slices"

	"github.com/regbayes/regbayes/fol"
	"github.com/regbayes/regbayes/internal/kernel"
	"github.com/regbayes/regbayes/internal/parallel"
)

// baseline returns each rule's share in a fit without rules. That fit's topics come in no
// particular order, so each stands in for the model's topic that it overlaps most.
func (m *Model) baseline(ctx context.Context, program *fol.Program, t text, g *guide, cfg Config, team *parallel.Team) (_ []float64, err error) {
	docs, first := g.sample(t, t.size(), cfg.Topics), g.singledOut(cfg.Topics)
	if len(docs) < t.Len() {
		if g, err = groundGuide(program, t.only(docs), nil, team); err != nil {
			return nil, err
		}
	}
	free := newState(newGrid(t, docs, g.marks, cfg.keepsPeaks, team), cfg.Topics, team)
	unsteered := &steering{guide: &guide{}, tilts: make([][]float32, len(g.classes))}
	if _, err := (&trainer{state: free, steering: unsteered, cfg: cfg}).train(ctx, true); err != nil {
		return nil, err
	}
	return g.measure(free, m.matchTopics(free, first)), nil
}

// sample picks the baseline's documents: all of a small corpus; of a large one an even spread,
// and more wherever that would leave a rule with too few documents to measure.
func (g *guide) sample(t text, tokens, topics int) []int {
	const (
		budget              = 12 << 20 // tokens × topics
		leastTokensPerTopic = 3000
		leastDocsPerRule    = 100
	)
	kept := min(1, float64(max(budget/kernel.Pad(topics), leastTokensPerTopic*topics))/float64(tokens))
	if kept == 1 {
		return indexes(t.Len())
	}
	var sample []int
	seen, lastDoc := make([]int, len(g.goals)), slices.Repeat([]int{-1}, len(g.goals))
	for i, d := range spreadOut(t.Len()) {
		start, end := t.Span(d)
		wanted := float64(i) < kept*float64(t.Len())
		touch := func(l int) {
			if lastDoc[l] != d && seen[l] < leastDocsPerRule {
				seen[l], lastDoc[l], wanted = seen[l]+1, d, true
			}
		}
		for token := start; token < end; token++ {
			g.eachRuleOf(token, touch)
		}
		if wanted {
			sample = append(sample, d)
		}
	}
	slices.Sort(sample)
	return sample
}

func (g *guide) eachRuleOf(token int, visit func(rule int)) {
	if g.classOf != nil {
		for _, term := range g.classes[g.classOf[token]].Scores {
			visit(term.Rule)
		}
	}
	if g.memberOf != nil && g.memberOf[token] != 0 {
		for _, tie := range g.field.Ties(g.memberOf[token].index()) {
			visit(int(tie.Rule))
		}
	}
}

// singledOut returns 1 for each topic that some rule treats unlike most, and 0 for the others.
func (g *guide) singledOut(topics int) []int {
	special := make([]int, topics)
	for c, outcomeOf := range g.outcomeOf {
		sizes := make([]int, g.groups[c].Outcomes)
		for _, outcome := range outcomeOf {
			sizes[outcome]++
		}
		for k, outcome := range outcomeOf {
			if 2*sizes[outcome] <= topics {
				special[k] = 1
			}
		}
	}
	return special
}

// matchTopics pairs each of the model's topics with one of a state's, greatest overlap first.
// The overlap of two topics is Σ min(φ, φ′) over words. Topics that rules single out choose first:
// left with the last topic, their rules would seem to have done more than they did.
func (m *Model) matchTopics(other *state, first []int) (twins []int) {
	type pair struct {
		own, other int
		overlap    float32
	}
	topics := other.topics
	pairs := make([]pair, topics*topics)
	for i := range pairs {
		pairs[i] = pair{own: i / topics, other: i % topics}
	}
	negligible := 0.1 / float32(len(m.words))
	var present []int
	for v := range m.words {
		counts := other.wordRow(v)
		present = present[:0]
		for j, count := range counts {
			if count > kernel.Unit/2 {
				present = append(present, j)
			}
		}
		for k, p := range m.row(v) {
			if p > negligible {
				for _, j := range present {
					pairs[k*topics+j].overlap += min(p, counts[j]/float32(other.totals[j]))
				}
			}
		}
	}
	slices.SortStableFunc(pairs, func(a, b pair) int {
		return cmp.Or(first[b.own]-first[a.own], cmp.Compare(b.overlap, a.overlap))
	})
	twins = slices.Repeat([]int{-1}, topics)
	taken := make([]bool, topics)
	for _, p := range pairs {
		if twins[p.own] < 0 && !taken[p.other] {
			twins[p.own], taken[p.other] = p.other, true
		}
	}
	return twins
}
