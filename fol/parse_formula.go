package fol

// maxDepth limits how deeply a formula nests, definitions included.
const maxDepth = 1000

var comparisons = []string{"=", "!=", "<", "<=", ">", ">=", "in", "matches"}

func operation(op string, args ...*node) *node {
	return &node{op: op, at: args[0].at.through(args[len(args)-1].at), args: args}
}

// descend counts one more level of nesting until its result is called.
func (p *parser) descend() (ascend func()) {
	if p.depth++; p.depth > maxDepth {
		p.next.at.fail("this formula nests more than %d deep; use a set or several rules", maxDepth)
	}
	return func() { p.depth-- }
}

func (p *parser) expr() *node { return p.pair(p.implies, "<->") }

func (p *parser) implies() *node {
	defer p.descend()()
	premise := p.or()
	if p.accept("->") {
		return operation("->", premise, p.implies())
	}
	return premise
}

func (p *parser) or() *node      { return p.chain(p.and, "or") }
func (p *parser) and() *node     { return p.chain(p.unary, "and") }
func (p *parser) sum() *node     { return p.chain(p.product, "+", "-") }
func (p *parser) product() *node { return p.chain(p.term, "*", "/") }

// chain reads operands joined by operators that group to the left.
func (p *parser) chain(operand func() *node, ops ...string) *node {
	defer func(depth int) { p.depth = depth }(p.depth)
	left := operand()
	for p.at(ops...) {
		p.descend()
		left = operation(p.advance().text, left, operand())
	}
	return left
}

// pair reads one operand, or two joined by an operator that does not group.
func (p *parser) pair(operand func() *node, ops ...string) *node {
	left := operand()
	if !p.at(ops...) {
		return left
	}
	both := operation(p.advance().text, left, operand())
	if p.at(ops...) {
		p.next.at.fail(`%q cannot follow %q; join two tests with "and"`, p.next.text, both.op)
	}
	return both
}

func (p *parser) unary() *node {
	defer p.descend()()
	switch start := p.next.at; {
	case p.accept("not"):
		operand := p.unary()
		return &node{op: "not", at: start.through(operand.at), args: []*node{operand}}
	case p.accept("forall", "exists"):
		return p.binders(p.last.text)
	}
	return p.pair(p.sum, comparisons...)
}

// binders reads "d, i in d: body" as one quantifier inside another.
func (p *parser) binders(quantifier string) *node {
	defer p.descend()()
	name := p.name("a variable")
	n := &node{op: quantifier, at: name.at, text: name.text, args: make([]*node, 1)}
	if p.accept("in") {
		n.args = append(n.args, p.term())
	}
	if p.accept(",") {
		n.args[0] = p.binders(quantifier)
	} else {
		p.expect(":", "after the variables")
		n.args[0] = p.expr()
	}
	return n
}

func (p *parser) term() *node {
	defer func(depth int) { p.depth = depth }(p.depth)
	start, negated := p.next.at, p.accept("-")
	n := p.atom()
	for p.accept(".") {
		p.descend()
		if p.next.kind != nameToken && p.next.kind != stringToken && !reserved[p.next.text] {
			p.unexpected(`a column's name after ".", in double quotes unless it is one plain word`)
		}
		column := p.advance()
		for p.next.kind == numberToken && p.next.text[0] == '.' && p.next.at.start == p.last.at.end {
			index := p.advance() // Stan's theta.1
			column.text, column.at = column.text+index.text, column.at.through(index.at)
		}
		n = &node{op: opColumn, at: n.at.through(column.at), text: column.text, args: []*node{n}}
	}
	if negated {
		return &node{op: opNegate, at: start.through(n.at), args: []*node{n}}
	}
	return n
}

func (p *parser) atom() *node {
	n := &node{at: p.next.at, text: p.next.text}
	switch {
	case p.next.kind == numberToken:
		n.op, n.number = opNumber, p.number("a number")
	case p.next.kind == stringToken:
		n.op = opString
		p.advance()
	case p.next.kind == nameToken:
		n.op = opName
		if p.advance(); p.accept("(") {
			n.op, n.args = opCall, p.list(")")
		}
	case p.accept("{"):
		if p.at("}") {
			p.unexpected("at least one member of the set")
		}
		n.op, n.args = opSet, p.list("}")
	case p.accept("("):
		inner := p.expr()
		p.expect(")", "to close the bracket")
		return inner
	default:
		p.unexpected("a name, a number, a string or a set")
	}
	n.at = n.at.through(p.last.at)
	return n
}

func (p *parser) list(closer string) (items []*node) {
	for !p.accept(closer) {
		items = append(items, p.expr())
		if !p.at(closer) {
			p.expect(",", `or "`+closer+`"`)
		}
	}
	return items
}
