package lda

import (
	"slices"

	"github.com/regbayes/regbayes/fol"
	"github.com/regbayes/regbayes/internal/kernel"
	"github.com/regbayes/regbayes/internal/parallel"
	"github.com/regbayes/regbayes/posterior"
)

// links are the rules that link tokens, and the field that evaluates them.
type links struct {
	field *posterior.Field // nil if there are none
	// Loose rules are those on most of a large corpus's sentences, such as exclusion: each part is
	// small and tame, and a pass over them all is costly. The others are tight.
	tight, loose tier
}

// A tier is some of the rules, with the tokens that they link.
type tier struct {
	index int
	rules []int
	has   []bool    // by rule
	runs  [][]int32 // of members, which can be visited at once; the last comes alone
	cost  float64   // of a pass, in sweeps, roughly
}

func (t *tier) add(rule int, cost float64) {
	t.rules, t.has[rule], t.cost = append(t.rules, rule), true, t.cost+cost
}

// tiesOf appends a member's ties to the tier's rules.
func (t tier) tiesOf(dst []posterior.Tie, field *posterior.Field, member int) []posterior.Tie {
	for _, tie := range field.Ties(member) {
		if t.has[tie.Rule] {
			dst = append(dst, tie)
		}
	}
	return dst
}

func newLinks(features []fol.Feature, t text, topics int) (n links, memberOf []membership) {
	if !slices.ContainsFunc(features, func(f fol.Feature) bool { return f.Coupled != nil }) {
		return n, nil
	}
	n.field, memberOf = posterior.NewField(features), make([]membership, len(t.Tokens()))
	n.tight, n.loose = tier{index: 0, has: make([]bool, len(features))}, tier{index: 1, has: make([]bool, len(features))}
	for member, token := range n.field.Sites() {
		memberOf[token] = membership(member + 1)
	}
	const (
		leastLooseWork   = 1e5
		largestLoosePart = 5000 // tokens, on average
		lanesPerStep     = 200  // a sweep gets through this many tokens × topics in one of the field's steps
	)
	for l, f := range features {
		if f.Coupled == nil {
			continue
		}
		members, work := f.Coupled.Members(), n.field.Work(l)
		cost := work * lanesPerStep / float64(len(t.Tokens())*kernel.Pad(topics))
		if cost > 1 && work > leastLooseWork && len(members.Sites) < largestLoosePart*members.Count {
			n.loose.add(l, cost)
			continue
		}
		n.tight.add(l, cost)
		for _, token := range members.Sites {
			memberOf[token] = min(memberOf[token], -memberOf[token])
		}
	}
	n.share(t)
	return n, memberOf
}

// share cuts each tier's members into runs of whole documents.
func (n *links) share(t text) {
	const mostRuns = 64
	var cuts []int32
	for d := 0; d < t.Len(); d += 1 + t.Len()/mostRuns {
		start, _ := t.Span(d)
		cuts = append(cuts, int32(start))
	}
	runs, rest := n.field.Split(slices.Compact(cuts))
	for _, tier := range []*tier{&n.tight, &n.loose} {
		for _, run := range append(runs, rest) {
			tier.runs = append(tier.runs, slices.DeleteFunc(slices.Clone(run), func(member int32) bool {
				return !slices.ContainsFunc(n.field.Ties(int(member)), func(tie posterior.Tie) bool { return tier.has[tie.Rule] })
			}))
		}
	}
}

func (t tier) eachRun(team *parallel.Team, visit func(worker, run int)) {
	team.Each(len(t.runs)-1, visit)
	visit(0, len(t.runs)-1)
}

func (n links) setAll(team *parallel.Team, t tier, topics int, read func(member int, q []float64)) {
	t.eachRun(team, func(_, run int) {
		q := make([]float64, topics)
		for _, member := range t.runs[run] {
			read(int(member), q)
			for _, tie := range n.field.Ties(int(member)) {
				if t.has[tie.Rule] {
					n.field.SetTie(tie, q)
				}
			}
		}
	})
}

// load sets a tier's members to a state's ψ. twins, if not nil, gives the state's topic that stands for each
// of the rules'.
func (n links) load(s *state, t tier, cellOf []cellAddress, twins []int) {
	if twins == nil {
		twins = indexes(s.topics)
	}
	n.setAll(s.team, t, s.topics, func(member int, q []float64) {
		at := cellOf[member]
		psi, total := s.blocks[at.block].psi[int(at.cell)*s.width:][:s.topics], 0
		for _, p := range psi {
			total += int(p)
		}
		norm := 1 / float64(total)
		for k, twin := range twins {
			q[k] = float64(psi[twin]) * norm
		}
	})
}

func (n links) scoreLinks(team *parallel.Team, t tier, scores []float64) {
	team.Each(len(t.rules), func(_, i int) { scores[t.rules[i]] = n.field.Score(t.rules[i]) })
}

// scoreAll has set fill in each tier, and scores its rules.
func (n links) scoreAll(team *parallel.Team, scores []float64, set func(tier)) {
	for _, t := range []tier{n.tight, n.loose} {
		set(t)
		n.scoreLinks(team, t, scores)
	}
}

func (n links) isLinked(rule int) bool {
	return n.field != nil && (n.tight.has[rule] || n.loose.has[rule])
}

type cellAddress struct{ block, cell, class int32 }

// addresses finds each linked token's cell.
func (n links) addresses(g *grid) []cellAddress {
	cellOf := make([]cellAddress, len(n.field.Sites()))
	for i, b := range g.blocks {
		for _, r := range b.runs {
			for c := r.start; r.linking != unlinked && c < r.end; c++ {
				cellOf[b.members[int(c)-b.firstLinked()]] = cellAddress{int32(i), c, r.class}
			}
		}
	}
	return cellOf
}
