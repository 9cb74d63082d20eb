package fol

import (
	"encoding/binary"
	"iter"
	"math"
	"slices"

	"github.com/regbayes/regbayes/corpus"
)

// A unaryRule has one unknown in each grounding: the topic of its token variable. Any other outer
// variable is that token's sentence or document.
type unaryRule struct {
	Rule
	*compiler
	token   *variable
	holders []*variable
	ranges  []numberFunc // 1 where the variables make a grounding
	value   numberFunc
	tokens  iter.Seq[int]
	listed  [][]corpus.Word
}

func compileUnary(w *world, rule Rule, formula *node) *unaryRule {
	r := &unaryRule{Rule: rule, compiler: &compiler{world: w}}
	var binders []*node
	for ; formula.op == "forall"; formula = formula.args[0] {
		binders, r.bound = append(binders, formula), append(r.bound, formula.variable)
	}
	r.findUnknown(formula)
	doc := r.findHolders(binders)
	r.findRanges(binders, formula)

	everywhere := span{0, len(w.docs.Tokens())}
	if rule.Target.Mean {
		r.value, r.tokens = r.number(formula), w.each(tokenSort)(everywhere)
	} else {
		r.value, r.tokens = r.truth(formula), r.choices(r.token, doc, formula, 1)(everywhere)
	}
	formula.walk(func(n *node) bool {
		if words := w.wordTest(n, r.token); words != nil {
			r.listed = append(r.listed, words.literal...)
		}
		return true
	})
	return r
}

func (r *unaryRule) findUnknown(formula *node) {
	formula.walk(func(n *node) bool {
		switch {
		case n.isQuantifier() && n.unknown:
			n.at.fail("a topic under an inner %s is not compiled yet; a rule can speak of one token's topic, bound by its first forall", n.op)
		case n.isCall("topic"):
			r.place(n.args[0], tokenSort)
			if v := n.args[0].variable; v == nil {
				n.at.fail("a neighbour's topic is not compiled yet; bind the neighbour itself, and use follows or precedes")
			} else if r.token != nil && r.token != v {
				n.at.fail("a rule on the topics of two tokens is not compiled yet; a rule can speak of one token's topic")
			}
			r.token = n.args[0].variable
		case n.op == opCall && builtins[n.text].unknown, n.op == opColumn && n.unknown:
			n.at.fail("a topic model does not infer this; its rules speak of topic(i)")
		}
		return n.unknown
	})
	if r.token == nil {
		r.observe(formula, r.truth) // a misspelt name is the likelier fault
		r.at.fail("rule %s says nothing about topics; use topic(i), seed or docseed", r.Name)
	}
}

// findHolders checks that each other variable holds the token, and returns the document's.
func (r *unaryRule) findHolders(binders []*node) (doc *variable) {
	inside := map[*variable]bool{r.token: true}
	for _, b := range slices.Backward(binders) {
		v := b.variable
		if !inside[v] || v != r.token && len(r.boundOfSort(v.sort)) > 1 || v.sort == tokenSort && v != r.token {
			b.at.fail(`a free %s beside %s is not compiled yet; write "forall d, i in d:" for a token's own document, or use exists for another token`, v.name, r.token.name)
		}
		if len(b.args) > 1 {
			within := b.args[1]
			for within.kind() == spanKind {
				within = within.args[0]
			}
			inside[within.variable] = true
		}
		if v != r.token {
			r.holders = append(r.holders, v)
		}
		if v.sort == documentSort {
			doc = v
		}
	}
	return doc
}

// findRanges compiles what else a grounding needs: variables inside their spans, and no span empty.
func (r *unaryRule) findRanges(binders []*node, formula *node) {
	for _, b := range binders {
		if len(b.args) > 1 {
			variable := &node{op: opVariable, at: b.at, variable: b.variable}
			if r.span(b.args[1]); b.args[1].op != opVariable {
				r.ranges = append(r.ranges, r.observe(operation("in", variable, b.args[1]), r.truth))
			}
		}
	}
	formula.walk(func(n *node) bool {
		if n.kind() == spanKind && n.find(func(m *node) bool { return m.variable != nil && !slices.Contains(r.bound, m.variable) }) == nil {
			within := r.span(n)
			r.ranges = append(r.ranges, func(e *env) float64 { return truthOf(!within(e).empty()) })
		}
		return true
	})
}

func (r *unaryRule) ground(e *env, modelled func(corpus.Word) bool) Feature {
	f := Feature{Rule: r.Rule}
	tables := tableCache{rule: r, feature: &f, byInputs: map[string]int32{}}
	e.inputs = make([]float64, len(r.inputs))
	words, held := r.docs.Tokens(), make([]span, len(r.holders))
	for token := range r.tokens {
		if !modelled(words[token]) {
			continue
		}
		e.vars[r.token.slot] = token
		for i, v := range r.holders {
			if token >= held[i].end {
				e.vars[v.slot] = r.holder(v.sort, token)
				held[i] = r.extent(v.sort, e.vars[v.slot])
			}
		}
		if slices.ContainsFunc(r.ranges, func(inRange numberFunc) bool { return inRange(e) == 0 }) {
			continue
		}
		if truth := tables.lookup(e); truth != vacuous {
			f.Groundings = append(f.Groundings, Grounding{int32(token), truth})
		}
	}
	if f.Groundings == nil {
		r.warn(r.at, "rule %s has no groundings: it applies to no token in the vocabulary", r.Name)
	}
	return f
}

const vacuous = -1

// A tableCache computes one table of truths for each distinct value of a rule's inputs.
type tableCache struct {
	rule      *unaryRule
	feature   *Feature
	byInputs  map[string]int32
	key, last []byte
	lastTable int32
}

func (t *tableCache) lookup(e *env) int32 {
	t.key = t.key[:0]
	for i, input := range t.rule.inputs {
		e.inputs[i] = input(e)
		t.key = binary.LittleEndian.AppendUint64(t.key, math.Float64bits(e.inputs[i]))
	}
	if len(t.byInputs) > 0 && string(t.key) == string(t.last) {
		return t.lastTable
	}
	table, ok := t.byInputs[string(t.key)]
	if !ok {
		table = t.add(e)
		t.byInputs[string(t.key)] = table
	}
	t.key, t.last, t.lastTable = t.last, t.key, table
	return table
}

func (t *tableCache) add(e *env) int32 {
	truths := make([]float64, t.rule.topics.count)
	for e.outcome = range truths {
		truths[e.outcome] = t.rule.value(e)
	}
	missing := slices.ContainsFunc(truths, func(x float64) bool { return math.IsNaN(x) || math.IsInf(x, 0) })
	if missing || !t.rule.Target.Mean && slices.Min(truths) == 1 {
		return vacuous
	}
	t.feature.Truths = append(t.feature.Truths, truths)
	return int32(len(t.feature.Truths) - 1)
}
