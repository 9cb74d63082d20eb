package check

import (
	"cmp"
	"encoding/binary"
	"fmt"
	"math/big"
	"slices"

	"github.com/regbayes/regbayes/fol"
)

// Limits on the search of pairs of sites, for each rule that links them.
const (
	mostPairsSeen  = 1 << 20
	mostPairsTried = 1 << 11
)

// A pairSearch tries pairs of sites that a rule links, with all that other rules ask of the two. Their
// outcomes k and l are numbered k·outcomes + l.
type pairSearch struct {
	*search
	size  int
	pairs []int // the insistent rules with Pairs
	steps []int // and with Steps

	tried map[string]bool // by all that the rules see of a pair
	seen  int
	sets  map[link]*big.Int     // what each allows
	sides [2]map[int32][]demand // by class
	key   []byte
}

// onTwoSites finds a must-link against a cannot-link, either against seeds, and their like.
func (c *search) onTwoSites() {
	p := &pairSearch{search: c, size: len(c.outcomes), sets: map[link]*big.Int{}, sides: [2]map[int32][]demand{{}, {}}}
	for l, f := range c.features {
		if _, ok := f.Coupled.(*fol.Pairs); ok && c.insists[l] {
			p.pairs = append(p.pairs, l)
		} else if len(f.Steps.Sites) > 0 && c.insists[l] {
			p.steps = append(p.steps, l)
		}
	}
	for _, l := range p.pairs {
		p.tried, p.seen = map[string]bool{}, 0
		p.tryPairs(l)
	}
	for _, l := range p.steps {
		p.tried, p.seen = map[string]bool{}, 0
		for _, g := range c.features[l].Steps.Sites {
			p.try(l, g.Site-1, g.Site)
		}
	}
}

func (p *pairSearch) exhausted() bool { return p.seen > mostPairsSeen || len(p.tried) > mostPairsTried }

// tryPairs keeps one site of each sort that the rules tell apart in a part, and meets each with the rest.
func (p *pairSearch) tryPairs(rule int) {
	type sort struct{ part, look int32 }
	pairs, looks := p.pairsOf(rule), map[string]int32{}
	kept, counts := make([][]int32, pairs.Count), map[sort]int{}
	for m, site := range pairs.Sites {
		if p.exhausted() {
			return
		}
		p.key = p.appendLook(p.key[:0], site)
		look, known := looks[string(p.key)]
		if !known {
			look = int32(len(looks))
			looks[string(p.key)] = look
		}
		part := pairs.Parts[m]
		if counts[sort{part, look}]++; counts[sort{part, look}] > 2 { // the second meets the first
			continue
		}
		for _, other := range kept[part] {
			p.try(rule, other, site)
		}
		if counts[sort{part, look}] == 1 {
			kept[part] = append(kept[part], site)
		}
	}
}

func (p *pairSearch) pairsOf(rule int) *fol.Pairs { return p.features[rule].Coupled.(*fol.Pairs) }

func (p *pairSearch) class(site int32) int32 {
	if p.classOf == nil {
		return 0
	}
	return p.classOf[site]
}

// appendLook appends a site's class, and its kind in each rule on pairs.
func (p *pairSearch) appendLook(key []byte, site int32) []byte {
	key = appendNumbers(key, p.class(site))
	for _, l := range p.pairs {
		kind := byte(0)
		if m, ok := slices.BinarySearch(p.pairsOf(l).Sites, site); ok {
			kind = p.pairsOf(l).Kinds[m] + 1
		}
		key = append(key, kind)
	}
	return key
}

// A link is a rule's grounding on two sites: their two kinds or, for a step, its table and −1.
type link struct{ rule, first, second int32 }

// links returns the groundings on a and b, where a comes first.
func (p *pairSearch) links(a, b int32) (links []link) {
	for _, l := range p.pairs {
		pairs := p.pairsOf(l)
		i, hasA := slices.BinarySearch(pairs.Sites, a)
		j, hasB := slices.BinarySearch(pairs.Sites, b)
		if hasA && hasB && pairs.Parts[i] == pairs.Parts[j] {
			links = append(links, link{int32(l), int32(pairs.Kinds[i]), int32(pairs.Kinds[j])})
		}
	}
	for _, l := range p.steps {
		steps := p.features[l].Steps.Sites
		if i, ok := slices.BinarySearchFunc(steps, b, func(g fol.Scored, site int32) int { return cmp.Compare(g.Site, site) }); ok && b == a+1 {
			links = append(links, link{int32(l), steps[i].Table, -1})
		}
	}
	return links
}

// try records a smallest set of rules that leaves none of the outcomes that one rule allows on two sites.
func (p *pairSearch) try(rule int, a, b int32) {
	if p.seen++; p.exhausted() {
		return
	}
	links := p.links(a, b)
	p.key = appendNumbers(p.key[:0], p.class(a), p.class(b))
	for _, l := range links {
		p.key = appendNumbers(p.key, l.rule, l.first, l.second)
	}
	if p.tried[string(p.key)] {
		return
	}
	p.tried[string(p.key)] = true

	demands := p.demandsOnPair(a, b, links)
	own := slices.IndexFunc(demands, func(d demand) bool { return d.rule == rule })
	if own < 0 {
		return
	}
	// The others must agree among themselves, or the fault is not this rule's.
	var others []demand
	for i, d := range demands {
		if i != own && !excludeAll(append(slices.Clip(others), d)) {
			others = append(others, d)
		}
	}
	if others = append(others, demands[own]); !excludeAll(others) {
		return
	}
	for i := len(others) - 2; i >= 0; i-- {
		if fewer := slices.Delete(slices.Clone(others), i, i+1); excludeAll(fewer) {
			others = fewer
		}
	}
	var rules []int
	for _, d := range others {
		rules = append(rules, d.rule)
	}
	slices.Sort(rules)
	if rules = slices.Compact(rules); len(rules) > 1 {
		p.clash(rules, p.pairInWords(a, b), []int32{a, b})
	}
}

func appendNumbers(key []byte, numbers ...int32) []byte {
	for _, n := range numbers {
		key = binary.LittleEndian.AppendUint32(key, uint32(n))
	}
	return key
}

func (p *pairSearch) pairInWords(a, b int32) string {
	pair := "two rows"
	if p.onTokens() {
		words, tokens := p.docs.Spellings(), p.docs.Tokens()
		pair = fmt.Sprintf("%.30q and %.30q", words[tokens[a]], words[tokens[b]])
	}
	return fmt.Sprintf("no choice of %s satisfies them on %s", p.unknown, pair)
}

func excludeAll(demands []demand) bool {
	left := new(big.Int).Set(demands[0].allowed)
	for _, d := range demands[1:] {
		left.And(left, d.allowed)
	}
	return left.Sign() == 0
}

// demandsOnPair puts the links first, and before all of them the rules that allow no exception.
func (p *pairSearch) demandsOnPair(a, b int32, links []link) (demands []demand) {
	for _, l := range links {
		if p.sets[l] == nil {
			p.sets[l] = allowed(p.scores(l))
		}
		if p.sets[l].Sign() != 0 {
			demands = append(demands, demand{int(l.rule), p.sets[l]})
		}
	}
	for side, site := range []int32{a, b} {
		demands = append(demands, p.demandsOnSide(side, p.class(site))...)
	}
	soft := func(d demand) bool { return !p.forbids(d.rule) }
	return slices.Concat(slices.DeleteFunc(slices.Clone(demands), soft), slices.DeleteFunc(demands, func(d demand) bool { return !soft(d) }))
}

// demandsOnSide restates the demands on the first or the second site as demands on the pair.
func (p *pairSearch) demandsOnSide(side int, class int32) []demand {
	demands, known := p.sides[side][class]
	if known {
		return demands
	}
	for _, d := range p.demandsOn(class) {
		both := new(big.Int)
		for kl := p.size*p.size - 1; kl >= 0; kl-- {
			both.SetBit(both, kl, d.allowed.Bit([2]int{kl / p.size, kl % p.size}[side]))
		}
		demands = append(demands, demand{d.rule, both})
	}
	p.sides[side][class] = demands
	return demands
}

// scores returns a link's score on each two outcomes.
func (p *pairSearch) scores(of link) []float64 {
	rule, first, second := int(of.rule), of.first, of.second
	if second < 0 {
		return p.features[rule].Steps.Tables[first]
	}
	pairs, scores := p.pairsOf(rule), make([]float64, p.size*p.size)
	add := func(t *fol.Table, rowStride, columnStride int) {
		if t == nil {
			return
		}
		for kl := range scores {
			scores[kl] += t.Usual
		}
		for i, extra := range t.Extras {
			for _, k := range pairs.Classes[t.Outcomes[2*i]] {
				for _, l := range pairs.Classes[t.Outcomes[2*i+1]] {
					scores[k*rowStride+l*columnStride] += extra
				}
			}
		}
	}
	add(pairs.Tables[first][second], p.size, 1)
	add(pairs.Tables[second][first], 1, p.size)
	return scores
}
