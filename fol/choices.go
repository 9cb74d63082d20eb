package fol

import (
	"iter"
	"slices"
)

// choices returns the values worth trying for a variable inside a span: all but some at which the
// formula is sure to be neutral. doc is the variable of the document that holds v, if there is one.
func (c *compiler) choices(v, doc *variable, formula *node, neutral float64) func(within span) iter.Seq[int] {
	if v.sort == tokenSort {
		if found := (narrowing{c, v, doc}).unless(formula, neutral); found != nil {
			tokens := found.list()
			return func(within span) iter.Seq[int] {
				return func(yield func(int) bool) {
					i, _ := slices.BinarySearch(tokens, int32(within.start))
					for i < len(tokens) && int(tokens[i]) < within.end && yield(int(tokens[i])) {
						i++
					}
				}
			}
		}
	}
	return c.each(v.sort)
}

// each returns all the tokens or sentences inside a span.
func (w *world) each(sort kind) func(within span) iter.Seq[int] {
	return func(within span) iter.Seq[int] {
		return func(yield func(int) bool) {
			for at := within.start; at < within.end; {
				s := w.extent(sort, at)
				if s.start >= within.start && s.end <= within.end && !yield(s.start) {
					return
				}
				at = s.end
			}
		}
	}
}

// A narrowing finds a token variable's candidates from the shape of a formula, so that equivalent
// spellings are equally fast.
type narrowing struct {
	*compiler
	token, doc *variable
}

// candidates are tokens in ascending order, listed only if they are the cheapest choice.
type candidates struct {
	cost int
	list func() []int32
}

// unless returns the tokens outside which n surely has the value, 0 or 1; nil if it cannot tell.
func (w narrowing) unless(n *node, value float64) *candidates {
	switch n.op {
	case "not":
		return w.unless(n.args[0], 1-value)
	case "and":
		return combine(value == 0, w.unless(n.args[0], value), w.unless(n.args[1], value))
	case "or":
		return combine(value == 1, w.unless(n.args[0], value), w.unless(n.args[1], value))
	case "->":
		return combine(value == 1, w.unless(n.args[0], 1-value), w.unless(n.args[1], value))
	}
	if words := w.wordTest(n, w.token); words != nil && value == truthOf(n.op == "!=") {
		return &candidates{len(words.covered), func() []int32 { return words.covered }}
	}
	all := len(w.docs.Tokens())
	switch {
	case n.dependsOnlyOn(w.doc):
		return &candidates{all / 2, func() []int32 { return w.scan(n, value, w.doc, w.docs.Len()) }}
	case n.dependsOnlyOn(w.token):
		return &candidates{all, func() []int32 { return w.scan(n, value, w.token, all) }}
	}
	return nil
}

// combine joins the candidates of two operands, where either one settles the result or both must.
func combine(eitherSettles bool, a, b *candidates) *candidates {
	switch {
	case eitherSettles && (a == nil || b != nil && b.cost < a.cost):
		return b
	case eitherSettles:
		return a
	case a == nil || b == nil:
		return nil
	}
	return &candidates{a.cost + b.cost, func() []int32 {
		both := slices.Concat(a.list(), b.list())
		slices.Sort(both)
		return slices.Compact(both)
	}}
}

// scan lists the tokens of each document or token, out of count, at which n does not have the value.
func (w narrowing) scan(n *node, value float64, v *variable, count int) (tokens []int32) {
	truth, e := w.observe(n, w.truth), &env{vars: make([]int, v.slot+1)}
	for at := range count {
		if e.vars[v.slot] = at; truth(e) != value {
			for s := w.extent(v.sort, at); s.start < s.end; s.start++ {
				tokens = append(tokens, int32(s.start))
			}
		}
	}
	return tokens
}

// wordTest returns the matches of the words that n compares v's word with, if n is such a test.
func (w *world) wordTest(n *node, v *variable) *matches {
	if n.op != "=" && n.op != "in" && n.op != "!=" {
		return nil
	}
	subject, words := n.sides()
	if subject.kind() != wordKind || subject.args[0].variable != v || !words.isConstant() {
		return nil
	}
	return w.match(words, subject.text == "text")
}

func (n *node) dependsOnlyOn(v *variable) bool {
	return v != nil && !n.unknown && n.find(func(m *node) bool { return m.variable != nil && m.variable != v }) == nil
}
