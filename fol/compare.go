package fol

import (
	"fmt"
	"math"
	"regexp"
	"slices"

	"github.com/regbayes/regbayes/internal/suggest"
)

// orders are false where a side is NaN, as a missing value must be.
var orders = map[string]func(a, b float64) bool{
	"=":  func(a, b float64) bool { return a == b },
	"<":  func(a, b float64) bool { return a < b },
	"<=": func(a, b float64) bool { return a <= b },
	">":  func(a, b float64) bool { return a > b },
	">=": func(a, b float64) bool { return a >= b },
}

func (c *compiler) comparison(n *node) numberFunc {
	switch left, right := n.args[0], n.args[1]; n.op {
	case "matches":
		return c.pattern(left, right)
	case "=", "in":
		return c.equal(n)
	case "!=":
		return negation(c.equal(n))
	default:
		return c.order(n.op, left, right)
	}
}

func (c *compiler) order(op string, left, right *node) numberFunc {
	ordinal := c.number
	if sort := left.kind(); sort.isSort() {
		ordinal = func(n *node) numberFunc {
			place := c.place(n, sort)
			return func(e *env) float64 {
				if at := place(e); at != nowhere {
					return float64(at)
				}
				return math.NaN()
			}
		}
	}
	holds, a, b := orders[op], ordinal(left), ordinal(right)
	return func(e *env) float64 { return truthOf(holds(a(e), b(e))) }
}

// sides returns an equality's subject, which varies, and what it is compared with, so that the
// order in which they are written does not matter.
func (n *node) sides() (subject, object *node) {
	rank := func(side *node) int {
		switch kind := side.kind(); {
		case side.unknown:
			return 4
		case kind == wordKind:
			return 3
		case kind == cellKind:
			return 2
		default:
			return boolInt(!side.isConstant())
		}
	}
	if rank(n.args[1]) > rank(n.args[0]) {
		return n.args[1], n.args[0]
	}
	return n.args[0], n.args[1]
}

// isConstant reports whether n is a literal, a name, a file, or a set of them.
func (n *node) isConstant() bool {
	return !slices.ContainsFunc(n.members(), func(m *node) bool { return !m.isLiteral() && m.op != opName && m.op != opList })
}

// equal compiles "=" and "in", which are one test: a set equals each of its members.
func (c *compiler) equal(n *node) numberFunc {
	subject, object := n.sides()
	switch kind, constant := subject.kind(), object.isConstant(); {
	case constant && subject.isCall("topic"):
		return c.topicAmong(object)
	case constant && kind == wordKind:
		token, words := c.place(subject.args[0], tokenSort), c.match(object, subject.text == "text")
		return func(e *env) float64 { return truthOf(words.covers(token(e))) }
	case constant && kind == cellKind:
		return c.cellAmong(subject, object)
	case object.op == opSet:
		return c.equalsAny(subject, object.members())
	case subject.isCall("topic") && object.op == opColumn:
		return c.topicInCell(object)
	case kind.isSort() && kind != object.kind() && n.op == "in":
		inner, outer := c.span(subject), c.span(object)
		return func(e *env) float64 {
			in, out := inner(e), outer(e)
			return truthOf(!in.empty() && out.start <= in.start && in.end <= out.end)
		}
	case kind.isText() && object.kind().isText():
		return c.textsEqual(subject, object)
	}
	return c.order("=", subject, object)
}

func (k kind) isText() bool { return k == wordKind || k == cellKind || k == stringKind }

func (c *compiler) equalsAny(subject *node, members []*node) numberFunc {
	tests := make([]numberFunc, len(members))
	for i, member := range members {
		test := operation("=", subject, member)
		test.unknown = subject.unknown || member.unknown
		tests[i] = c.truth(test)
	}
	return func(e *env) float64 {
		return truthOf(slices.ContainsFunc(tests, func(test numberFunc) bool { return test(e) == 1 }))
	}
}

func (c *compiler) topicAmong(topics *node) numberFunc {
	truths := make([]float64, c.topics.count)
	for _, k := range c.topics.constant(topics) {
		truths[k] = 1
	}
	return func(e *env) float64 { return truths[e.outcome] }
}

// topicInCell compiles "topic(i) = d.column", where cells hold topics' names or numbers.
func (c *compiler) topicInCell(n *node) numberFunc {
	column, row := c.cellOf(n)
	sets, setOfCell, setOfRow := [][]int{nil}, map[string]float64{}, make([]float64, len(column.cells))
	for r, keys := range column.keys() {
		if _, ok := setOfCell[column.cells[r]]; !ok {
			var set []int
			for _, key := range keys {
				topics, err := c.topics.lookup(key)
				if err != nil {
					n.at.fail("column %q, at %s: %v", column.name, column.place(r), err)
				}
				set = append(set, topics...)
			}
			setOfCell[column.cells[r]], sets = float64(len(sets)), append(sets, set)
		}
		setOfRow[r] = setOfCell[column.cells[r]]
	}
	set := c.input(n, func(*node) numberFunc { return cellValue(setOfRow, row, 0) })
	return func(e *env) float64 { return truthOf(slices.Contains(sets[int(set(e))], e.outcome)) }
}

func (c *compiler) cellAmong(cell, constants *node) numberFunc {
	column, row := c.cellOf(cell)
	wanted, values := map[string]bool{}, column.values()
	for _, m := range constants.members() {
		for _, entry := range m.entries {
			wanted[valueKey(entry)] = true
		}
		if m.op == opList {
			continue
		}
		if !m.isLiteral() {
			m.mismatch("a value of the column")
		}
		key := valueKey(m.text)
		if wanted[key] = true; key != "" && !slices.Contains(values, key) {
			c.warnAbsent(m.at, func() string {
				return fmt.Sprintf("column %q never holds %q; %s", column.name, m.text, suggest.Hint(key, "values", values))
			})
		}
	}
	truths := make([]float64, len(column.cells))
	for r, keys := range column.keys() {
		truths[r] = truthOf(keys == nil && wanted[""] || slices.ContainsFunc(keys, func(key string) bool { return wanted[key] }))
	}
	return cellValue(truths, row, 0)
}

// A textFunc gives a token's word, a string, or a cell's values. A missing text has none.
type textFunc func(*env) []string

func (c *compiler) textsEqual(left, right *node) numberFunc {
	a, b := c.texts(left, right), c.texts(right, left)
	return func(e *env) float64 {
		others := b(e)
		return truthOf(slices.ContainsFunc(a(e), func(text string) bool { return slices.Contains(others, text) }))
	}
}

// texts compiles n in the form in which it can be compared with other.
func (c *compiler) texts(n, other *node) textFunc {
	var values [][]string
	var index placeFunc
	switch n.kind() {
	case stringKind:
		values, index = [][]string{{valueKey(n.text)}}, func(*env) int { return 0 }
	case cellKind:
		var column *column
		column, index = c.cellOf(n)
		if values = column.keys(); other.kind() == wordKind {
			values = make([][]string, len(column.cells))
			for r, cell := range column.cells {
				if values[r] = c.docs.Split(cell); other.text == "word" {
					values[r] = c.docs.Normalize(cell)
				}
			}
		}
	default:
		types, typeOf := c.typesOf(n)
		for t := range types {
			values = append(values, types[t:t+1])
		}
		index = typeOf
	}
	return func(e *env) []string {
		if at := index(e); at != nowhere {
			return values[at]
		}
		return nil
	}
}

// typesOf compiles word(i) or text(i) as an index into the distinct words or forms.
func (c *compiler) typesOf(n *node) (types []string, index placeFunc) {
	x, token := c.lexicon(n.text == "text"), c.place(n.args[0], tokenSort)
	return x.types, func(e *env) int {
		if at := token(e); at != nowhere {
			return int(x.typeOf(at))
		}
		return nowhere
	}
}

// pattern compiles "matches", trying the expression once on each distinct word or on each cell.
func (c *compiler) pattern(subject, pattern *node) numberFunc {
	if pattern.op != opString {
		pattern.mismatch("a regular expression in double quotes")
	}
	expression, err := regexp.Compile(pattern.text)
	if err != nil {
		pattern.at.fail("%v", err)
	}
	var texts []string
	var index placeFunc
	switch subject.kind() {
	case wordKind:
		texts, index = c.typesOf(subject)
	case cellKind:
		column, row := c.cellOf(subject)
		texts, index = column.cells, row
	default:
		subject.mismatch("word(i), text(i) or a column")
	}
	truths := make([]float64, len(texts))
	for i, text := range texts {
		truths[i] = truthOf(expression.MatchString(text))
	}
	return cellValue(truths, index, 0)
}
