package fol

import (
	"errors"
	"math"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// bracketed shows a tree's grouping.
func bracketed(n *node) string {
	parts := []string{n.op}
	switch {
	case len(n.args) == 0 && n.op != opCall:
		return n.text
	case n.op == opCall:
		parts[0] = n.text
	case n.op == opColumn || n.isQuantifier():
		parts[0] += n.text
	}
	for _, arg := range n.args {
		parts = append(parts, bracketed(arg))
	}
	return "(" + strings.Join(parts, " ") + ")"
}

func parseRule(t *testing.T, text string) statement {
	t.Helper()
	rules, err := Parse("t.rules", "rule r: "+text)
	require.NoError(t, err)
	return rules.parts[0].rules[0]
}

func TestGrouping(t *testing.T) {
	for text, want := range map[string]string{
		"a or b and not c -> x -> y <-> z":        "(<-> (-> (or a (and b (not c))) (-> x y)) z)",
		"a - b - c * -x / 2e-1 >= .5":             "(>= (- (- a b) (/ (* c (negate x)) 2e-1)) .5)",
		"forall d, i in d: a -> exists j: b":      "(foralld (foralli (-> a (existsj b)) d))",
		"a and forall i: b or c":                  "(and a (foralli (or b c)))",
		`draw."theta[1]" > d.in.rule`:             "(> (.theta[1] draw) (.rule (.in d)))",
		`f() = g({1, "a\"b",}, (x))`:              `(= (f) (g (set 1 a"b) x))`,
		`text(i) matches "^\p{Lu}\d" # comment`:   `(matches (text i) ^\p{Lu}\d)`,
		"∀ i: ¬ a ∧ b ∨ c ≠ “x” → i ∈ s ↔ é == 1": "(foralli (<-> (-> (or (and (not a) b) (!= c x)) (in i s)) (= é 1)))",
	} {
		assert.Equal(t, want, bracketed(parseRule(t, text).formula), text)
	}
}

func TestClauses(t *testing.T) {
	inf := math.Inf(1)
	for text, want := range map[string]Rule{
		"":                             {},
		"share 0.9 weight 2":           {Target: Target{PointTarget, 0.9, 0.9, false}, Weight: Weight{FixedWeight, 2}},
		"hard share 0.05..0.10":        {Target: Target{RangeTarget, 0.05, 0.1, false}, Weight: Weight{Kind: Hard}},
		"share 0.5 +- 0.25":            {Target: Target{RangeTarget, 0.25, 0.75, false}},
		"share >= 0.5":                 {Target: Target{RangeTarget, 0.5, inf, false}},
		"mean <= -1e2":                 {Target: Target{RangeTarget, -inf, -100, true}},
		"mean -6..-4":                  {Target: Target{RangeTarget, -6, -4, true}},
		"share learned weight learned": {Target: Target{LearnedTarget, -inf, inf, false}, Weight: Weight{Kind: LearnedWeight}},
	} {
		got := parseRule(t, "x "+text)
		assert.Equal(t, want.Target, got.Target, text)
		assert.Equal(t, want.Weight, got.Weight, text)
	}
}

func TestErrorShowsThePlace(t *testing.T) {
	_, _, err := run(t, "topics graphics\r\n\r\nrule é:\tseed(grahpics, {\"jpeg\"})\r\n")
	assert.EqualError(t, err, `t.rules:3:14: no topic named "grahpics"; did you mean "graphics"?
  rule é: seed(grahpics, {"jpeg"})
               ^^^^^^^^`)
}

func TestErrors(t *testing.T) {
	const doubling = "let a(x) = x and x let b(x) = a(a(a(a(x)))) let c(x) = b(b(b(b(x)))) "
	for text, want := range map[string]string{
		`seed(1, "a")`:                          `1:1: expected a declaration`,
		`rule my-rule: x`:                       `1:8: expected ":" after the rule's name`,
		`rule r: seed(1, {"a" "b"})`:            `1:22: expected "," or "}", found "b"`,
		"rule r: seed(1, {\"a\"}\nrule s: x":    `1:21: expected "," or ")", but the declaration ends here`,
		`rule r: seed(1, {"a})`:                 `1:18: this string is not closed`,
		`rule r: seed(1, {'a'})`:                `1:18: unexpected '; strings take double quotes`,
		`rule r: seed(1, {})`:                   `1:18: expected at least one member`,
		`rule r: x share 90`:                    `1:17: a share lies between 0 and 1`,
		`rule r: x share 0,9`:                   `1:18: unexpected comma`,
		`rule r: x share 0.4..0.2`:              `1:11: this range is empty; write 0.2..0.4`,
		`rule r: x weight 1 hard`:               `1:20: rule r already has a weight`,
		`rule r: x weight -1`:                   `1:18: expected a weight of 0 or more`,
		`rule r: 1 < x < 2`:                     `1:15: "<" cannot follow "<"`,
		`topics a b`:                            `1:10: expected "topics a, b, c"`,
		`topics a, b, c, x`:                     `1:17: no topic is left for "x": there are 3; ask for at least 4`,
		`topics a, A`:                           `1:11: "A" is already defined`,
		`rule r: seed(4, "ray")`:                `1:14: there is no topic 4 among 3`,
		`rule r: seed(0, "ray")`:                `1:14: there is no topic 0; topics are numbered 1 to 3`,
		`rule r: seed(mac, "ray")`:              `1:14: no topic named "mac"; declare it`,
		`rule r: sead(1, "ray")`:                `1:9: nothing named "sead" is defined; did you mean "seed"?`,
		`rule r: seed(1, "a", "b")`:             `1:9: wrong number of arguments; write seed(t, words)`,
		`rule r: seed(1, {ray})`:                `1:18: nothing named "ray" is defined; put a word in double quotes`,
		`rule r: docseed(1, "grop", "mac")`:     `1:20: the data has no column "grop"; did you mean "group"?`,
		`rule r: topic(i) = 1`:                  `1:15: the variable i is not bound`,
		`rule r: forall x: topic(x) = 1`:        `1:16: the variable "x" has no sort`,
		`rule r: forall d: topic(d) = 1`:        `1:25: expected a token, found a document`,
		`rule r: forall d: has(d, "ray")`:       `1:6: rule r says nothing about what the model infers`,
		`rule r: forall d: label(d) = "a"`:      `1:19: this model does not infer that`,
		`rule r: draw.tau < 5`:                  `1:9: this model does not infer that`,
		`rule r: seed(1, "a") rule r: x`:        `1:27: there is already a rule named "r"`,
		`let f(x) = f(x) rule r: f(1)`:          `1:12: "f" is defined in terms of itself`,
		`let seed(x) = x`:                       `1:5: "seed" is already defined`,
		`rule r: seed(1, file("absent.txt"))`:   `1:17: absent.txt: `,
		doubling + `rule r: c(c(1))`:            `with its definitions expanded, this formula has more than`,
		"rule r: " + strings.Repeat("(", 1e5):   `nests more than 1000 deep`,
		"rule r: 1" + strings.Repeat("+1", 1e5): `nests more than 1000 deep`,

		`rule r: forall i: i.group > 1 -> topic(i) = 1`:         `1:19: column "group" is used as a number, but document 1 has "Graphics"`,
		`rule r: forall i: i.stars -> topic(i) = 1`:             `1:19: column "stars" is used as a truth value, but document 1 has 5`,
		`rule r: forall i: topic(i) = i.stars`:                  `1:30: column "stars", at document 1: there is no topic 5`,
		`rule r: forall i: text(i) matches "(" -> topic(i) = 1`: `1:35: error parsing regexp`,
	} {
		_, _, err := run(t, text)
		fault, ok := errors.AsType[*Error](err)
		if assert.True(t, ok, "%.60s gave %v", text, err) {
			assert.Contains(t, fault.headline(), want)
		}
	}
}

func TestEveryFaultyDeclarationIsReported(t *testing.T) {
	_, err := Parse("t.rules", "rule a: (\nrule b: x\nrule c x\nlet d = ?")
	require.Error(t, err)
	assert.Equal(t, 3, strings.Count(err.Error(), "t.rules:"))

	_, _, err = run(t, `rule a: seed(9, "ray") rule b: seed(1, "ray") rule c: nothing()`)
	require.Error(t, err)
	assert.Equal(t, 2, strings.Count(err.Error(), "t.rules:"))
}
