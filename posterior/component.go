package posterior

import (
	"context"
	"errors"
	"slices"

	"github.com/regbayes/regbayes/dual"
	"github.com/regbayes/regbayes/internal/disjoint"
)

// A component is a set of rules, with their groups, that shares no group with
// any other rule and so can be solved alone. Within it rules are numbered from 0.
type component struct {
	rules       []int // the caller's number for each rule, in increasing order
	constraints []dual.Constraint
	groups      []*tiltedGroup
}

// split divides the rules into components. It also returns a working copy of
// every group, whose terms use its component's numbering.
func split(groups []Group, constraints []dual.Constraint) ([]*component, []*tiltedGroup) {
	var components []*component
	owner := make([]*component, len(constraints))
	local := make([]int, len(constraints))
	connected := connect(groups, len(constraints))
	for rule := range constraints {
		first := connected.First(rule)
		if rule == first {
			owner[rule] = new(component)
			components = append(components, owner[rule])
		}
		c := owner[first]
		owner[rule], local[rule] = c, len(c.rules)
		c.rules = append(c.rules, rule)
		c.constraints = append(c.constraints, constraints[rule])
	}

	working := make([]*tiltedGroup, len(groups))
	for i, g := range groups {
		working[i] = newTiltedGroup(&g)
		if len(g.Terms) == 0 {
			continue
		}
		c := owner[g.Terms[0].Rule]
		c.groups = append(c.groups, working[i])
		g.Terms = slices.Clone(g.Terms)
		for t, term := range g.Terms {
			g.Terms[t].Rule = local[term.Rule]
		}
	}
	return components, working
}

// connect joins the rules that share a group.
func connect(groups []Group, rules int) disjoint.Sets {
	sets := disjoint.New(rules)
	for _, g := range groups {
		for _, term := range g.Terms {
			sets.Join(g.Terms[0].Rule, term.Rule)
		}
	}
	return sets
}

// solve projects the component and leaves its groups tilted to the answer.
// Settings and errors use the caller's numbering, and the result the component's.
func (c *component) solve(ctx context.Context, s dual.Settings) (dual.Result, error) {
	if s.Start != nil {
		start := make([]float64, len(c.rules))
		for l, rule := range c.rules {
			start[l] = s.Start[rule]
		}
		s.Start = start
	}
	family := newFactors(c.groups, len(c.rules))
	family.survey()

	pre := newPresolver(family, c.constraints)
	if err := pre.reduce(); err != nil {
		return dual.Result{}, c.blame(err, pre.pinned)
	}
	result, err := dual.Solve(ctx, family, pre.remaining, s)
	if err != nil && !stoppedShort(err) {
		return dual.Result{}, c.blame(err, pre.pinned)
	}
	for _, g := range c.groups {
		g.tilt(result.Multipliers)
	}
	pre.restore(&result)
	return result, err
}

// blame restates a conflict in the caller's numbering. It adds the pinned
// rules, which may have deleted the outcomes that the others needed.
func (c *component) blame(err error, pinned []int) error {
	conflict, ok := errors.AsType[*dual.InfeasibleError](err)
	if !ok {
		return err
	}
	if len(pinned) > 0 {
		conflict = &dual.InfeasibleError{Rules: slices.Concat(conflict.Rules, pinned)}
		slices.Sort(conflict.Rules)
	}
	for i, l := range conflict.Rules {
		conflict.Rules[i] = c.rules[l]
	}
	return conflict
}

// stoppedShort reports whether err comes with a usable result.
func stoppedShort(err error) bool {
	return errors.As(err, new(*dual.NotConvergedError))
}
