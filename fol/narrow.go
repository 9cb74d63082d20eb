package fol

import "slices"

// maxScans limits the passes over the data that a narrowing is worth.
const maxScans = 16

// A narrowing finds a variable's candidates from the parts of a formula that speak of it alone.
type narrowing struct {
	*compiler
	v       *variable
	mayScan bool // try every value, where there is no index
}

// candidates are the union of some ascending lists, made only if they are the cheapest choice.
type candidates struct {
	cost  int
	lists []func() []int32
}

func candidatesOf(cost int, list func() []int32) *candidates {
	return &candidates{cost, []func() []int32{list}}
}

// choose returns the candidates, or without any every value of the sort.
func (w *world) choose(sort kind, c *candidates) options {
	all := w.all(sort)
	if c == nil || len(c.lists) > 1 && c.cost > maxScans*w.size() {
		return all
	}
	union := c.lists[0]()
	if len(c.lists) > 1 {
		union = slices.Clone(union)
		for _, list := range c.lists[1:] {
			union = append(union, list()...)
		}
		slices.Sort(union)
		union = slices.Compact(union)
	}
	return listed(union)
}

// unless returns the values outside which n surely has the value, 0 or 1; nil if it cannot tell.
func (w narrowing) unless(n *node, value float64) *candidates {
	if value != 0 && value != 1 {
		return nil
	}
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
	if v, words := w.wordTest(n); v == w.v && value == truthOf(n.op == "!=") {
		return candidatesOf(len(words.covered), func() []int32 { return words.covered })
	}
	if !w.mayScan || !w.dependsOnlyOn(n, w.v) {
		return nil
	}
	truth := w.observe(n, w.truth)
	return candidatesOf(w.size(), func() (kept []int32) {
		all, e := w.all(w.v.sort), w.newEnv()
		for i := range all.count() {
			if e.vars[w.v.slot] = all.at(i); truth(e) != value {
				kept = append(kept, int32(all.at(i)))
			}
		}
		return kept
	})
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
	return &candidates{a.cost + b.cost, slices.Concat(a.lists, b.lists)}
}

// wordTest returns the variable whose word n compares with a list, and the list's matches.
func (w *world) wordTest(n *node) (*variable, *matches) {
	if n.op != "=" && n.op != "in" && n.op != "!=" {
		return nil, nil
	}
	subject, words := n.sides()
	if subject.kind() != wordKind || subject.args[0].op != opVariable || !words.isConstant() {
		return nil, nil
	}
	return subject.args[0].variable, w.match(words, subject.text == "text")
}
