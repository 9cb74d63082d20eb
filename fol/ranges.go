package fol

import "slices"

// A range can be written as a test: "exists j: j in s and ..." is "exists j in s: ...". The functions
// here turn such tests into ranges, which is where the fast shapes look. They leave their arguments as
// they are, since formulas share nodes.

// moveOuterRanges gives the rule's own binders the earlier variables that its guards put them in.
func (p *plan) moveOuterRanges() {
	for i, b := range p.binders {
		within, body := rangeIn(b, p.body, p.neutral(), func(n *node) bool { return slices.Contains(p.outer[:i], n.variable) && n.op == opVariable })
		if within != nil {
			p.binders[i], p.body = b.with(b.args[0], within), body
		}
	}
}

// withInnerRanges does the like for every quantifier in n.
func withInnerRanges(n *node) *node {
	n = n.mapped(withInnerRanges)
	if n.isQuantifier() {
		if within, body := rangeIn(n, n.args[0], truthOf(n.op == "forall"), func(m *node) bool { return !m.mentions(n.variable) }); within != nil {
			return n.with(body, within)
		}
	}
	return n
}

// rangeIn finds a usable range for a binder that has none, and returns the body without that test.
func rangeIn(binder, body *node, neutral float64, usable func(*node) bool) (within, rest *node) {
	if len(binder.args) > 1 {
		return nil, nil
	}
	for _, cond := range conditions(body, neutral) {
		if within := cond.container(binder.variable); within != nil && usable(within) {
			return within, body.replace(cond.node, &node{op: opNumber, at: cond.at, number: 1 - cond.value, size: 1})
		}
	}
	return nil, nil
}

// container returns the x of "v in x", "sentence(v) = x" or "doc(v) = x", or nil.
func (c condition) container(v *variable) *node {
	if !c.isEquality() {
		return nil
	}
	isWider := func(k kind) bool {
		return v.sort != documentSort && k == documentSort || v.sort == tokenSort && k == sentenceSort
	}
	isV := func(n *node) bool { return n.op == opVariable && n.variable == v }
	for side, own := range c.args {
		other := c.args[1-side]
		if isV(own) && c.op == "in" && side == 0 && isWider(other.kind()) ||
			own.op == opCall && isWider(own.kind()) && isV(own.args[0]) && other.kind() == own.kind() {
			return other
		}
	}
	return nil
}

func (n *node) with(args ...*node) *node {
	changed := *n
	changed.args = args
	return &changed
}

// mapped returns n itself unless f changes an argument.
func (n *node) mapped(f func(*node) *node) *node {
	args := slices.Clone(n.args)
	for i, arg := range args {
		args[i] = f(arg)
	}
	if slices.Equal(args, n.args) {
		return n
	}
	return n.with(args...)
}

func (n *node) replace(part, by *node) *node {
	if n == part {
		return by
	}
	return n.mapped(func(arg *node) *node { return arg.replace(part, by) })
}
