package fol_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/regbayes/regbayes/corpus"
)

// A generator draws scenes, and formulas as both text and meaning.
type generator struct {
	*rand.Rand
	*scene
	outer []*variable
	scope []*variable
	focus []*variable // if set, those that atoms should speak of
	plain bool        // no neighbours, spans or tests on two variables but keys: the fast shapes
	count int
}

var vocabulary = []string{"ant", "bee", "cat", "."}

func pick[T any](g *generator, choices ...T) T { return choices[g.IntN(len(choices))] }

func (g *generator) oneIn(n int) bool { return g.IntN(n) == 0 }

func newGenerator(t testing.TB, seed uint64, atom string, sites, outcomes int) *generator {
	s := &scene{atom: atom}
	g := &generator{Rand: rand.New(rand.NewPCG(seed, 0)), scene: s}
	switch atom {
	case "topic":
		s.names, s.domain.Topics = []string{"1", "2", "3", "4", "5"}[:outcomes], outcomes
	case "label":
		s.names = []string{"1", "2", "3", "4", "5"}[:outcomes]
		s.domain.Labels = s.names
	default:
		s.names = []string{"B-X", "O", "I-X", "B-Y", "I-Y"}[:outcomes]
		s.domain.Tags = s.names
	}
	texts := make([]string, 1+g.IntN(3))
	if atom == "label" {
		texts = make([]string, sites)
	}
	for range sites {
		texts[g.IntN(len(texts))] += " " + pick(g, vocabulary...)
	}
	columns := map[string][]string{}
	for d := range texts {
		s.group, s.hint = append(s.group, pick(g, "x", "x", "y", "")), append(s.hint, g.IntN(outcomes))
		s.trust = append(s.trust, pick(g, 0, 0.1, 0.7, 1, 1, math.NaN()))
		columns["trust"], columns["hint"] = append(columns["trust"], fmt.Sprint(s.trust[d])), append(columns["hint"], s.names[s.hint[d]])
	}
	columns["group"] = s.group
	var err error
	s.docs, err = corpus.New(texts, columns, corpus.Options{Text: corpus.Text{Tokenized: true}, Threads: 1})
	require.NoError(t, err)
	for d := range texts {
		start, end := s.docs.Span(d)
		s.things[document] = append(s.things[document], thing{d, start, end, d})
		for i := start; i < end; i++ {
			s.things[token], s.words = append(s.things[token], thing{i, i, i + 1, d}), append(s.words, s.docs.Forms()[s.docs.Form(i)])
			if first, last := s.docs.Sentence(i); first == i {
				s.things[sentence] = append(s.things[sentence], thing{i, i, last, d})
			}
		}
	}
	for range sites {
		s.modelled, s.outcomes = append(s.modelled, atom != "topic" || outcomes > 3 || !g.oneIn(4)), append(s.outcomes, 0)
	}
	return g
}

// beliefs draws a distribution for each site.
func (g *generator) beliefs(oneHot bool) (q [][]float64) {
	for range g.modelled {
		q = append(q, g.belief(oneHot || g.oneIn(8)))
	}
	return q
}

func (g *generator) belief(oneHot bool) []float64 {
	q, rest := make([]float64, len(g.names)), 1.0
	for _, k := range g.Perm(len(q))[1:] {
		q[k] = rest * g.Float64() * truth(!oneHot) / 2
		rest -= q[k]
	}
	free := slices.Index(q, 0)
	if oneHot {
		free = g.IntN(len(q))
	}
	q[free] = rest
	return q
}

func (g *generator) siteSort() int {
	if g.atom == "label" {
		return document
	}
	return token
}

// rule draws outer variables of the given sorts, and a body.
func (g *generator) rule(sorts []int, body func() *formula) (r rule, text string) {
	for r.body == nil || !r.body.isUnknown() {
		g.scope = nil
		for _, sort := range sorts {
			g.scope = append(g.scope, g.variable(sort))
		}
		g.outer = g.scope
		r.outer, r.body = g.outer, body()
	}
	for _, v := range r.outer {
		text += "forall " + v.binder() + ": "
	}
	if r.mean = g.oneIn(8); r.mean {
		a, b := r.body, g.number()
		r.body = &formula{text: a.text + " * 2 - " + b.text, parts: []*formula{a, b}, value: func(s *scene) float64 { return a.value(s)*2 - b.value(s) }}
		return r, text + r.body.text + " mean 0"
	}
	if r.body.variable != nil {
		text += "not not " // so that a forall here stays an inner one
	}
	return r, text + r.body.text
}

func (v *variable) binder() string {
	if v.within == nil {
		return v.name
	}
	return v.name + " in " + v.within.text
}

func (g *generator) variable(sort int) *variable {
	g.count++
	v := &variable{name: fmt.Sprint("isd"[sort:sort+1], g.count), sort: sort}
	if sort == document || g.scope == nil || g.oneIn(8) {
		return v
	}
	last := g.scope[len(g.scope)-1]
	if v.within = named(last); last.sort <= sort && last.within != nil && g.oneIn(2) {
		v.within = last.within
	} else if last.sort <= sort {
		v.within = holderOf(max(last.sort+1, pick(g, sentence, document)), v.within)
	}
	if !g.plain && g.oneIn(5) {
		v.within = g.span(v.within)
	}
	return v
}

func named(v *variable) *term {
	return &term{text: v.name, variable: v, of: func(s *scene) thing {
		return s.bound[slices.IndexFunc(s.bound, func(b binding) bool { return b.variable == v })].thing
	}}
}

func holderOf(sort int, t *term) *term {
	name := map[int]string{sentence: "sentence", document: "doc"}[sort]
	return &term{text: name + "(" + t.text + ")", variable: t.variable, of: func(s *scene) thing { return s.holder(sort, t.of(s)) }}
}

func (g *generator) span(t *term) *term {
	side, word := pick(g, "before", "after"), pick(g, vocabulary...)
	return &term{text: fmt.Sprintf("%s(%s, %q)", side, t.text, word), variable: t.variable, isSpan: true, of: func(s *scene) thing {
		whole := t.of(s)
		switch at := slices.Index(s.words[whole.start:whole.end], word); {
		case at < 0:
			return thing{}
		case side == "before":
			return thing{start: whole.start, end: whole.start + at}
		default:
			return thing{start: whole.start + at + 1, end: whole.end}
		}
	}}
}

// term draws a thing of some sort, or returns nil if no variable leads to one.
func (g *generator) term(sort int) *term {
	usable := g.scope
	if g.focus != nil {
		usable = g.focus
	}
	if usable = slices.DeleteFunc(slices.Clone(usable), func(v *variable) bool { return v.sort > sort }); len(usable) == 0 {
		return nil
	}
	t := named(pick(g, usable...))
	if t.variable.sort < sort {
		return holderOf(sort, t)
	}
	if sort != token || g.plain || !g.oneIn(3) {
		return t
	}
	offset := pick(g, -1, -1, 1, 2)
	return &term{text: fmt.Sprintf("%s %+d", t.text, offset), variable: t.variable, of: func(s *scene) thing {
		from := t.of(s)
		if to := from.index + offset; (thing{start: to, end: to + 1}).inside(s.holder(sentence, from)) {
			return s.things[token][to]
		}
		return thing{index: none}
	}}
}

// equality spells a test of equality in one of its equivalent ways.
func (g *generator) equality(left, right string, holds func(*scene) bool) *formula {
	if g.oneIn(2) {
		left, right = right, left
	}
	op := pick(g, "=", "=", "!=")
	return &formula{text: fmt.Sprintf("(%s %s %s)", left, op, right), value: func(s *scene) float64 { return truth(holds(s) == (op == "=")) }}
}

func (g *generator) unknown() *formula {
	a, b := g.term(g.siteSort()), g.term(g.siteSort())
	if a == nil {
		return g.quantifier(g.siteSort(), func() *formula { return g.formula(1, 0) })
	}
	call := func(t *term) string { return g.atom + "(" + t.text + ")" }
	k, l, sites := g.IntN(len(g.names)), g.IntN(len(g.names)), []*term{a}
	var f *formula
	switch choice := g.IntN(8); {
	case choice < 3 && a.text != b.text:
		name := func(s *scene, t *term) string { return s.names[s.outcomeAt(t)] }
		if sites = append(sites, b); g.atom == "tag" && g.oneIn(2) {
			call = func(t *term) string { return "kind(" + t.text + ")" }
			name = func(s *scene, t *term) string { return strings.TrimLeft(s.names[s.outcomeAt(t)], "BI-") }
		}
		f = g.equality(call(a), call(b), func(s *scene) bool {
			return s.outcomeAt(a) != none && s.outcomeAt(b) != none && name(s, a) == name(s, b)
		})
	case choice == 3:
		d := g.term(document)
		f = g.equality(call(a), d.text+".hint", func(s *scene) bool { return s.outcomeAt(a) == s.hint[d.of(s).index] })
	case choice == 4 && g.atom != "tag":
		f = &formula{text: fmt.Sprintf("(%s <= %d)", call(a), k+1), value: func(s *scene) float64 { return truth(s.outcomeAt(a) != none && s.outcomeAt(a) <= k) }}
	case choice == 5:
		f = g.equality(call(a), fmt.Sprintf("{%q, %q}", g.names[k], g.names[l]), func(s *scene) bool { return s.outcomeAt(a) == k || s.outcomeAt(a) == l })
	default:
		f = g.equality(call(a), fmt.Sprintf("%q", g.names[k]), func(s *scene) bool { return s.outcomeAt(a) == k })
	}
	f.sites = sites
	return f
}

func (s *scene) word(t *term) string {
	if i := t.of(s).index; i != none {
		return s.words[i]
	}
	return ""
}

func (s *scene) position(t *term) float64 {
	if at := t.of(s); at.index != none {
		return float64(at.index - s.holder(sentence, at).start + 1)
	}
	return math.NaN()
}

// observed draws a test on one thing.
func (g *generator) observed() *formula {
	i, d, word, other := g.term(token), g.term(document), pick(g, vocabulary...), pick(g, vocabulary...)
	switch choice := g.IntN(8); {
	case d == nil:
		return &formula{text: "0.3", value: func(*scene) float64 { return 0.3 }}
	case choice < 3 && i != nil:
		return g.equality("word("+i.text+")", fmt.Sprintf("{%q, %q}", word, other), func(s *scene) bool { return s.word(i) == word || s.word(i) == other })
	case choice == 3 && i != nil:
		return &formula{text: fmt.Sprintf("follows(%s, %q, 2)", i.text, word), value: func(s *scene) float64 {
			at := i.of(s)
			return truth(at.index != none && slices.Contains(s.words[max(at.index-2, s.holder(sentence, at).start):at.index], word))
		}}
	case choice%4 == 0:
		return g.equality(d.text+".group", `"x"`, func(s *scene) bool { return s.group[d.of(s).index] == "x" })
	case choice%4 == 1:
		if !g.plain && g.oneIn(2) {
			d = g.span(d)
		}
		return &formula{text: fmt.Sprintf("has(%s, %q)", d.text, word), terms: []*term{d}, value: func(s *scene) float64 {
			return truth(slices.Contains(s.words[d.of(s).start:d.of(s).end], word))
		}}
	}
	return &formula{text: d.text + ".trust", value: func(s *scene) float64 {
		if x := s.trust[d.of(s).index]; x > 0 {
			return x
		}
		return 0
	}}
}

// relation draws a test on two things: mostly a key, or an order.
func (g *generator) relation() *formula {
	sort := pick(g, g.siteSort(), g.siteSort(), token, sentence, document)
	a, b := g.term(sort), g.term(sort)
	for tries := 0; a != nil && a.variable == b.variable && tries < 4; tries++ {
		b = g.term(sort)
	}
	switch choice := g.IntN(6); {
	case a == nil:
		return g.observed()
	case choice < 2:
		op := pick(g, "<", "<=", ">", ">=")
		return &formula{text: fmt.Sprintf("(%s %s %s)", a.text, op, b.text), value: func(s *scene) float64 {
			x, y := a.of(s).index, b.of(s).index
			return truth(x != none && y != none && (x < y && op[0] == '<' || x > y && op[0] == '>' || x == y && len(op) == 2))
		}}
	case choice < 4 && sort == token:
		return g.equality("word("+a.text+")", "word("+b.text+")", func(s *scene) bool { return s.word(a) != "" && s.word(a) == s.word(b) })
	case choice == 4 && sort == token && g.oneIn(3):
		return g.equality("position("+a.text+")", "{2, position("+b.text+")}", func(s *scene) bool { return s.position(a) == 2 || s.position(a) == s.position(b) })
	case choice == 4 && sort == token:
		return g.equality("position("+a.text+")", "position("+b.text+")", func(s *scene) bool { return s.position(a) == s.position(b) })
	case choice < 5 && sort == document:
		return g.equality(a.text+".group", b.text+".group", func(s *scene) bool {
			return s.group[a.of(s).index] != "" && s.group[a.of(s).index] == s.group[b.of(s).index]
		})
	}
	// A test that stands for a range takes on the conventions of ranges, which the oracle reads only off binders.
	isRange := func(a, b *term) bool {
		return a.variable.within == nil && a.variable.sort < sort && (b.text == b.variable.name || !slices.Contains(g.outer, a.variable))
	}
	if isRange(a, b) || isRange(b, a) {
		return g.observed()
	}
	if i := g.term(token); i != nil && sort != token && !isRange(i, b) && g.oneIn(2) {
		if !g.plain && g.oneIn(2) {
			b = g.span(b)
		}
		return &formula{text: "(" + i.text + " in " + b.text + ")", terms: []*term{b}, value: func(s *scene) float64 { return truth(i.of(s).inside(b.of(s))) }}
	}
	return g.equality(a.text, b.text, func(s *scene) bool { return a.of(s).index != none && a.of(s).index == b.of(s).index })
}

// number draws something that may be missing.
func (g *generator) number() *formula {
	if t := g.term(g.siteSort()); t != nil && g.atom != "tag" && g.oneIn(2) {
		return &formula{text: g.atom + "(" + t.text + ")", sites: []*term{t}, value: func(s *scene) float64 {
			if s.outcomeAt(t) == none {
				return math.NaN()
			}
			return float64(s.outcomeAt(t) + 1)
		}}
	}
	if d := g.term(document); d != nil && g.oneIn(2) {
		return &formula{text: d.text + ".trust", value: func(s *scene) float64 { return s.trust[d.of(s).index] }}
	}
	return &formula{text: "1", value: func(*scene) float64 { return 1 }}
}

func connect(a *formula, op string, b *formula) *formula {
	text := "(" + a.text + " " + op + " " + b.text + ")"
	if op == "avg" {
		text = "avg(" + a.text + ", " + b.text + ")"
	}
	combine := map[string]func(x, y float64) float64{
		"and": func(x, y float64) float64 { return max(0, x+y-1) },
		"or":  func(x, y float64) float64 { return min(1, x+y) },
		"->":  func(x, y float64) float64 { return min(1, 1-x+y) },
		"<->": func(x, y float64) float64 { return 1 - math.Abs(x-y) },
		"avg": func(x, y float64) float64 { return (x + y) / 2 },
	}[op]
	return &formula{text: text, parts: []*formula{a, b}, value: func(s *scene) float64 { return combine(a.value(s), b.value(s)) }}
}

func not(a *formula) *formula {
	return &formula{text: "(not " + a.text + ")", parts: []*formula{a}, value: func(s *scene) float64 { return 1 - a.value(s) }}
}

func (g *generator) connective() string {
	return pick(g, "and", "and", "or", "or", "->", "->", "->", "<->", "avg")
}

func (g *generator) quantifier(sort int, body func() *formula) *formula {
	return g.quantify(g.variable(sort), body)
}

func (g *generator) quantify(v *variable, body func() *formula) *formula {
	outside, op := g.scope, pick(g, "exists", "forall")
	g.scope = append(slices.Clip(outside), v)
	inner := body()
	g.scope = outside
	needsUnknown := inner.readsUnknownOf(v)
	f := &formula{text: fmt.Sprintf("(%s %s: %s)", op, v.binder(), inner.text), parts: []*formula{inner}, variable: v}
	if v.within != nil {
		f.terms = []*term{v.within}
	}
	f.value = func(s *scene) float64 {
		sum, n := 0.0, 0.0
		s.each(v, needsUnknown, func() { sum, n = sum+inner.value(s), n+1 })
		if op == "exists" {
			return min(1, sum)
		}
		return max(0, sum-n+1)
	}
	return f
}

// formula draws anything, up to a depth and a number of nested quantifiers.
func (g *generator) formula(depth, quantifiers int) *formula {
	switch choice := g.IntN(10); {
	case depth > 0 && choice < 6:
		return connect(g.formula(depth-1, quantifiers), g.connective(), g.formula(depth-1, quantifiers))
	case depth > 0 && choice < 7:
		return not(g.formula(depth-1, quantifiers))
	case quantifiers > 0 && choice >= 7:
		return g.quantifier(pick(g, g.siteSort(), g.siteSort(), token, sentence, document), func() *formula { return g.formula(max(depth-1, 1), quantifiers-1) })
	case g.plain || g.focus != nil:
		return pick(g, g.unknown, g.unknown, g.observed)()
	}
	return pick(g, g.unknown, g.unknown, g.unknown, g.observed, g.relation)()
}

// guarded draws a few guards and a conclusion, in one of their equivalent arrangements.
func (g *generator) guarded(conclusion *formula) *formula {
	for range g.IntN(3) {
		guard := pick(g, g.observed, g.relation)()
		conclusion = pick(g, connect(guard, "->", conclusion), connect(not(conclusion), "->", not(guard)),
			connect(conclusion, "or", not(guard)), not(connect(guard, "and", not(conclusion))))
	}
	return conclusion
}

// witnesses draws up to three quantifiers over one range, whose bodies may read the outer token.
func (g *generator) witnesses() *formula {
	f, within := g.observed(), g.variable(g.siteSort()).within
	if g.term(g.siteSort()) != nil {
		f = g.formula(1, 0)
	}
	for range 1 + g.IntN(3) {
		v := g.variable(g.siteSort())
		v.within = within
		f = connect(f, g.connective(), g.quantify(v, func() *formula {
			defer func() { g.focus = nil }()
			first := g.unknown()
			if g.focus = []*variable{v}; g.oneIn(2) {
				return g.formula(1, 0)
			}
			return connect(first, pick(g, "and", "or", "->"), g.unknown())
		}))
	}
	return f
}

// anyRule leans towards each of the compiler's shapes in turn.
func (g *generator) anyRule() (rule, string) {
	site := g.siteSort()
	one := pick(g, []int{site}, []int{site}, []int{document, token}, []int{sentence, token}, []int{document, sentence, token})
	switch g.plain = g.oneIn(2); g.IntN(5) {
	case 0:
		return g.rule(one, func() *formula { return g.guarded(g.formula(2, 0)) })
	case 1, 2:
		two := pick(g, append(one, one[len(one)-1]), []int{site, site}, []int{site, site}, []int{token, sentence, token}, []int{document, token, document, token})
		return g.rule(two, func() *formula { return g.guarded(g.formula(g.IntN(3), 0)) })
	case 3:
		if site == token {
			return g.rule(pick(g, one, one, []int{sentence}, []int{document}, []int{document, sentence}, nil), g.witnesses)
		}
		return g.rule(pick(g, one, nil), g.witnesses)
	}
	sorts := make([]int, g.IntN(4))
	for i := range sorts {
		sorts[i] = pick(g, site, site, token, sentence, document)
	}
	return g.rule(sorts, func() *formula { return g.guarded(g.formula(2, min(2, 3-len(sorts)))) })
}
