package fol

import (
	"cmp"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
)

// maxKinds limits how many ways a guard may sort the sites of a pair rule.
const maxKinds = 16

// candidates returns the sites that may stand on either side.
func (r *pairing) candidates() options {
	narrow := func(side int) *candidates {
		return narrowing{compiler: r.direct, v: r.sides[side][0]}.unless(r.body, r.neutral())
	}
	if either := combine(false, narrow(0), narrow(1)); either != nil {
		return r.choose(r.sort, either)
	}
	return r.allSites()
}

// sortSites gives each site that may be in a pair its kind and its part. kinds holds each kind's inputs.
func (r *pairing) sortSites() (pairs *Pairs, kinds [][]float64, ok bool) {
	sites, e := r.candidates(), r.newEnv()
	pairs = &Pairs{Membership: Membership{Merge: r.merge}}
	pairs.Sites, pairs.Parts, pairs.Kinds = make([]int32, 0, sites.count()), make([]int32, 0, sites.count()), make([]uint8, 0, sites.count())
	var byInputs, byKeys memo
	keys, holder, firstPart := make([]float64, len(r.keys)), span{}, 0
	for i := range sites.count() {
		site := sites.at(i)
		if !r.hasUnknown(site) {
			continue
		}
		if r.shared != "" && !holder.holds(site) {
			holder, firstPart = r.extent(r.shared, r.holder(r.shared, site)), pairs.Count
			byKeys.forget()
		}
		r.standOn(site, e)
		for k, key := range r.keys {
			if keys[k] = key[0](e); cmp.Compare(key[1](e), keys[k]) != 0 {
				return nil, nil, false // "d.parent = e.id" is not one key
			}
		}
		if slices.ContainsFunc(keys, math.IsNaN) {
			continue
		}
		kind, isNew := byInputs.lookup(r.lifted.readInputs(e))
		if isNew {
			if kinds = append(kinds, slices.Clone(e.inputs)); kind == maxKinds {
				return nil, nil, false
			}
		}
		part, isNew := byKeys.lookup(keys)
		pairs.Count += boolInt(isNew)
		pairs.Sites, pairs.Kinds, pairs.Parts = append(pairs.Sites, int32(site)), append(pairs.Kinds, uint8(kind)), append(pairs.Parts, int32(firstPart+part))
	}
	return pairs, kinds, true
}

// standOn puts one site on both sides, for the keys and the inputs to read.
func (r *pairing) standOn(site int, e *env) {
	if len(r.keys)+len(r.sideOf) == 0 {
		return
	}
	for _, v := range r.outer {
		if e.vars[v.slot] = site; v.sort != r.sort {
			e.vars[v.slot] = r.holder(v.sort, site)
		}
	}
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
	p.Sites, p.Kinds, p.Parts = trim(p.Sites[:kept]), trim(p.Kinds[:kept]), trim(p.Parts[:kept])
}
