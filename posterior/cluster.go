package posterior

import (
	"cmp"
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/regbayes/regbayes/internal/disjoint"
)

// The work of enumerating a cluster is its joint outcomes times its sites. The smallest clusters go
// first, until the total passes jointBudget and the size of the table together.
const (
	maxJointWork = 1 << 20
	jointBudget  = 1 << 23
)

// A rulePart is one independent part of a coupled rule.
type rulePart struct{ rule, part int }

// A cluster is runs that coupled rules link to each other and to no others.
type cluster struct {
	runs  []run
	parts []rulePart
	work  float64
}

// A joint is a small cluster as one unknown, with an outcome for each choice of its sites' outcomes.
type joint struct {
	sites   []int32
	choices [][]int32 // the outcomes that each site's p allows
	p, q    []float64
}

// joint returns the joint that a run consists of, or nil.
func (s *solver) joint(r run) *joint {
	if s.joints == nil || int(r.start) < len(s.Best) {
		return nil
	}
	return s.joints[int(r.start)-len(s.Best)]
}

// assign calls visit with each site's place in the joint and its part of a joint outcome.
func (j *joint) assign(outcome int, visit func(i int, outcome int32)) {
	for i, choices := range j.choices {
		visit(i, choices[outcome%len(choices)])
		outcome /= len(choices)
	}
}

// link deals with the coupled rules: it turns small clusters into joints and hands the rest to mean field.
func (s *solver) link(ctx context.Context) error {
	field := s.fieldOf(s.Best)
	if len(field.Sites()) == 0 {
		return nil
	}
	memberOf := slices.Repeat([]int32{-1}, s.sites())
	for member, site := range field.Sites() {
		memberOf[site] = int32(member)
	}
	clusters := s.clusters(field, memberOf)
	slices.SortStableFunc(clusters, func(a, b *cluster) int { return cmp.Compare(a.work, b.work) })

	replaced := make([]bool, s.sites())
	budget := float64(jointBudget + len(s.P))
	for ; len(clusters) > 0 && clusters[0].work <= min(budget, maxJointWork); clusters = clusters[1:] {
		if err := ctx.Err(); err != nil {
			return err
		}
		budget -= clusters[0].work
		for _, r := range clusters[0].runs {
			replaced[r.start] = true
		}
		s.enumerate(clusters[0], field, memberOf)
	}
	s.runs = slices.DeleteFunc(s.runs, func(r run) bool { return replaced[r.start] })
	for i := range s.joints {
		s.runs = append(s.runs, run{int32(s.sites() + i), int32(s.sites() + i + 1)})
	}
	if len(clusters) > 0 {
		s.loose = newMeanField(s, clusters, memberOf)
	}
	return nil
}

// fieldOf returns a field whose members are certain of the given outcomes.
func (s *solver) fieldOf(outcomes []int32) *Field {
	field := NewField(s.features)
	for member, site := range field.Sites() {
		s.fix(field, int32(member), outcomes[site])
	}
	return field
}

// fix makes a member certain of an outcome.
func (s *solver) fix(field *Field, member, outcome int32) {
	s.score = zeroed(s.score, s.Outcomes)
	s.score[outcome] = 1
	field.Set(int(member), s.score)
}

// clusters finds the clusters, in order of their first sites.
func (s *solver) clusters(field *Field, memberOf []int32) (clusters []*cluster) {
	type firstUse struct {
		rulePart
		run int
	}
	var uses []firstUse
	firstRun, sets := map[rulePart]int{}, disjoint.New(len(s.runs))
	for i, r := range s.runs {
		for _, member := range memberOf[r.start:r.end] {
			if member < 0 {
				continue
			}
			for _, tie := range field.Ties(int(member)) {
				part := rulePart{int(tie.Rule), field.Part(tie)}
				if first, ok := firstRun[part]; ok {
					sets.Join(first, i)
				} else {
					firstRun[part], uses = i, append(uses, firstUse{part, i})
				}
			}
		}
	}
	byRoot := make([]*cluster, len(s.runs))
	for _, use := range uses {
		root := sets.First(use.run)
		if byRoot[root] == nil {
			byRoot[root] = &cluster{work: 1}
			clusters = append(clusters, byRoot[root])
		}
		byRoot[root].parts = append(byRoot[root].parts, use.rulePart)
	}
	for i, r := range s.runs {
		if c := byRoot[sets.First(i)]; c != nil {
			c.runs = append(c.runs, r)
		}
	}
	for _, c := range clusters {
		sites := c.sites()
		for _, site := range sites {
			c.work *= float64(floats.Count(func(p float64) bool { return p > 0 }, s.row(s.P, site)))
		}
		c.work *= float64(len(sites))
	}
	return clusters
}

func (c *cluster) sites() (sites []int32) {
	for _, r := range c.runs {
		for site := r.start; site < r.end; site++ {
			sites = append(sites, site)
		}
	}
	return sites
}

// enumerate adds a cluster's joint to the unknowns, with every rule's score on each of its outcomes.
func (s *solver) enumerate(c *cluster, field *Field, memberOf []int32) {
	j, outcomes := &joint{sites: c.sites()}, 1
	logs := make([][]float64, len(j.sites))
	for i, site := range j.sites {
		var choices []int32
		for k, p := range s.row(s.P, site) {
			if logs[i] = append(logs[i], math.Log(p)); p > 0 {
				choices = append(choices, int32(k))
			}
		}
		j.choices, outcomes = append(j.choices, choices), outcomes*len(choices)
	}
	j.p, j.q = make([]float64, outcomes), make([]float64, outcomes)

	scores := make([][]float64, len(s.features))
	add := func(rule, outcome int, score float64) {
		if scores[rule] == nil {
			scores[rule] = make([]float64, outcomes)
		}
		scores[rule][outcome] += score
	}
	for outcome := range outcomes {
		j.assign(outcome, func(i int, k int32) {
			site := j.sites[i]
			if s.Best[site] != k && memberOf[site] >= 0 { // Best holds what the field was last told
				s.fix(field, memberOf[site], k)
			}
			s.Best[site] = k
			j.p[outcome] += logs[i][k]
			for _, term := range s.unary[site].terms {
				add(term.Rule, outcome, term.Values[k])
			}
			if s.tied(site) {
				for _, term := range s.steps[site].terms {
					add(term.Rule, outcome, term.Values[int(s.Best[site-1])*s.Outcomes+int(k)])
				}
			}
		})
		for _, part := range c.parts {
			add(part.rule, outcome, field.PartScore(part.rule, part.part))
		}
		j.p[outcome] = max(math.Exp(j.p[outcome]), leastWeight)
	}

	var terms []Term
	for l, values := range scores {
		if values != nil {
			terms = append(terms, Term{l, values})
		}
	}
	s.joints, s.unary = append(s.joints, j), append(s.unary, s.newTariff(terms, outcomes))
}

// spread gives a joint's sites their marginals.
func (s *solver) spread(j *joint) {
	for _, site := range j.sites {
		clear(s.row(s.Q, site))
	}
	for outcome, mass := range j.q {
		j.assign(outcome, func(i int, k int32) { s.row(s.Q, j.sites[i])[k] += mass })
	}
}
