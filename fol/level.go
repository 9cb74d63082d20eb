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

// inside keeps the values inside a span. A sentence is known by its first token.
func (o options) inside(s span) options {
	if o.list == nil {
		return options{from: max(o.from, s.start), to: max(o.from, s.start, min(o.to, s.end))}
	}
	list := o.list[o.from:o.to]
	from, _ := slices.BinarySearch(list, int32(s.start))
	count, _ := slices.BinarySearch(list[from:from+min(max(s.end-s.start, 0), len(list)-from)], int32(s.end))
	return options{list, from, from + count}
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

// reaches reports whether the loop comes to the value that its variable has in e.
func (l *level) reaches(e *env) bool {
	o, value := l.options(e), e.vars[l.slot]
	return o.inside(span{value, value + 1}).count() > 0 && l.admits(e, value)
}

// level plans the loop over a binder's variable, which c.bound holds after those bound earlier.
// It skips values at which the body is sure to be neutral, by an index where the body's shape allows:
// of words, of equal keys, or of places. Equivalent spellings are then equally fast.
func (c *compiler) level(binder, body *node, neutral float64) *level {
	v := binder.variable
	earlier := c.bound[:slices.Index(c.bound, v)]
	l := &level{variable: v}
	needsUnknown := body.find(func(n *node) bool { return n.isAtom() && n.args[0].variable == v }) != nil
	l.keepApart(earlier)

	var bounds []spanFunc
	if len(binder.args) > 1 {
		if v.sort == documentSort {
			binder.args[1].at.fail("a document is in nothing larger; narrow it with a test, as in d.group = e.group")
		}
		within := c.span(binder.args[1])
		if bounds = append(bounds, within); v.sort == sentenceSort {
			l.checks = append(l.checks, func(e *env) bool { return c.extent(v.sort, e.vars[v.slot]).end <= within(e).end })
		}
	}
	var own, given []numberFunc
	for _, cond := range conditions(body, neutral) {
		if !cond.mentions(v) || !c.dependsOnlyOn(cond.node, c.bound[:len(earlier)+1]...) {
			continue
		}
		truth := c.observe(cond.node, c.truth)
		l.checks = append(l.checks, func(e *env) bool { return truth(e) != cond.value })
		if bound := c.bounds(cond, v); bound != nil {
			bounds = append(bounds, bound)
		} else if a, b := c.keys(cond, []*variable{v}, earlier); a != nil {
			own, given = append(own, a), append(given, b)
		}
	}

	// A variable that runs over the same values again and again is worth a scan to thin them out.
	repeats := len(earlier) > 0 && (len(binder.args) == 1 || len(earlier) >= c.outer)
	narrowed := narrowing{c, v, repeats}.unless(body, neutral)
	all := sync.OnceValue(func() options { return c.choose(v.sort, narrowed) })
	unbounded := func(*env) options { return all() }
	if own != nil {
		byKey := sync.OnceValue(func() map[uint64][]int32 { return c.indexBy(own, v, all()) })
		unbounded = func(e *env) options { return listed(byKey()[hashOf(given, e)]) }
	}
	if needsUnknown && own == nil && narrowed == nil {
		unbounded = func(*env) options { return c.allSites() }
	} else if needsUnknown {
		l.checks = append(l.checks, func(e *env) bool { return c.hasUnknown(e.vars[l.slot]) })
	}
	l.options = func(e *env) options {
		o := unbounded(e)
		for _, bound := range bounds {
			o = o.inside(bound(e))
		}
		return o
	}
	return l
}

// bounds compiles a condition that confines v to a run of values, as "j in s" and "j > i" do. It
// returns nil for any other.
func (c *compiler) bounds(cond condition, v *variable) spanFunc {
	if cond.op != "in" && orders[cond.op] == nil || cond.value != 0 {
		return nil
	}
	own, other, rising := cond.args[0], cond.args[1], cond.op[0] == '>'
	if other.variable == v && cond.op != "in" {
		own, other, rising = other, own, !rising
	}
	switch {
	case own.variable != v || other.mentions(v):
		return nil
	case other.kind() != v.sort:
		return c.span(other)
	}
	place := c.place(other, v.sort)
	switch {
	case cond.op == "=" || cond.op == "in":
		return func(e *env) span { return span{place(e), place(e) + 1} }
	case rising:
		return func(e *env) span { return span{place(e), math.MaxInt32} }
	}
	return func(e *env) span { return span{0, place(e) + 1} }
}

// keepApart stops two variables of one sort from naming the same thing.
func (l *level) keepApart(earlier []*variable) {
	for _, other := range earlier {
		if other.sort == l.sort {
			l.checks = append(l.checks, func(e *env) bool { return e.vars[other.slot] != e.vars[l.slot] })
		}
	}
}
