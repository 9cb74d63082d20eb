package posterior

import (
	"cmp"
	"context"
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

// A cluster whose shape has been enumerated is free up to so many joint outcomes a site, where mean
// field would cost as much. Seeking a multiplier takes many passes over them.
const (
	freeOutcomes       = 2500
	freeOutcomesSought = 400
)

// A rulePart is one independent part of a coupled rule.
type rulePart struct{ rule, part int }

// A cluster is runs that coupled rules link to each other and to no others.
type cluster struct {
	runs     []run
	parts    []rulePart
	sites    []int32
	outcomes float64
}

func (c *cluster) work() float64 { return c.outcomes * float64(len(c.sites)) }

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
	slices.SortStableFunc(clusters, func(a, b *cluster) int { return cmp.Compare(a.work(), b.work()) })

	budget, free := float64(jointBudget+len(s.P)), float64(freeOutcomes)
	if len(s.sought) > 0 {
		free = freeOutcomesSought
	}
	shapes, replaced := newShapes(s, field, memberOf), make([]bool, s.sites())
	var large []*cluster
	for _, c := range clusters {
		if err := ctx.Err(); err != nil {
			return err
		}
		shape := shapes.of(c)
		if shape.tariff == nil || c.outcomes > free*float64(len(c.sites)) {
			if c.work() > min(budget, maxJointWork) {
				large = append(large, c)
				continue
			}
			budget -= c.work()
		}
		if shape.tariff == nil {
			s.enumerate(shape, c, field, memberOf)
		}
		s.joints, s.unary = append(s.joints, &joint{shape, c.sites}), append(s.unary, shape.tariff)
		for _, r := range c.runs {
			replaced[r.start] = true
		}
	}
	s.runs = slices.DeleteFunc(s.runs, func(r run) bool { return replaced[r.start] })
	for i := range s.joints {
		s.runs = append(s.runs, run{int32(s.sites() + i), int32(s.sites() + i + 1)})
	}
	if len(large) > 0 {
		s.loose = newMeanField(s, large, memberOf)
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
			byRoot[root] = &cluster{outcomes: 1}
			clusters = append(clusters, byRoot[root])
		}
		byRoot[root].parts = append(byRoot[root].parts, use.rulePart)
	}
	for i, r := range s.runs {
		if c := byRoot[sets.First(i)]; c != nil {
			c.runs = append(c.runs, r)
			for site := r.start; site < r.end; site++ {
				c.sites = append(c.sites, site)
				c.outcomes *= float64(floats.Count(func(p float64) bool { return p > 0 }, s.row(s.P, site)))
			}
		}
	}
	return clusters
}
