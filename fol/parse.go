package fol

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"
)

// declarations are what a rule file or a table of seeds declares.
type declarations struct {
	topics []topicDeclaration
	lets   []definition
	rules  []statement
}

type topicDeclaration struct {
	name token
	set  *node // nil for "the lowest free number"
}

type definition struct {
	name   token
	params []string
	body   *node
}

type statement struct {
	Rule
	formula *node
}

// A parser reads declarations by recursive descent, with one token of lookahead.
type parser struct {
	declarations
	next, last token
	depth      int
}

func parse(src *source) (declarations, error) {
	p := &parser{next: lexAt(src, 0)}
	var faults faults
	for p.next.kind != endToken && len(faults) < mostFaults {
		if !faults.attempt(p.declaration) {
			for p.depth = 0; !p.atDeclaration(); {
				p.advance()
			}
		}
	}
	return p.declarations, errors.Join(faults...)
}

func (p *parser) advance() token {
	p.last, p.next = p.next, lexAt(p.next.at.source, p.next.at.end)
	return p.last
}

func (p *parser) at(words ...string) bool {
	return (p.next.kind == symbolToken || p.next.kind == nameToken) && slices.Contains(words, p.next.text)
}

func (p *parser) atDeclaration() bool {
	return p.next.kind == endToken || p.at("topics", "let", "rule")
}

func (p *parser) accept(words ...string) bool {
	found := p.at(words...)
	if found {
		p.advance()
	}
	return found
}

func (p *parser) expect(symbol, why string) {
	if !p.accept(symbol) {
		p.unexpected(fmt.Sprintf("%q %s", symbol, why))
	}
}

func (p *parser) name(what string) token {
	if p.next.kind != nameToken {
		p.unexpected(what + ", made of letters, digits and _")
	}
	return p.advance()
}

func (p *parser) unexpected(wanted string) {
	switch {
	case p.next.kind == badToken:
		p.next.at.fail("%s", p.next.text)
	case p.atDeclaration():
		p.last.at.fail("expected %s, but the declaration ends here", wanted)
	}
	p.next.at.fail("expected %s, found %.40q", wanted, p.next.text)
}

func (p *parser) declaration() {
	switch {
	case p.accept("topics"):
		p.topicNames()
	case p.accept("let"):
		p.definition()
	case p.accept("rule"):
		p.statement()
	default:
		p.unexpected(`a declaration: "rule NAME: ...", "topics NAME, ..." or "let NAME = ..."`)
	}
}

func (p *parser) topicNames() {
	first := topicDeclaration{name: p.name("a topic's name")}
	if p.accept("=") {
		first.set = p.term()
	}
	p.topics = append(p.topics, first)
	for first.set == nil && p.accept(",") {
		p.topics = append(p.topics, topicDeclaration{name: p.name("a topic's name")})
	}
	if !p.atDeclaration() {
		p.unexpected(`"topics a, b, c" or "topics a = {1, 2}", with names made of letters, digits and _`)
	}
}

func (p *parser) definition() {
	d := definition{name: p.name("a name to define")}
	if p.accept("(") {
		for more := true; more; more = p.accept(",") {
			param := p.name("a parameter")
			if slices.Contains(d.params, param.text) {
				param.at.fail("%s has two parameters named %q; rename one", d.name.text, param.text)
			}
			d.params = append(d.params, param.text)
		}
		p.expect(")", "after the parameters")
	}
	p.expect("=", "after the name")
	d.body = p.expr()
	p.lets = append(p.lets, d)
}

func (p *parser) statement() {
	if reserved[p.next.text] && !p.atDeclaration() {
		p.next.kind = nameToken // nothing else can stand here, and "rule not:" is a natural name
	}
	name := p.name("the rule's name")
	p.expect(":", "after the rule's name, which is made of letters, digits and _")
	s := statement{Rule: Rule{Name: name.text, at: name.at}, formula: p.expr()}
	for !p.atDeclaration() {
		p.clause(&s.Rule)
	}
	p.rules = append(p.rules, s)
}

func (p *parser) clause(r *Rule) {
	switch {
	case p.accept("share", "mean"):
		if r.Target.Kind != NoTarget {
			p.last.at.fail("rule %s already has a target; keep one share or mean", r.Name)
		}
		r.Target = p.target(p.last)
	case p.accept("weight", "hard"):
		if r.Weight.Kind != DefaultWeight {
			p.last.at.fail("rule %s already has a weight or is hard; keep one", r.Name)
		}
		r.Weight = p.weight(p.last)
	case p.at(",") && p.last.kind == numberToken:
		p.next.at.fail("unexpected comma; write decimals with a point (0.9), and nothing between clauses")
	default:
		p.unexpected(`an operator, "share", "mean", "weight", "hard" or the next declaration`)
	}
}

func (p *parser) weight(keyword token) Weight {
	switch {
	case keyword.text == "hard":
		return Weight{Kind: Hard}
	case p.accept("learned"):
		return Weight{Kind: LearnedWeight}
	}
	return Weight{Kind: FixedWeight, Nats: p.number(`a weight of 0 or more, or "learned"`)}
}

func (p *parser) target(keyword token) Target {
	t := Target{Kind: RangeTarget, Low: math.Inf(-1), High: math.Inf(1), Mean: keyword.text == "mean"}
	bound := func() float64 {
		sign := 1.0
		if p.accept("-") {
			sign = -1
		}
		x := sign * p.number(`a target such as 0.9, 0.9 +- 0.05, 0.2..0.4, ">= 0.5" or "<= 0.5"`)
		if !t.Mean && (x < 0 || x > 1) {
			p.last.at.fail("a share lies between 0 and 1, so 90%% is 0.9; for other numbers write mean")
		}
		return x
	}
	switch {
	case p.accept("learned"):
		t.Kind = LearnedTarget
	case p.accept(">="):
		t.Low = bound()
	case p.accept("<="):
		t.High = bound()
	default:
		t.Low = bound()
		switch {
		case p.accept(".."):
			t.High = bound()
		case p.accept("+", "±"):
			if p.last.text == "+" {
				p.expect("-", `to make "+-"`)
			}
			tolerance := p.number("a tolerance of 0 or more")
			t.Low, t.High = t.Low-tolerance, t.Low+tolerance
		default:
			t.Kind, t.High = PointTarget, t.Low
		}
	}
	if t.Low > t.High {
		keyword.at.through(p.last.at).fail("this range is empty; write %g..%g", t.High, t.Low)
	}
	return t
}

func (p *parser) number(wanted string) float64 {
	if p.next.kind != numberToken {
		p.unexpected(wanted)
	}
	x, err := strconv.ParseFloat(p.advance().text, 64)
	if err != nil {
		p.last.at.fail("this number is too large")
	}
	return x
}
