package fol

import (
	"math"
	"slices"
	"sync"
)

// options are the values to try for a variable, ascending: from up to to, or those places of a list.
type options struct {
	list     []int32
	from, to int
}

func listed(list []int32) options { return options{list, 0, len(list)} }

func (o options) count() int { return o.to - o.from }

func (o options) at(i int) int {
	if o.list == nil {
		return o.from + i
	}
	return int(o.list[o.from+i])
}

// inside keeps the tokens, or the sentences that start, inside a span.
func (o options) inside(s span) options {
	if o.list == nil {
		return options{from: max(o.from, s.start), to: max(o.from, s.start, min(o.to, s.end))}
	}
	from, _ := slices.BinarySearch(o.list, int32(s.start))
	to, _ := slices.BinarySearch(o.list, int32(max(s.start, s.end)))
	return options{o.list, from, to}
}

// A level is one variable of a nested loop.
type level struct {
	*variable
	options func(*env) options
	checks  []func(*env) bool // that a value must pass
}

// admits sets the variable, and reports whether that value can matter.
func (l *level) admits(e *env, value int) bool {
	e.vars[l.slot] = value
	for _, passes := range l.checks {
		if !passes(e) {
			return false
		}
	}
	return true
}

// level plans the loop over a binder's variable, which c.bound holds after those bound earlier.
// It skips values at which the body is sure to be neutral, by an index where the body's shape allows:
// of words, or of equal keys. Equivalent spellings are then equally fast.
func (c *compiler) level(binder, body *node, neutral float64) *level {
	v := binder.variable
	earlier := c.bound[:slices.Index(c.bound, v)]
	l := &level{variable: v}
	c.checkValidity(l, earlier, body)

	var within spanFunc
	if len(binder.args) > 1 {
		if v.sort == documentSort {
			binder.args[1].at.fail("a document is in nothing larger; narrow it with a test, as in d.group = e.group")
		}
		within = c.span(binder.args[1])
	}
	var own, given numberFunc
	for _, cond := range conditions(body, neutral) {
		if !cond.mentions(v) || !c.dependsOnlyOn(cond.node, c.bound[:len(earlier)+1]...) {
			continue
		}
		truth := c.observe(cond.node, c.truth)
		l.checks = append(l.checks, func(e *env) bool { return truth(e) != cond.value })
		if a, b := c.keys(cond, []*variable{v}, earlier); own == nil && a != nil {
			own, given = a, b
		} else if within == nil && cond.op == "in" && cond.value == 0 && cond.args[0].variable == v && cond.args[1].kind() == spanKind && !cond.args[1].mentions(v) {
			within = c.span(cond.args[1])
		}
	}
	if within != nil && v.sort == sentenceSort {
		l.checks = append(l.checks, func(e *env) bool { return c.extent(v.sort, e.vars[v.slot]).end <= within(e).end })
	}

	// A variable that runs over the same values again and again is worth a scan to thin them out.
	narrowed := narrowing{c, v, len(earlier) > 0 && (within == nil || len(earlier) >= c.outer)}.unless(body, neutral)
	l.options = c.optionsOf(v, narrowed, own, given, within)
	return l
}

// checkValidity keeps two variables of one sort apart, and one under topic() inside the vocabulary.
func (c *compiler) checkValidity(l *level, earlier []*variable, body *node) {
	if c.Topics > 0 && body.find(func(n *node) bool { return n.isAtom() && n.args[0].variable == l.variable }) != nil {
		l.checks = append(l.checks, func(e *env) bool { return c.hasUnknown(e.vars[l.slot]) })
	}
	for _, other := range earlier {
		if other.sort == l.sort {
			l.checks = append(l.checks, func(e *env) bool { return e.vars[other.slot] != e.vars[l.slot] })
		}
	}
}

func (c *compiler) optionsOf(v *variable, narrowed *candidates, own, given numberFunc, within spanFunc) func(*env) options {
	all := sync.OnceValue(func() options { return c.choose(v.sort, narrowed) })
	byKey := sync.OnceValue(func() map[float64][]int32 {
		index, e := map[float64][]int32{}, c.newEnv()
		for i := range all().count() {
			e.vars[v.slot] = all().at(i)
			if key := own(e); !math.IsNaN(key) {
				index[key] = append(index[key], int32(e.vars[v.slot]))
			}
		}
		return index
	})
	return func(e *env) (o options) {
		if own != nil {
			o = listed(byKey()[given(e)])
		} else {
			o = all()
		}
		if within != nil {
			o = o.inside(within(e))
		}
		return o
	}
}

func (w *world) choose(sort kind, narrowed *candidates) options {
	if narrowed == nil {
		return w.all(sort)
	}
	return listed(narrowed.list())
}

// A condition is an observed part of a formula, and the value at which it settles the whole.
type condition struct {
	*node
	value float64
}

// conditions returns the parts of n that each can give it the value, 0 or 1, on their own.
func conditions(n *node, value float64) []condition {
	switch {
	case n.op == "not":
		return conditions(n.args[0], 1-value)
	case n.op == "and" && value == 0, n.op == "or" && value == 1:
		return append(conditions(n.args[0], value), conditions(n.args[1], value)...)
	case n.op == "->" && value == 1:
		return append(conditions(n.args[0], 0), conditions(n.args[1], 1)...)
	case !n.unknown && (value == 0 || value == 1):
		return []condition{{n, value}}
	}
	return nil
}

// mentions reports whether n depends on v. A quantifier does if it has v's sort, since it skips v.
func (n *node) mentions(v *variable) bool {
	return n.find(func(m *node) bool { return m.variable == v || m.isQuantifier() && m.variable.sort == v.sort }) != nil
}

// dependsOnlyOn reports whether n is observed, and mentions no bound variable but these.
func (c *compiler) dependsOnlyOn(n *node, these ...*variable) bool {
	return !n.unknown && !slices.ContainsFunc(c.bound, func(v *variable) bool { return !slices.Contains(these, v) && n.mentions(v) })
}
