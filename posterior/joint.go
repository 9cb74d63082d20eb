package posterior

import (
	"context"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/regbayes/regbayes/dual"
	"github.com/regbayes/regbayes/robust"
)

// A JointProjection is the distribution of a model's unknowns, and of which rules are reliable, that
// is nearest to the model and the raters together. It is safe for concurrent use.
type JointProjection struct {
	dual.Result           // for the features b·(share − γ) of [robust.Joint]
	Reliability []float64 // of each rule, now that the data have had their say
	Shares      []float64 // of each rule

	groups   []Group
	patterns []robust.Pattern
}

// ProjectJoint is the exact joint form of Robust RegBayes, for a few rules. Rule l has verdicts[l], and
// its terms must sum to its share. Where it is reliable, its share is to lie within tolerance of the
// true one, at the price box for each unit of a miss.
//
// Obeying a rule costs in proportion to its groundings while the raters' evidence is fixed, so over
// many groundings the data overrule even raters who agree. [Project] on the trusted rules does not.
func ProjectJoint(ctx context.Context, groups []Group, verdicts []robust.Verdict, tolerance, box float64, cfg robust.Config) (*JointProjection, error) {
	if err := validateGroups(groups, len(verdicts)); err != nil {
		return nil, err
	}
	p := &JointProjection{groups: slices.Clone(groups)}
	working := make([]*tiltedGroup, len(groups))
	for i := range working {
		working[i] = newTiltedGroup(&p.groups[i])
	}
	model := newFactors(working, len(verdicts))
	model.survey()
	joint, err := robust.NewJoint(model, verdicts, cfg)
	if err != nil {
		return nil, err
	}
	constraints := slices.Repeat([]dual.Constraint{{Lo: -tolerance, Hi: tolerance, Box: box}}, len(verdicts))
	if p.Result, err = dual.Solve(ctx, joint, constraints, dual.Settings{}); err != nil {
		return nil, err
	}

	p.patterns = joint.Patterns(p.Multipliers)
	p.Reliability, p.Shares = make([]float64, len(verdicts)), make([]float64, len(verdicts))
	for _, pattern := range p.patterns {
		floats.AddScaled(p.Shares, pattern.Probability, pattern.Shares)
		for l, on := range pattern.On {
			if on {
				p.Reliability[l] += pattern.Probability
			}
		}
	}
	return p, nil
}

// Q returns the marginals of a group's factors, laid out as its P is. The factors are not
// independent: the rules' switches link them.
func (p *JointProjection) Q(group int) []float64 {
	g := newTiltedGroup(&p.groups[group])
	q, row := make([]float64, len(g.P)), make([]float64, g.Outcomes)
	for _, pattern := range p.patterns {
		g.tilt(pattern.Multipliers)
		for i := range g.factors() {
			g.project(row, i)
			floats.AddScaled(q[i*g.Outcomes:][:g.Outcomes], pattern.Probability, row)
		}
	}
	return q
}
