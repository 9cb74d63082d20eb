package posterior

import (
	"context"
	"math"
	"slices"

	"github.com/regbayes/regbayes/dual"
)

// A Projection is the distribution nearest to p that obeys the rules. It is
// safe for concurrent use.
type Projection struct {
	dual.Result
	groups []*tiltedGroup
}

// Project finds the q that minimises KL(q‖p) plus the price of the rules it
// breaks. Rule l has constraints[l], and its feature is the sum of its terms
// over all factors. The inputs are not modified, but [Projection.Q] reads P again.
//
// A hard rule that holds only where its feature is at an extreme conditions p
// on that event, and has an infinite multiplier. Sets of rules that share no
// group are solved separately: the settings apply to each set, and Iterations
// is the most that any took.
//
// Hard rules that cannot hold give a [*dual.InfeasibleError]. A
// [*dual.NotConvergedError] comes with the best Projection so far.
func Project(ctx context.Context, groups []Group, constraints []dual.Constraint, s dual.Settings) (*Projection, error) {
	if err := dual.Validate(constraints, s); err != nil {
		return nil, err
	}
	if err := validateGroups(groups, len(constraints)); err != nil {
		return nil, err
	}

	components, working := split(groups, constraints)
	p := &Projection{groups: working}
	p.Multipliers = make([]float64, len(constraints))
	p.Expectations = make([]float64, len(constraints))
	converged := true
	for _, c := range components {
		part, err := c.solve(ctx, s)
		if stoppedShort(err) {
			converged = false
		} else if err != nil {
			return nil, err
		}
		p.include(part, c.rules)
	}
	if !converged {
		return p, &dual.NotConvergedError{Gap: p.Gap}
	}
	return p, nil
}

// include adds the result for an independent set of rules.
func (p *Projection) include(part dual.Result, rules []int) {
	for l, rule := range rules {
		p.Multipliers[rule] = part.Multipliers[l]
		p.Expectations[rule] = part.Expectations[l]
	}
	p.KL += part.KL
	p.Objective += part.Objective
	p.Gap += part.Gap
	p.Iterations = max(p.Iterations, part.Iterations)
}

// LogTilt returns Σ μ·f on each outcome of a group whose factors allow the same
// outcomes, up to a constant. It is −Inf on those that a hard rule forbids.
func (p *Projection) LogTilt(group int) []float64 {
	g := p.groups[group]
	tilt := slices.Clone(g.score)
	for k := range tilt {
		if len(g.P) > 0 && g.P[k] == 0 {
			tilt[k] = math.Inf(-1)
		}
	}
	return tilt
}

// Q returns a group's projected, normalised rows, laid out as its P is. They
// are written to dst if it has the capacity; dst may be nil.
func (p *Projection) Q(group int, dst []float64) []float64 {
	g := p.groups[group]
	dst = slices.Grow(dst[:0], len(g.P))[:len(g.P)]
	for i := range g.factors() {
		g.project(dst[i*g.Outcomes:][:g.Outcomes], i)
	}
	return dst
}
