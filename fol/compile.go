package fol

import (
	"math"
	"slices"
)

// An env holds one choice of a formula's variables.
type env struct {
	vars    []int     // by slot: a token, a sentence's first token, or a document
	inputs  []float64 // the values of the formula's observed parts
	outcome int       // the value that the unknown is being tried at
}

// Expressions compile to closures of these types.
type (
	numberFunc func(*env) float64 // also a truth value; NaN if missing
	placeFunc  func(*env) int
	spanFunc   func(*env) span
)

// A compiler turns one rule's formula into closures, checking kinds as it goes.
//
// The largest observed parts of the formula become inputs, computed once for each grounding. What
// is left depends only on the inputs and the unknown, so equal inputs share one table of truths.
type compiler struct {
	*world
	bound    []*variable
	inputs   []numberFunc
	observed bool // inside an input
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
	slot := len(c.inputs)
	c.inputs = append(c.inputs, c.observe(n, compile))
	return func(e *env) float64 { return e.inputs[slot] }
}

func (c *compiler) observe(n *node, compile func(*node) numberFunc) numberFunc {
	defer func(was bool) { c.observed = was }(c.observed)
	c.observed = true
	return compile(n)
}

func (c *compiler) truth(n *node) numberFunc {
	switch {
	case !n.unknown && !c.observed:
		return c.input(n, c.truth)
	case connectives[n.op] != nil:
		return connectives[n.op](c.truth(n.args[0]), c.truth(n.args[1]))
	case n.op == "not":
		return negation(c.truth(n.args[0]))
	case slices.Contains(comparisons, n.op):
		return c.comparison(n)
	case n.isQuantifier():
		return c.quantifier(n)
	case n.op == opColumn:
		column, row := c.cellOf(n)
		return cellValue(column.truths(n.at), row, 0)
	case n.op == opCall && n.kind() == truthKind:
		return c.predicate(n)
	case n.kind() == numberKind:
		if n.op == opNumber && n.number > 1 {
			n.at.fail("%s is no truth value, which lies between 0 and 1", n.text)
		}
		number := c.number(n)
		return func(e *env) float64 { return clampTruth(number(e)) }
	}
	n.mismatch("something true or false")
	return nil
}

func negation(truth numberFunc) numberFunc { return func(e *env) float64 { return 1 - truth(e) } }

func (c *compiler) number(n *node) numberFunc {
	switch kind := n.kind(); {
	case n.op == opNumber:
		return func(*env) float64 { return n.number }
	case !n.unknown && !c.observed:
		return c.input(n, c.number)
	case kind == truthKind:
		return c.truth(n)
	case kind == numberKind && arithmetic[n.op] != nil:
		op, a, b := arithmetic[n.op], c.number(n.args[0]), c.number(n.args[1])
		return func(e *env) float64 { return op(a(e), b(e)) }
	case n.op == opNegate:
		a := c.number(n.args[0])
		return func(e *env) float64 { return -a(e) }
	case n.op == opColumn:
		column, row := c.cellOf(n)
		return cellValue(column.numbers(n.at), row, math.NaN())
	case n.isCall("position"):
		return c.position(n)
	case n.isCall("topic"):
		return func(e *env) float64 { return float64(e.outcome + 1) }
	case n.op == opName && c.isOneTopic(n):
		number := float64(c.topics.constant(n)[0] + 1)
		return func(*env) float64 { return number }
	}
	n.mismatch("a number")
	return nil
}

func (c *compiler) isOneTopic(n *node) bool {
	set, err := c.topics.lookup(n.text)
	return err == nil && len(set) == 1
}

// cellOf resolves "d.name" to the column and its row. A token has its document's columns.
func (c *compiler) cellOf(n *node) (*column, placeFunc) {
	owner := n.args[0]
	if owner.kind() == documentSort {
		return c.column(n), c.place(owner, documentSort)
	}
	if owner.kind() != tokenSort {
		owner.mismatch("a document")
	}
	return c.column(n), c.holderOf(owner, documentSort)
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
