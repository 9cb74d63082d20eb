package fol

import (
	"cmp"
	"math/rand/v2"
	"slices"
)

// A symmetry holds the swaps of two like variables that have changed no grounding so far. If one is
// left at the end, the rule has a grounding for each unordered pair. A variable that holds another, as
// d does in "i in d", is not swapped: it follows what it holds.
type symmetry struct {
	swaps   [][2]*variable
	holders [][2]*variable // each with what it holds, narrowest first
	mirror  *env
	random  *rand.Rand
}

func (p *plan) symmetry() symmetry {
	s := symmetry{mirror: p.newEnv(), random: rand.New(rand.NewPCG(1, 3))}
	var free []*variable
	for _, b := range slices.Backward(p.binders) {
		if !slices.ContainsFunc(s.holders, func(h [2]*variable) bool { return h[0] == b.variable }) {
			for _, other := range free {
				if other.sort == b.variable.sort {
					s.swaps = append(s.swaps, [2]*variable{b.variable, other})
				}
			}
			free = append(free, b.variable)
		}
		if len(b.args) > 1 && b.args[1].op == opVariable {
			s.holders = append(s.holders, [2]*variable{b.args[1].variable, b.variable})
		}
	}
	return s
}

// testSymmetry drops the swaps that change the grounding in e.
func (l *listing) testSymmetry(e *env, table int32) {
	if len(l.symmetry.swaps) == 0 {
		return
	}
	mirror := l.symmetry.mirror
	l.symmetry.swaps = slices.DeleteFunc(l.symmetry.swaps, func(swap [2]*variable) bool {
		for _, v := range l.outer {
			mirror.vars[v.slot] = e.vars[v.slot]
		}
		mirror.vars[swap[0].slot], mirror.vars[swap[1].slot] = e.vars[swap[1].slot], e.vars[swap[0].slot]
		for _, h := range l.symmetry.holders {
			mirror.vars[h[0].slot] = l.holder(h[0].sort, mirror.vars[h[1].slot])
		}
		switch {
		case slices.ContainsFunc(l.loops, func(loop *level) bool { return !loop.reaches(mirror) }) || !l.findSites(mirror):
			return true
		case table != untabled && slices.Equal(e.sites, mirror.sites):
			if other := l.tableFor(mirror); other != untabled {
				return other != table
			}
		}
		return !l.scoreAlike(*e, *mirror)
	})
}

// scoreAlike compares two groundings on all their sites: at every choice of outcomes, or where those
// are too many at random ones, from nearly uniform to thoroughly mixed.
func (l *listing) scoreAlike(a, b env) bool {
	const probes = 32
	a.sites, a.outcomes, b.outcomes = slices.Concat(a.sites, b.sites), nil, nil
	a.sortSites()
	if b.sites = a.sites; l.fitsTable(len(a.sites)) {
		scores := l.tabulate(l.value, &a)
		l.fresh += len(scores)
		return slices.Equal(scores, l.tabulate(l.value, &b))
	}
	random, classes := l.symmetry.random, l.merge.Classes
	a.outcomes = make([]int, len(a.sites))
	b.outcomes = a.outcomes
	for probe := range probes {
		for i := range a.outcomes {
			if a.outcomes[i] = classes[probe%len(classes)][0]; random.IntN(probes) < probe {
				a.outcomes[i] = classes[random.IntN(len(classes))][0]
			}
		}
		if l.score(l.value(&a)) != l.score(l.value(&b)) {
			return false
		}
	}
	return true
}

// halveIfSymmetric gives a grounding and its mirror image half a weight each, and unites equal ones.
func (l *listing) halveIfSymmetric() {
	if len(l.symmetry.swaps) == 0 {
		return
	}
	compare := func(a, b grounding) int {
		return cmp.Or(slices.Compare(l.of(a), l.of(b)), cmp.Compare(a.table, b.table))
	}
	slices.SortFunc(l.found, compare)
	united := l.found[:0]
	for _, g := range l.found {
		if g.weight /= 2; len(united) > 0 && compare(united[len(united)-1], g) == 0 {
			united[len(united)-1].weight += g.weight
		} else {
			united = append(united, g)
		}
	}
	l.found = united
}
