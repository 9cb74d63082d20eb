package fol_test

import (
	"math"
	"slices"

	"github.com/regbayes/regbayes/corpus"
	"github.com/regbayes/regbayes/fol"
)

// The oracle gives a formula its meaning by trying every binding with every outcome of every site.
// It shares no code with the compiler.

// The sorts of variable, narrowest first.
const (
	token = iota
	sentence
	document
)

const none = -1

// A scene is a tiny corpus, with one binding of variables and one outcome for each site.
type scene struct {
	docs     *corpus.Corpus
	domain   fol.Domain
	atom     string // topic, label or tag
	names    []string
	modelled []bool     // by site
	things   [3][]thing // by sort
	words    []string
	group    []string  // by document, as are the next two
	trust    []float64 // NaN if blank
	hint     []int     // an outcome

	bound    []binding
	outcomes []int
}

// A thing is a token, a sentence, a document or a span. Past the edge of a sentence its index is none.
type thing struct{ index, start, end, document int }

func (t thing) inside(u thing) bool { return t.start < t.end && u.start <= t.start && t.end <= u.end }

type binding struct {
	*variable
	thing
}

type variable struct {
	name   string
	sort   int
	within *term // or nil
}

// A term names a thing.
type term struct {
	text     string
	variable *variable // the one that it is built on
	isSpan   bool
	of       func(*scene) thing
}

// A formula is a number or a truth value, with what the conventions on groundings need to know of it.
type formula struct {
	text     string
	value    func(*scene) float64
	parts    []*formula
	sites    []*term   // whose unknowns it reads itself
	terms    []*term   // that it observes itself
	variable *variable // of a quantifier
}

func (f *formula) any(test func(*formula) bool) bool {
	return test(f) || slices.ContainsFunc(f.parts, func(part *formula) bool { return part.any(test) })
}

func (f *formula) isUnknown() bool { return f.any(func(g *formula) bool { return g.sites != nil }) }

func (f *formula) readsUnknownOf(v *variable) bool {
	return f.any(func(g *formula) bool {
		return slices.ContainsFunc(g.sites, func(t *term) bool { return t.text == v.name })
	})
}

// surface returns the sites outside all quantifiers, and the outermost quantifiers that read unknowns.
func (f *formula) surface() (sites []*term, quantified []*variable) {
	if f.variable != nil {
		if f.isUnknown() {
			quantified = []*variable{f.variable}
		}
		return nil, quantified
	}
	for _, part := range f.parts {
		s, q := part.surface()
		sites, quantified = append(sites, s...), append(quantified, q...)
	}
	return append(sites, f.sites...), quantified
}

func (s *scene) holder(sort int, t thing) thing {
	for _, u := range s.things[sort] {
		if t.inside(u) {
			return u
		}
	}
	return thing{index: none}
}

func (s *scene) outcomeAt(t *term) int {
	if site := t.of(s).index; site != none && s.modelled[site] {
		return s.outcomes[site]
	}
	return none
}

// each binds v to every thing in its range that no other variable names.
func (s *scene) each(v *variable, needsUnknown bool, visit func()) {
	for _, t := range s.things[v.sort] {
		taken := slices.ContainsFunc(s.bound, func(b binding) bool { return b.sort == v.sort && b.index == t.index })
		if !taken && (v.within == nil || t.inside(v.within.of(s))) && (!needsUnknown || s.modelled[t.index]) {
			s.bound = append(s.bound, binding{v, t})
			visit()
			s.bound = s.bound[:len(s.bound)-1]
		}
	}
}

// eachAssignment tries every outcome of every modelled site, always in the same order.
func (s *scene) eachAssignment(visit func()) {
	clear(s.outcomes)
	for site := 0; site < len(s.outcomes); {
		visit()
		for site = 0; site < len(s.outcomes); site++ {
			if s.outcomes[site]++; s.modelled[site] && s.outcomes[site] < len(s.names) {
				break
			}
			s.outcomes[site] = 0
		}
	}
}

type rule struct {
	outer []*variable
	body  *formula
	mean  bool
}

// isDropped applies the conventions on empty spans and on tokens without a topic to the present binding.
func (r rule) isDropped(s *scene) bool {
	if r.body.any(func(f *formula) bool {
		return slices.ContainsFunc(f.terms, func(t *term) bool {
			return t.isSpan && slices.Contains(r.outer, t.variable) && t.of(s).start >= t.of(s).end
		})
	}) {
		return true
	}
	sites, quantified := r.body.surface()
	stands := s.atom == "label"
	for _, t := range sites {
		if site := t.of(s).index; site != none {
			if !s.modelled[site] {
				return true
			}
			stands = true
		}
	}
	hasSite := func(t thing) bool { return stands || slices.Contains(s.modelled[t.start:t.end], true) }
	for _, v := range quantified {
		within := thing{end: len(s.words)}
		if v.within != nil {
			within = v.within.of(s)
		}
		stands = hasSite(within)
	}
	for _, b := range s.bound {
		if quantified == nil && b.sort == token {
			stands = hasSite(b.thing)
		}
	}
	return !stands
}

// enumerate returns the number of groundings, and their total score under each assignment.
func (r rule) enumerate(s *scene) (groundings int, total []float64) {
	s.eachAssignment(func() { total = append(total, 0) })
	found := map[[4]int][]float64{}
	var bind func(depth int)
	bind = func(depth int) {
		if depth < len(r.outer) {
			s.each(r.outer[depth], r.body.readsUnknownOf(r.outer[depth]), func() { bind(depth + 1) })
		} else if scores := r.scores(s); scores != nil {
			var key [4]int
			for i, b := range s.bound {
				key[i] = b.index
			}
			found[key] = scores
		}
	}
	bind(0)
	copies := 1
	if r.isSymmetric(s, found) {
		copies = 2
	}
	for _, scores := range found {
		for a, score := range scores {
			total[a] += score / float64(copies)
		}
	}
	return len(found) / copies, total
}

// scores returns nil if the present binding is no grounding.
func (r rule) scores(s *scene) (scores []float64) {
	if r.isDropped(s) {
		return nil
	}
	s.eachAssignment(func() { scores = append(scores, r.body.value(s)-truth(!r.mean)) })
	if slices.ContainsFunc(scores, math.IsNaN) || !r.mean && slices.Min(scores) > -1e-9 {
		return nil
	}
	return scores
}

// isSymmetric tries swapping each two like variables. The d of "i in d" is not swapped, but follows i.
func (r rule) isSymmetric(s *scene, found map[[4]int][]float64) bool {
	holder := func(v *variable) int {
		return slices.IndexFunc(r.outer, func(u *variable) bool { return v.within != nil && v.within.text == u.name })
	}
	isFree := func(a int) bool {
		return !slices.ContainsFunc(r.outer, func(v *variable) bool { return holder(v) == a })
	}
	unchangedBy := func(a, b int) bool {
		for key, scores := range found {
			key[a], key[b] = key[b], key[a]
			for i, v := range slices.Backward(r.outer) {
				if h := holder(v); h != none {
					key[h] = s.holder(r.outer[h].sort, s.things[token][key[i]]).index
				}
			}
			if !slices.EqualFunc(scores, found[key], func(x, y float64) bool { return math.Abs(x-y) < 1e-9 }) {
				return false
			}
		}
		return true
	}
	for a, u := range r.outer {
		for b, v := range r.outer[:a] {
			if u.sort == v.sort && isFree(a) && isFree(b) && unchangedBy(a, b) {
				return true
			}
		}
	}
	return false
}

// expect returns the expected total under q, and that given each outcome of each site.
func (s *scene) expect(total []float64, q [][]float64) (mean float64, given [][]float64) {
	for range q {
		given = append(given, make([]float64, len(s.names)))
	}
	a := 0
	s.eachAssignment(func() {
		chance := func(except int) float64 {
			p := 1.0
			for site, k := range s.outcomes {
				if site != except && s.modelled[site] {
					p *= q[site][k]
				}
			}
			return p
		}
		mean += chance(none) * total[a]
		for site, k := range s.outcomes {
			given[site][k] += chance(site) * total[a]
		}
		a++
	})
	return mean, given
}

func truth(b bool) float64 {
	if b {
		return 1
	}
	return 0
}
