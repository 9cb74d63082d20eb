package fol

import "math"

// place compiles a token, a sentence or a document.
func (c *compiler) place(n *node, sort kind) placeFunc {
	if n.kind() != sort {
		n.mismatch(string(sort))
	}
	switch n.op {
	case opVariable:
		slot := n.variable.slot
		return func(e *env) int { return e.vars[slot] }
	case opCall:
		return c.holderOf(n.args[0], sort)
	}
	token, offset := c.place(n.args[0], tokenSort), wholeNumber(n.args[1])
	if n.op == "-" {
		offset = -offset
	}
	return func(e *env) int {
		from := token(e)
		if s, to := c.extent(sentenceSort, from), from+offset; s.start <= to && to < s.end {
			return to
		}
		return nowhere
	}
}

func wholeNumber(n *node) int {
	if n.op != opNumber || n.number != math.Trunc(n.number) {
		n.at.fail("expected a whole number of tokens, such as 3")
	}
	return int(min(n.number, math.MaxInt32))
}

// holderOf compiles the sentence or document that a token or sentence stands in.
func (c *compiler) holderOf(n *node, sort kind) placeFunc {
	part := tokenSort
	if n.kind() == sentenceSort && sort == documentSort {
		part = sentenceSort
	}
	token := c.place(n, part)
	return func(e *env) int { return c.holder(sort, token(e)) }
}

func (k kind) isSort() bool { return k == tokenSort || k == sentenceSort || k == documentSort }

// span compiles anything that is a run of tokens.
func (c *compiler) span(n *node) spanFunc {
	sort := n.kind()
	if sort.isSort() {
		at := c.place(n, sort)
		return func(e *env) span { return c.extent(sort, at(e)) }
	}
	if sort != spanKind {
		n.mismatch("a document, a sentence or a span")
	}
	whole, words, before := c.span(n.args[0]), c.match(n.args[1], false), n.text == "before"
	return func(e *env) span {
		within := whole(e)
		switch found, ok := words.first(within); {
		case !ok:
			return span{}
		case before:
			return span{within.start, found.start}
		default:
			return span{found.end, within.end}
		}
	}
}

// position counts a token's place in its sentence from 1.
func (c *compiler) position(n *node) numberFunc {
	token := c.place(n.args[0], tokenSort)
	return func(e *env) float64 {
		if at := token(e); at != nowhere {
			return float64(at - c.holder(sentenceSort, at) + 1)
		}
		return math.NaN()
	}
}
