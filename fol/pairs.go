package fol

import "slices"

// A pairing is a rule on two sites whose guard splits into a test on each, plus equal keys.
type pairing struct {
	*plan
	sides   [2][]*variable  // each site's variable, then those that hold it
	keys    [][2]numberFunc // as each side computes them
	shared  kind            // the narrowest thing that must hold both sites, if any
	ordered bool            // the guard has i < j, which is the same as counting each pair once
	lifted  *compiler
	truth   numberFunc
	sideOf  []int // by input
}

// groundPairs reports whether the rule has that shape, and if so fills f.
func (p *plan) groundPairs(f *Feature) bool {
	r := &pairing{plan: p}
	if !r.findSides() || !r.splitGuard() {
		return false
	}
	pairs, kinds, ok := r.sortSites()
	return ok && r.tabulatePairs(pairs, kinds, f)
}

// findSides requires two variables whose own unknowns are all that the rule reads. Any other must
// hold one of them, or both.
func (r *pairing) findSides() bool {
	atoms, quantifiers := atomsOf(r.body)
	sites := slices.DeleteFunc(slices.Clone(r.outer), func(v *variable) bool { return v.sort != r.sort })
	if len(sites) != 2 || quantifiers != nil || r.outerSpans() != nil {
		return false
	}
	for side, v := range sites {
		if r.sides[side] = []*variable{v}; !slices.ContainsFunc(atoms, func(a *node) bool { return a.args[0].variable == v }) {
			return false
		}
	}
	if slices.ContainsFunc(atoms, func(a *node) bool { return a.args[0].op != opVariable }) {
		return false
	}
	holders := map[kind]bool{}
	for _, b := range slices.Backward(r.binders) {
		v, onSide := b.variable, [2]bool{slices.Contains(r.sides[0], b.variable), slices.Contains(r.sides[1], b.variable)}
		if v.sort != r.sort && (holders[v.sort] || !onSide[0] && !onSide[1]) || len(b.args) > 1 && !r.addRange(b.args[1], onSide) {
			return false
		}
		if holders[v.sort] = true; onSide[0] && onSide[1] {
			r.share(v.sort)
		}
	}
	return true
}

// addRange takes in "j in d" or "j in sentence(i)".
func (r *pairing) addRange(within *node, onSide [2]bool) bool {
	if within.op == opCall && within.kind().isSort() && within.args[0].variable == r.sides[0][0] && !onSide[0] {
		r.share(within.kind())
		return true
	}
	for side, on := range onSide {
		if on {
			r.sides[side] = append(r.sides[side], within.variable)
		}
	}
	return within.op == opVariable && within.variable.sort != r.sort
}

func (r *pairing) share(holder kind) {
	if r.shared != sentenceSort {
		r.shared = holder
	}
}

// splitGuard compiles the body with each observed part on one side.
func (r *pairing) splitGuard() bool {
	c := r.compiler()
	for _, cond := range conditions(r.body, r.neutral()) {
		if c.dependsOnlyOn(cond.node, r.sides[0]...) || c.dependsOnlyOn(cond.node, r.sides[1]...) {
			continue
		}
		if a, b := c.keys(cond, r.sides[0], r.sides[1]); a != nil {
			r.keys = append(r.keys, [2]numberFunc{a, b})
		} else if !r.comparesTheSites(cond) {
			return false
		}
		c.assumePassed(cond) // as every pair in a part has
	}
	c.liftable = func(n *node) bool { return c.dependsOnlyOn(n, r.sides[0]...) || c.dependsOnlyOn(n, r.sides[1]...) }
	r.lifted, r.truth = c, r.compileBody(c)
	for _, input := range c.inputs {
		if !c.liftable(input.node) {
			return false
		}
		r.sideOf = append(r.sideOf, boolInt(!c.dependsOnlyOn(input.node, r.sides[0]...)))
	}
	return true
}

// comparesTheSites recognises "i != j", which always holds, and one "i < j".
func (r *pairing) comparesTheSites(cond condition) bool {
	if orders[cond.op] == nil && cond.op != "!=" || cond.args[0].op != opVariable || cond.args[1].op != opVariable ||
		cond.args[0].kind() != r.sort || cond.args[1].kind() != r.sort {
		return false
	}
	if cond.op == "!=" || cond.op == "=" {
		return true // the other way round is a key
	}
	r.ordered = !r.ordered
	return r.ordered
}
