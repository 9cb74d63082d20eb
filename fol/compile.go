package fol

import (
	"math"
	"slices"
)

// An env holds one choice of a formula's variables, and the outcomes being tried for its unknowns.
type env struct {
	vars     []int     // by slot: a token, a sentence's first token, or a document
	inputs   []float64 // the values of the formula's observed parts
	sites    []int32   // ascending
	outcomes []int     // of the sites
}

// Expressions compile to closures of these types.
type (
	numberFunc func(*env) float64 // also a truth value; NaN if missing
	placeFunc  func(*env) int
	spanFunc   func(*env) span
)

// A compiler turns one rule's formula into closures, checking kinds as it goes.
//
// Unless it is direct, the largest observed parts of the formula become inputs, computed once for
// each grounding. What is left depends only on the inputs and the unknowns, so equal inputs share
// one table of scores.
type compiler struct {
	*world
	bound   []*variable
	outer   int   // how many of them the rule's own foralls bind
	classOf []int // by outcome: which the formula can tell apart

	direct   bool
	inputs   []input
	liftable func(*node) bool     // if set, an observed connective that fails it is split into its operands
	replaced map[*node]numberFunc // parts whose value the caller supplies
}

type input struct {
	node  *node
	value numberFunc
}

func truthOf(b bool) float64 { return float64(boolInt(b)) }

func clampTruth(x float64) float64 {
	if x > 0 {
		return min(x, 1)
	}
	return 0 // NaN lands here too
}

// connectives are Łukasiewicz's.
var connectives = map[string]func(a, b numberFunc) numberFunc{
	"and": func(a, b numberFunc) numberFunc {
		return func(e *env) float64 {
			if x := a(e); x > 0 {
				return max(0, x-1+b(e))
			}
			return 0
		}
	},
	"or": func(a, b numberFunc) numberFunc {
		return func(e *env) float64 {
			if x := a(e); x < 1 {
				return min(1, x+b(e))
			}
			return 1
		}
	},
	"->": func(a, b numberFunc) numberFunc {
		return func(e *env) float64 {
			if x := a(e); x > 0 {
				return 1 - max(0, x-b(e))
			}
			return 1
		}
	},
	"<->": func(a, b numberFunc) numberFunc {
		return func(e *env) float64 { return 1 - math.Abs(a(e)-b(e)) }
	},
}

var arithmetic = map[string]func(a, b float64) float64{
	"+": func(a, b float64) float64 { return a + b },
	"-": func(a, b float64) float64 { return a - b },
	"*": func(a, b float64) float64 { return a * b },
	"/": func(a, b float64) float64 { return a / b },
}

// input compiles an observed part of the formula, and returns a closure that reads its value.
func (c *compiler) input(n *node, compile func(*node) numberFunc) numberFunc {
	if c.direct {
		return compile(n)
	}
	slot := len(c.inputs)
	c.inputs = append(c.inputs, input{n, c.observe(n, compile)})
	return func(e *env) float64 { return e.inputs[slot] }
}

func (c *compiler) observe(n *node, compile func(*node) numberFunc) numberFunc {
	defer func(was bool) { c.direct = was }(c.direct)
	c.direct = true
	return compile(n)
}

// isInput reports whether n is an observed part that is computed whole.
func (c *compiler) isInput(n *node) bool {
	splits := c.liftable != nil && (connectives[n.op] != nil || n.op == "not") && !c.liftable(n)
	return !n.unknown && !c.direct && !splits
}

// enter binds an inner quantifier's variable until its result is called.
func (c *compiler) enter(quantifier *node) (leave func()) {
	outside := c.bound
	c.bound = append(slices.Clip(outside), quantifier.variable)
	return func() { c.bound = outside }
}

func (c *compiler) truth(n *node) numberFunc {
	switch {
	case c.replaced[n] != nil:
		return c.replaced[n]
	case c.isInput(n):
		return c.input(n, c.truth)
	case connectives[n.op] != nil:
		return connectives[n.op](c.truth(n.args[0]), c.truth(n.args[1]))
	case n.op == "not":
		return negation(c.truth(n.args[0]))
	case slices.Contains(comparisons, n.op):
		return c.comparison(n)
	case n.isQuantifier():
		return c.quantifier(n)
	case n.op == opColumn && !n.isDraw():
		column, row := c.cellOf(n)
		return cellValue(column.truths(n.at), row, 0)
	case n.op == opRegistered:
		return c.registered(n)
	case n.op == opCall && n.kind() == truthKind:
		return c.predicate(n)
	case n.kind() == numberKind || n.isDraw():
		if n.op == opNumber && n.number > 1 {
			n.at.fail("%s is no truth value, which lies between 0 and 1", n.text)
		}
		number := c.number(n)
		return func(e *env) float64 {
			x := number(e)
			if c.Draws != nil && (x < 0 || x > 1) { // far likelier a forgotten "mean" than a truth to clamp
				n.at.fail(`this is %.4g in one draw, which is no truth value; compare it, as in "> 0", or give the rule a "mean"`, x)
			}
			return clampTruth(x)
		}
	}
	n.mismatch("something true or false")
	return nil
}

func negation(truth numberFunc) numberFunc { return func(e *env) float64 { return 1 - truth(e) } }

func (c *compiler) number(n *node) numberFunc {
	switch kind := n.kind(); {
	case n.op == opNumber:
		return func(*env) float64 { return n.number }
	case c.isInput(n):
		return c.input(n, c.number)
	case kind == truthKind:
		return c.truth(n)
	case kind == numberKind && arithmetic[n.op] != nil:
		op, a, b := arithmetic[n.op], c.number(n.args[0]), c.number(n.args[1])
		return func(e *env) float64 { return op(a(e), b(e)) }
	case n.op == opNegate:
		a := c.number(n.args[0])
		return func(e *env) float64 { return -a(e) }
	case n.isDraw():
		return c.draw(n)
	case n.op == opColumn:
		column, row := c.cellOf(n)
		return cellValue(column.numbers(n.at), row, math.NaN())
	case n.isCall("position"):
		return c.position(n)
	case n.isCategory():
		return c.outcomeNumber(n)
	case n.op == opName && c.isOneTopic(n):
		number := float64(c.topics.constant(n)[0] + 1)
		return func(*env) float64 { return number }
	}
	n.mismatch("a number")
	return nil
}

func (c *compiler) isOneTopic(n *node) bool {
	set, err := c.topics.lookup(n.text)
	return c.Topics > 0 && err == nil && len(set) == 1
}

// cellOf resolves "d.name" to the column and its row. A token without such a column has its document's.
func (c *compiler) cellOf(n *node) (*column, placeFunc) {
	owner := n.args[0]
	if owner.kind() != tokenSort && owner.kind() != documentSort {
		owner.mismatch("a document or a token")
	}
	column := c.column(n)
	if owner.kind() == documentSort || column.ofTokens {
		return column, c.place(owner, owner.kind())
	}
	return column, c.holderOf(owner, documentSort)
}

// valueOf resolves "d.name" to the column and the place of its cell among the distinct ones.
func (c *compiler) valueOf(n *node) (*column, placeFunc) {
	column, row := c.cellOf(n)
	column.index()
	return column, func(e *env) int {
		if at := row(e); at != nowhere {
			return int(column.valueOf[at])
		}
		return nowhere
	}
}

func asNumber(place placeFunc) numberFunc {
	return func(e *env) float64 {
		if at := place(e); at != nowhere {
			return float64(at)
		}
		return math.NaN()
	}
}

func cellValue(values []float64, row placeFunc, missing float64) numberFunc {
	return func(e *env) float64 {
		if at := row(e); at != nowhere {
			return values[at]
		}
		return missing
	}
}

// mismatch reports an expression of the wrong kind.
func (n *node) mismatch(wanted string) {
	if n.op != opName {
		n.at.fail("expected %s, found %s", wanted, n.kind())
	}
	if _, ok := sorts[n.text[0]]; ok && len(n.text) <= 2 {
		n.at.fail(`the variable %s is not bound; start the formula with "forall %s:"`, n.text, n.text)
	}
	n.at.fail("expected %s, but %q is not defined as one; put a string in double quotes, or define the name with let", wanted, n.text)
}
