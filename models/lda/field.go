package lda

import (
	"slices"

	"github.com/regbayes/regbayes/fol"
	"github.com/regbayes/regbayes/internal/parallel"
	"github.com/regbayes/regbayes/posterior"
)

// links are the rules that link tokens, and the field that evaluates them.
type links struct {
	field  *posterior.Field
	linked []int     // the rules; nil if there are none, and then so is the rest
	runs   [][]int32 // of the field's members, which can be visited at once; the last comes alone
}

// newLinks also returns each token's member, from 1.
func newLinks(features []fol.Feature, t text) (n links, memberOf []int32) {
	for l, f := range features {
		if f.Coupled != nil {
			n.linked = append(n.linked, l)
		}
	}
	if n.linked == nil {
		return n, nil
	}
	n.field, memberOf = posterior.NewField(features), make([]int32, len(t.Tokens()))
	for member, token := range n.field.Sites() {
		memberOf[token] = int32(member + 1)
	}
	const mostRuns = 64
	var cuts []int32
	for d := 0; d < t.Len(); d += 1 + t.Len()/mostRuns {
		start, _ := t.Span(d)
		cuts = append(cuts, int32(start))
	}
	runs, rest := n.field.Split(slices.Compact(cuts))
	n.runs = append(runs, rest)
	return n, memberOf
}

func (n links) eachRun(team *parallel.Team, visit func(worker, run int)) {
	team.Each(len(n.runs)-1, visit)
	visit(0, len(n.runs)-1)
}

// setAll sets every member.
func (n links) setAll(team *parallel.Team, topics int, read func(member int, q []float64)) {
	n.eachRun(team, func(_, run int) {
		q := make([]float64, topics)
		for _, member := range n.runs[run] {
			read(int(member), q)
			n.field.Set(int(member), q)
		}
	})
}

// load sets the field to a state's ψ. twins, if not nil, gives the state's topic that stands for each
// of the rules'.
func (n links) load(s *state, cellOf []cellAddress, twins []int) {
	if twins == nil {
		twins = indexes(s.topics)
	}
	n.setAll(s.team, s.topics, func(member int, q []float64) {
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

func (n links) scoreLinks(team *parallel.Team, scores []float64) {
	team.Each(len(n.linked), func(_, i int) { scores[n.linked[i]] = n.field.Score(n.linked[i]) })
}

type cellAddress struct{ block, cell, class int32 }

// addresses finds each linked token's cell.
func (n links) addresses(g *grid) []cellAddress {
	cellOf := make([]cellAddress, len(n.field.Sites()))
	for i, b := range g.blocks {
		for _, r := range b.runs {
			for c := r.start; r.linked && c < r.end; c++ {
				cellOf[b.members[int(c)-b.firstLinked()]] = cellAddress{int32(i), c, r.class}
			}
		}
	}
	return cellOf
}
