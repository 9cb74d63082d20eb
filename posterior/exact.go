package posterior

import (
	"context"
	"errors"
	"math"
	"slices"

	"github.com/regbayes/regbayes/dual"
	"github.com/regbayes/regbayes/internal/kernel"
)

const (
	// tableTolerance is the solver's, which allows for the rounding that builds up along a chain.
	tableTolerance = 1e-9
	// exactPrecision is how far that may leave a share from its target.
	exactPrecision = 1e-7
)

// solveExactly finds the multipliers that meet the targets, and settles every run. It leaves out
// what mean field must deal with, so hard rules that it proves impossible are so.
func (s *solver) solveExactly(ctx context.Context) error {
	if err := s.settleAll(); err != nil {
		return err
	}
	rules := slices.DeleteFunc(slices.Clone(s.sought), s.loose.has)
	if len(rules) == 0 {
		return nil
	}
	goals, constraints := make([]Goal, len(rules)), make([]dual.Constraint, len(rules))
	for i, l := range rules {
		goals[i], constraints[i] = s.goals[l], s.goals[l].Constraint(0)
	}
	solve := s.solveFactors
	if slices.ContainsFunc(s.runs, func(r run) bool { return r.len() > 1 }) {
		solve = s.solveChains
	}
	result, err := solve(ctx, rules, constraints)
	if stoppedShort(err) {
		s.Warnings = append(s.Warnings, err.Error())
	} else if err != nil {
		return s.explain(err, rules, goals)
	}
	s.Gap = result.Gap
	finite := slices.Clone(s.mu)
	for i, l := range rules {
		// An infinite multiplier has deleted outcomes from q, and is the same on all that are left.
		if s.mu[l] = result.Multipliers[i]; !math.IsInf(s.mu[l], 0) {
			finite[l] = s.mu[l]
		}
	}
	s.price(finite)
	return nil
}

// explain adds to a proof of infeasibility the first site that the rules touch, and the rules that
// forbid outcomes there, without which the targets might have been within reach.
func (s *solver) explain(err error, rules []int, goals []Goal) error {
	proof, ok := errors.AsType[*dual.InfeasibleError](err)
	if !ok {
		return err
	}
	blamed := func(term Term) bool {
		return slices.ContainsFunc(proof.Rules, func(i int) bool { return rules[i] == term.Rule })
	}
	first, forbidding := int32(s.sites()), map[int]bool{}
	for _, r := range s.runs {
		var terms []Term
		for unknown := r.start; unknown < r.end; unknown++ {
			if terms = append(terms, s.unary[unknown].terms...); s.tied(unknown) {
				terms = append(terms, s.steps[unknown].terms...)
			}
			if !slices.ContainsFunc(terms, blamed) {
				continue
			}
			if j := s.joint(r); j != nil {
				first = min(first, j.sites[0])
			}
			first = min(first, unknown)
			for _, term := range terms {
				forbidding[term.Rule] = s.forbids(term.Rule)
			}
			terms = terms[:0]
		}
	}
	var notes []error
	for l := range s.features {
		if forbidding[l] {
			notes = append(notes, s.features[l].Errorf("the hard rule %s limits what can be reached", s.features[l].Name))
		}
	}
	if int(first) < s.sites() {
		notes = append(notes, errors.New(s.place(first)+": is the first row affected"))
	}
	return errors.Join(Explain(err, goals), errors.Join(notes...))
}

// A batch is the runs of one unknown that share a tariff, as a group with its outcomes merged.
type batch struct {
	runs      []run
	outcomeOf []int
}

// solveFactors projects runs of one unknown each, starting from their q under the fixed multipliers.
func (s *solver) solveFactors(ctx context.Context, rules []int, constraints []dual.Constraint) (dual.Result, error) {
	batches, groups := s.batches(rules)
	for i, b := range batches {
		groups[i].P = s.mergedRows(b, groups[i].Outcomes)
	}
	projection, err := Project(ctx, groups, constraints, dual.Settings{Start: headStart(ctx, groups, constraints), Tolerance: tableTolerance})
	if projection == nil {
		return dual.Result{}, err
	}
	for i, b := range batches {
		if j := s.joint(b.runs[0]); j != nil { // its q follows the prices
			tilt := projection.LogTilt(i)
			for k, m := range b.outcomeOf {
				if math.IsInf(tilt[m], -1) {
					j.tariff.barred = append(j.tariff.barred, k)
				}
			}
			continue
		}
		g, tilted := &groups[i], projection.groups[i]
		s.eachRun(b.runs, func(s *solver, factor int, r run) {
			s.score = resized(s.score, g.Outcomes)
			projected := s.score
			tilted.project(projected, factor)
			_, q := s.rows(r)
			merged := g.row(factor)
			for k, m := range b.outcomeOf {
				if q[k] > 0 {
					q[k] = q[k] / merged[m] * projected[m]
				}
			}
		})
	}
	return projection.Result, err
}

// mergedRows returns a batch's q over its merged outcomes. It is a part of Q, if that needs no change.
func (s *solver) mergedRows(b *batch, outcomes int) []float64 {
	all := run{b.runs[0].start, b.runs[len(b.runs)-1].end}
	if s.joint(all) == nil && outcomes == s.Outcomes && all.len() == len(b.runs) {
		_, q := s.rows(all)
		return q
	}
	rows := kernel.Aligned[float64](len(b.runs) * outcomes)
	s.eachRun(b.runs, func(s *solver, factor int, r run) {
		_, q := s.rows(r)
		merged := rows[factor*outcomes:][:outcomes]
		clear(merged) // a fresh page that is read before it is written faults twice
		for k, m := range b.outcomeOf {
			merged[m] += q[k]
		}
	})
	return rows
}

// headStart returns the multipliers for a sample of the factors, which spares a large table most of
// its Newton steps. It is nil if the sample would not be much smaller, or has no answer.
func headStart(ctx context.Context, groups []Group, constraints []dual.Constraint) []float64 {
	const stride, leastSample = 32, 1000
	sample, all, kept := slices.Clone(groups), 0, 0
	for i, g := range groups {
		if n := g.factors() / stride; n >= leastSample {
			sample[i].P, sample[i].Weights = nil, slices.Repeat([]float64{float64(g.factors()) / float64(n)}, n)
			for factor := range n {
				sample[i].P = append(sample[i].P, g.row(factor*stride+factor%stride)...)
			}
		}
		all, kept = all+len(g.P), kept+len(sample[i].P)
	}
	if 4*kept >= all {
		return nil
	}
	if projection, err := Project(ctx, sample, constraints, dual.Settings{Tolerance: tableTolerance}); err == nil {
		return projection.Multipliers
	}
	return nil
}

// batches sorts the runs that any of the rules touches. The groups number the rules by their place
// in the list.
func (s *solver) batches(rules []int) (batches []*batch, groups []Group) {
	byTariff := map[*tariff]*batch{}
	for _, r := range s.runs {
		t := s.unary[r.start]
		b, seen := byTariff[t]
		if !seen {
			if terms := selectTerms(nil, t.terms, rules); len(terms) > 0 {
				group, outcomeOf := Class{Scores: terms}.Merged()
				b = &batch{outcomeOf: outcomeOf}
				batches, groups = append(batches, b), append(groups, group)
			}
			byTariff[t] = b
		}
		if b != nil {
			b.runs = append(roomFor(b.runs, 1), r)
		}
	}
	return batches, groups
}

// selectTerms appends the terms of the given rules, renumbered by their place in that ascending list.
func selectTerms(dst, terms []Term, rules []int) []Term {
	for _, term := range terms {
		if i, ok := slices.BinarySearch(rules, term.Rule); ok {
			dst = append(dst, Term{i, term.Values})
		}
	}
	return dst
}

// solveChains is solveFactors for runs of any length.
func (s *solver) solveChains(ctx context.Context, rules []int, constraints []dual.Constraint) (dual.Result, error) {
	family := newChains(s, rules)
	for i, c := range constraints {
		span := family.Span(i)
		slack := 1e-12 * max(math.Abs(span.Min), math.Abs(span.Max))
		if c.Hard() && (c.Lo > span.Max+slack || c.Hi < span.Min-slack) {
			return dual.Result{}, &dual.InfeasibleError{Rules: []int{i}, Min: span.Min, Max: span.Max}
		}
		if span.Range == 0 {
			constraints[i].Box = 0
		}
	}
	result, err := dual.Solve(ctx, family, constraints, dual.Settings{Tolerance: tableTolerance})
	if err != nil && !stoppedShort(err) {
		return result, err
	}
	for i, l := range rules {
		s.mu[l] = result.Multipliers[i]
	}
	if conflict := s.settleAll(); conflict != nil {
		return result, conflict
	}
	return result, err
}
