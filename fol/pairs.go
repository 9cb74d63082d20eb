package fol

import (
	"cmp"
	"slices"

	"gonum.org/v1/gonum/floats"
)

// maxKinds limits how many ways a guard may sort the sites of a pair rule.
const maxKinds = 16

// A pairing is a rule on two sites whose guard splits into a test on each, plus equal keys.
type pairing struct {
	*plan
	sides   [2][]*variable // each site's variable, then those that hold it
	keys    [][2]numberFunc
	ordered bool // the guard has i < j, which is the same as counting each pair once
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
			r.addHolderKey(v.sort)
		}
	}
	return true
}

// addRange takes in "j in d" or "j in sentence(i)".
func (r *pairing) addRange(within *node, onSide [2]bool) bool {
	if within.op == opCall && within.kind().isSort() && within.args[0].variable == r.sides[0][0] && !onSide[0] {
		r.addHolderKey(within.kind())
		return true
	}
	for side, on := range onSide {
		if on {
			r.sides[side] = append(r.sides[side], within.variable)
		}
	}
	return within.op == opVariable && within.variable.sort != r.sort
}

func (r *pairing) addHolderKey(sort kind) {
	key := r.direct.placeKey(&node{op: opVariable, variable: r.sides[0][0]}, sort)
	r.keys = append(r.keys, [2]numberFunc{key})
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
		c.replaced[cond.node] = func(*env) float64 { return 1 - cond.value } // every pair in a part passes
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

// sortSites gives each site that may be in a pair its kind and its part. kinds holds each kind's inputs.
func (r *pairing) sortSites() (pairs *Pairs, kinds [][]float64, ok bool) {
	narrow := func(side int) *candidates {
		return narrowing{compiler: r.direct, v: r.sides[side][0]}.unless(r.body, r.neutral())
	}
	sites, e := r.choose(r.sort, combine(false, narrow(0), narrow(1))), r.newEnv()
	pairs = &Pairs{Membership: Membership{Merge: r.merge}}
	var byInputs, byKeys memo
	keys := make([]float64, len(r.keys))
	for i := range sites.count() {
		site := sites.at(i)
		if !r.hasUnknown(site) {
			continue
		}
		for _, v := range r.outer {
			if e.vars[v.slot] = site; v.sort != r.sort {
				e.vars[v.slot] = r.holder(v.sort, site)
			}
		}
		for k, key := range r.keys {
			if keys[k] = key[0](e); key[1] != nil && cmp.Compare(key[1](e), keys[k]) != 0 {
				return nil, nil, false // "d.parent = e.id" is not one key
			}
		}
		if floats.HasNaN(keys) {
			continue
		}
		kind, isNew := byInputs.lookup(r.lifted.readInputs(e))
		if isNew {
			if kinds = append(kinds, slices.Clone(e.inputs)); kind == maxKinds {
				return nil, nil, false
			}
		}
		part, _ := byKeys.lookup(keys)
		pairs.Sites, pairs.Kinds, pairs.Parts = append(pairs.Sites, int32(site)), append(pairs.Kinds, uint8(kind)), append(pairs.Parts, int32(part))
	}
	pairs.Count = len(byKeys.numbers)
	return pairs, kinds, true
}

// tabulatePairs scores the pairs of kinds that meet, counts the groundings, and drops the sites in none.
func (r *pairing) tabulatePairs(pairs *Pairs, kinds [][]float64, f *Feature) bool {
	n := len(kinds)
	counts := make([]int32, pairs.Count*n)
	for m, part := range pairs.Parts {
		counts[int(part)*n+int(pairs.Kinds[m])]++
	}
	scores, used := make([][]float64, n*n), make([]bool, len(counts))
	for part := range pairs.Count {
		for ab := range scores {
			a, b := part*n+ab/n, part*n+ab%n
			meetings := int64(counts[a]) * int64(counts[b]-int32(boolInt(a == b)))
			if meetings > 0 && scores[ab] == nil {
				scores[ab] = r.scorePair(kinds[ab/n], kinds[ab%n])
			}
			if meetings > 0 && len(scores[ab]) > 0 {
				f.Groundings, used[a], used[b] = f.Groundings+meetings, true, true
			}
		}
	}
	symmetric := r.isSymmetric(scores, n)
	if r.ordered && !symmetric {
		f.Groundings = 0
		return false
	}
	pairs.Tables = make([][]*Table, n)
	for ab, table := range scores {
		var sparse *Table
		if symmetric {
			floats.Scale(0.5, table)
		}
		if len(table) > 0 {
			sparse = r.merge.sparse(table, 2)
		}
		pairs.Tables[ab/n] = append(pairs.Tables[ab/n], sparse)
	}
	pairs.keep(func(part int32, kind uint8) bool { return used[int(part)*n+int(kind)] })
	f.Groundings, f.Coupled = f.Groundings>>boolInt(symmetric), pairs
	return true
}

// scorePair returns an empty table for a pair of kinds that makes no grounding.
func (r *pairing) scorePair(first, second []float64) []float64 {
	e := r.newEnv()
	e.sites, e.vars[r.sides[1][0].slot] = []int32{0, 1}, 1
	for i, side := range r.sideOf {
		e.inputs = append(e.inputs, [][]float64{first, second}[side][i])
	}
	if scores := r.tabulate(r.truth, e); r.counts(scores) {
		return scores
	}
	return []float64{}
}

func (r *pairing) isSymmetric(scores [][]float64, kinds int) bool {
	size := len(r.merge.Classes)
	for ab, table := range scores {
		mirror := scores[ab%kinds*kinds+ab/kinds]
		if len(table) != len(mirror) {
			return false
		}
		for kl, score := range table {
			if score != mirror[kl%size*size+kl/size] {
				return false
			}
		}
	}
	return true
}

// keep drops members, and renumbers the parts that are left.
func (p *Pairs) keep(wanted func(part int32, kind uint8) bool) {
	kept, numbers := 0, make([]int32, p.Count)
	p.Count = 0
	for m, part := range p.Parts {
		if !wanted(part, p.Kinds[m]) {
			continue
		}
		if numbers[part] == 0 {
			p.Count++
			numbers[part] = int32(p.Count)
		}
		p.Sites[kept], p.Kinds[kept], p.Parts[kept] = p.Sites[m], p.Kinds[m], numbers[part]-1
		kept++
	}
	p.Sites, p.Kinds, p.Parts = p.Sites[:kept], p.Kinds[:kept], p.Parts[:kept]
}
