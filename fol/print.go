package fol

import (
	"fmt"
	"slices"
	"strings"
)

// How tightly each form binds, loosest first, as in the grammar.
const (
	bindsQuantifier = iota // its body runs as far to the right as it can
	bindsEquivalence
	bindsImplication
	bindsOr
	bindsAnd
	bindsNot
	bindsComparison
	bindsSum
	bindsProduct
	bindsNegate
	bindsAtom
)

var bindings = map[string]int{
	"forall": bindsQuantifier, "exists": bindsQuantifier, "<->": bindsEquivalence, "->": bindsImplication, "or": bindsOr,
	"and": bindsAnd, "not": bindsNot, "+": bindsSum, "-": bindsSum, "*": bindsProduct, "/": bindsProduct, opNegate: bindsNegate,
}

func (n *node) binding() int {
	if binds, ok := bindings[n.op]; ok {
		return binds
	}
	if slices.Contains(comparisons, n.op) {
		return bindsComparison
	}
	return bindsAtom
}

// A printer writes an expanded formula in the rule language.
type printer struct {
	strings.Builder
	mostMembers int
	names       map[*variable]string
	taken       map[string]bool // by the variables in scope, and by topics
}

// format writes an expanded formula so that it parses back to the same tree, unless a set has more
// than mostMembers and is cut short.
func (n *node) format(mostMembers int) string {
	p := &printer{mostMembers: mostMembers, names: map[*variable]string{}, taken: map[string]bool{}}
	n.walk(func(m *node) bool {
		if m.op == opName {
			p.taken[m.text] = true
		}
		return true
	})
	p.print(n, bindsQuantifier)
	return p.String()
}

// print writes n, in brackets if it binds more loosely than least.
func (p *printer) print(n *node, least int) {
	binds := n.binding()
	if binds < least {
		p.WriteString("(")
		defer p.WriteString(")")
	}
	switch n.op {
	case opNumber, opName:
		p.WriteString(n.text)
	case opString:
		p.WriteString(quote(n.text))
	case opList:
		p.WriteString("file(" + quote(n.text) + ")")
	case opVariable:
		p.WriteString(p.names[n.variable])
	case opSet:
		p.set(n.members())
	case opCall, opRegistered:
		p.WriteString(n.text + "(")
		p.list(n.args)
		p.WriteString(")")
	case opColumn:
		p.print(n.args[0], bindsAtom)
		p.WriteString("." + columnName(n.text))
	case opNegate:
		p.WriteString("-")
		p.print(n.args[0], bindsAtom)
	case "not":
		p.WriteString("not ")
		p.print(n.args[0], bindsNot)
	case "forall", "exists":
		p.WriteString(n.op + " ")
		p.binder(n)
	default:
		p.infix(n, binds)
	}
}

func (p *printer) infix(n *node, binds int) {
	left, right := binds, binds+1
	switch binds {
	case bindsImplication:
		left, right = right, left
	case bindsEquivalence, bindsComparison:
		left = right
	}
	p.print(n.args[0], left)
	p.WriteString(" " + n.op + " ")
	p.print(n.args[1], right)
}

// binder numbers a variable whose name is taken: a definition's i is not its caller's.
func (p *printer) binder(n *node) {
	name := n.variable.name
	for number := 2; p.taken[name]; number++ {
		name = fmt.Sprint(n.variable.name, number)
	}
	p.WriteString(name)
	if len(n.args) > 1 {
		p.WriteString(" in ")
		p.print(n.args[1], bindsNegate)
	}
	p.names[n.variable], p.taken[name] = name, true
	defer delete(p.taken, name)
	if body := n.args[0]; body.op == n.op {
		p.WriteString(", ")
		p.binder(body)
	} else {
		p.WriteString(": ")
		p.print(body, bindsQuantifier)
	}
}

func (p *printer) set(members []*node) {
	p.WriteString("{")
	if more := len(members) - p.mostMembers; more > 1 {
		p.list(members[:p.mostMembers])
		fmt.Fprintf(p, ", ... %d more", more)
	} else {
		p.list(members)
	}
	p.WriteString("}")
}

func (p *printer) list(items []*node) {
	for i, item := range items {
		if i > 0 {
			p.WriteString(", ")
		}
		p.print(item, bindsQuantifier)
	}
}

// quote uses curly quotes where a final backslash would escape a straight one.
func quote(text string) string {
	if quoted := `"` + strings.ReplaceAll(text, `"`, `\"`) + `"`; stringPattern.FindString(quoted) == quoted {
		return quoted
	}
	return "“" + text + "”"
}

func columnName(name string) string {
	if name != "" && namePattern.FindString(name) == name && !reserved[name] {
		return name
	}
	return quote(name)
}
