package fol

import (
	"fmt"
	"math"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/regbayes/regbayes/corpus"
)

func expandedOf(t *testing.T, text string) *node {
	t.Helper()
	rules, err := Parse("t.rules", text)
	require.NoError(t, err, text)
	x := newExpander(rules, Domain{Tags: []string{"B-X", "E-X"}})
	var faults faults
	declared := rules.declarations(x, &faults)
	require.Empty(t, faults)
	return x.formula(declared.rules[0].formula)
}

// prefixForm writes a tree with every bracket, and each variable as the depth at which it is bound.
func prefixForm(n *node, depths map[*variable]int, depth int) string {
	label := n.op + ":" + n.text
	if n.isQuantifier() {
		depths[n.variable] = depth
	}
	if n.variable != nil {
		label = fmt.Sprint(n.op, n.variable.sort, depths[n.variable])
	}
	args := n.args
	if n.op == opSet {
		args = n.members()
	}
	for _, arg := range args {
		label += " (" + prefixForm(arg, depths, depth+1) + ")"
	}
	return label
}

func randomExpression(random *rand.Rand, depth int) string {
	pick := func(choices ...string) string { return choices[random.IntN(len(choices))] }
	if depth == 0 {
		return pick("1.5", ".5", "2e3", `"a \"b\""`, `“ends in \”`, `"\p{Lu}"`, "j", "last", "i", "draw.theta.1", `d."two words"`, "d.in", "valid_tags()")
	}
	forms := []string{"not (A)", "-(A)", "(A).x", "{A, {B}}", "avg(A, B)", "twice(A)", "some(A)", `column(A, "g")`, "seed(A, B)",
		fmt.Sprintf("forall k%d in (A): B", depth), fmt.Sprintf("exists s%d: A", depth)}
	for op := range strings.FieldsSeq("<-> -> or and = != < in matches + - * /") {
		forms = append(forms, "(A) "+op+" (B)")
	}
	return strings.NewReplacer("A", randomExpression(random, depth-1), "B", randomExpression(random, random.IntN(depth))).Replace(pick(forms...))
}

func TestFormulasParseBackToTheSameTree(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	for range 500 {
		text := "let twice(x) = x and x  let some(x) = exists j: exists i: x or j < i  rule r: forall d, i: " +
			randomExpression(random, 4)
		tree := expandedOf(t, text)
		printed := tree.format(math.MaxInt)
		require.Equal(t, prefixForm(tree, map[*variable]int{}, 0), prefixForm(expandedOf(t, "rule r: "+printed), map[*variable]int{}, 0), "%s\n%s", text, printed)
	}
}

func TestFormulasReadAsPeopleWriteThem(t *testing.T) {
	for text, want := range map[string]string{
		`rule r: docseed(1, "the group", "mac")`:                        `forall d, i in d: d."the group" = "mac" -> topic(i) = 1`,
		`rule r: seed(last, {"a", "b", "c", "d", "e"})`:                 `forall i: word(i) in {"a", "b", ... 3 more} -> topic(i) = last`,
		`rule r: ∀ i: ((topic(i) == 1) ∧ (¬ (position(i) > (1 + 2))))`:  `forall i: topic(i) = 1 and not position(i) > 1 + 2`,
		`let any(t) = exists i: topic(i) = t  rule r: forall i: any(2)`: `forall i: exists i2: topic(i2) = 2`,
	} {
		assert.Equal(t, want, expandedOf(t, text).format(2))
	}
}

func TestMethodsAreKnownWithAndWithoutGrounding(t *testing.T) {
	for formula, want := range map[string]Method{
		`forall i: word(i) = "apple" -> tag(i) = "O"`:                        OneUnknown,
		`forall i: word(i) = "the" -> tag(i + 1) = "O" or kind(i + 1) = "X"`: OneUnknown,
		`forall i, j: word(i) = word(j) -> tag(i) = tag(j)`:                  PerKeySums,
		`valid_tags()`:                                                   NeighbouringTags,
		`forall s: exists i in s: tag(i) = "O"`:                          RunningProduct,
		`forall i: tag(i) = tag(i + 2)`:                                  ListedGroundings,
		`forall i, j: position(i) > position(j) + 3 -> tag(i) != tag(j)`: ListedGroundings,
	} {
		rules, err := Parse("t.rules", "rule r: "+formula)
		require.NoError(t, err)
		program, features, err := ground(rules, testCorpus(t, corpus.Options{}), Domain{Tags: []string{"O", "B-X", "I-X"}})
		require.NoError(t, err)
		assert.Equal(t, want, program.Describe(nil)[0].Method, formula)
		assert.Equal(t, want, program.Describe(features)[0].Method, formula)
	}
}

func TestOutlineFollowsDefinitionsAndTheMajority(t *testing.T) {
	rules, err := Parse("t.rules", `
		let means(words, class) = forall d: has(d, words) and d.age > 3 -> label(d) = class
		rule stray: seed(1, "x")
		rule a: means({"b", "a"}, "spam")
		rule b: means("a", "ham")
		rule broken: nothing(1)`)
	require.NoError(t, err)
	assert.Equal(t, Outline{Unknown: UnknownLabels, Outcomes: []string{"1", "ham", "spam"}, Columns: []string{"age"}, Words: []string{"a", "b", "x"}, Tokens: true}, rules.Outline())
}

func TestSyntaxErrorsLeaveTheOtherRulesWithoutEchoes(t *testing.T) {
	rules, err := Parse("t.rules", `
		topics a b
		let broken = {"x",
		let wider = {broken, "y"}
		rule echo: seed(a, wider)
		rule lost: seed(b, "x")
		rule kept: seed(c, "x")`)
	require.Error(t, err)
	_, err = Bind(rules, testCorpus(t, corpus.Options{}), Domain{Topics: 3})
	require.ErrorContains(t, err, `no topic named "c"`)
	assert.Len(t, rules.Declared(), 1)
}
