package check

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/regbayes/regbayes/corpus"
	"github.com/regbayes/regbayes/fol"
	"github.com/regbayes/regbayes/models/lda"
	"github.com/regbayes/regbayes/models/project"
)

func checked(t *testing.T, text string, data Data, cfg Config) *Report {
	t.Helper()
	rules, err := fol.Parse("t.rules", text)
	require.NoError(t, err)
	r, err := Rules(t.Context(), rules, data, cfg)
	require.NoError(t, err, text)
	return r
}

// rowsOf reads a table whose cells are parted by |.
func rowsOf(lines ...string) *project.Input {
	in := &project.Input{Rows: corpus.Rows{Len: len(lines) - 1, Columns: strings.Split(lines[0], "|")}}
	in.Cells = make([][]string, len(in.Columns))
	for _, line := range lines[1:] {
		for c, cell := range strings.Split(line, "|") {
			in.Cells[c] = append(in.Cells[c], cell)
		}
	}
	return in
}

func posts(t *testing.T) *corpus.Corpus {
	t.Helper()
	docs, err := corpus.New(
		[]string{"the apple and the disk", "a pear, a disk and an apple", "the disk is the drive", "an apple drive", "apple pie"},
		map[string][]string{"label": {"comp.mac", "Fruit", "comp.pc", "comp.mac", ""}}, corpus.Options{})
	require.NoError(t, err)
	return docs
}

func conflictsOf(r *Report) (found []string) {
	for _, c := range r.Conflicts {
		found = append(found, strings.Join(c.Rules, " ")+map[bool]string{true: " hard"}[c.Hard])
	}
	return found
}

func TestConflictsOnWordsNeedNoData(t *testing.T) {
	for text, want := range map[string][]string{
		`rule a: seed(1, {"apple", "pear"})  rule b: seed(2, "APPLE") share 0.9`:                             {"a b"},
		`rule a: seed(1, "apple") hard  rule b: seed(2, "app*") hard`:                                        {"a b hard"},
		`rule a: seed(1, "apple") hard  rule b: seed(2, "apple")`:                                            {"a b"},
		`rule a: seed({1, 2}, "apple")  rule b: seed({2, 3}, "apple")`:                                       nil,
		`rule a: seed(1, "apple")  rule b: seed(2, "apple") weight 0`:                                        nil,
		`rule a: seed({1, 2}, "pie") hard rule b: seed({2, 3}, "pie") hard rule c: seed({1, 3}, "pie") hard`: {"a b c hard"},
		`rule a: seed(1, "apple") share 0.5  rule b: seed(2, "apple") share 0.5`:                             nil,
		`rule a: seed(1, "apple") share 0.5 hard  rule b: seed(2, "apple") share >= 0.6 hard`:                {"a b hard"},
		`rule a: must_link({"disk", "drive"}) hard  rule b: cannot_link("drive", "disk") hard`:               {"a b hard"},
		`rule a: must_link({"disk", "drive"})  rule b: cannot_link("drive", "pear")`:                         nil,
		`rule a: must_link({"disk", "drive"})  rule b: seed(1, "disk")  rule c: seed(2, "drive")`:            {"a b c"},
		`rule a: seed(1, {"disk", "drive"})  rule b: cannot_link("drive", "disk")`:                           {"a b"},
		`rule a: seed({1, 2}, {"disk", "drive"})  rule b: cannot_link("drive", "disk")`:                      nil,
	} {
		assert.Equal(t, want, conflictsOf(checked(t, text, Data{Docs: posts(t)}, Config{})), text)
		assert.Equal(t, want, conflictsOf(checked(t, text, Data{}, Config{})), "without data: %s", text)
	}
}

func TestConflictsThatDependOnTheDataAreNotGuessed(t *testing.T) {
	const text = `
		rule spam: forall d: has(d, "win") -> label(d) = "spam" hard
		rule ham:  forall d: has(d, "agenda") -> label(d) = "ham"
		rule rare: forall d: label(d) = "spam" share <= 0.1 hard`
	assert.Empty(t, checked(t, text, Data{}, Config{}).Conflicts)
	r := checked(t, text, Data{Table: rowsOf("text|label", "win|spam", "agenda to win|ham", "hello|ham")}, Config{})
	assert.Equal(t, []string{"spam ham", "spam rare hard"}, conflictsOf(r))
	assert.Equal(t, &Match{"row 2", "[agenda] to [win]", "ham"}, r.Conflicts[0].Example)
	assert.ErrorContains(t, r.Err(), "spam asks for 100%, rare asks for at most 10%")
}

func TestABroadShareLeavesRoomForSeeds(t *testing.T) {
	const seed = `rule seed: seed(1, "disk")  rule posted: docseed(2, "label", "comp.mac") `
	for knobs, want := range map[string][]string{"share >= 0.6": nil, "share >= 0.9": {"seed posted"}, "": {"seed posted"}} {
		assert.Equal(t, want, conflictsOf(checked(t, seed+knobs, Data{Docs: posts(t)}, Config{})), knobs)
	}
}

// A plainRule is a hard rule on three rows, in the language and in Go.
type plainRule struct {
	formula string
	linked  bool
	holds   func(labels [3]int) bool
}

func randomRule(random *rand.Rand) plainRule {
	a, k, equal := random.IntN(3), random.IntN(3), random.IntN(2) == 0
	b, op := (a+1)%3, map[bool]string{true: "=", false: "!="}[equal]
	if random.IntN(3) == 0 {
		return plainRule{fmt.Sprintf("forall d, e: d.n = %d and e.n = %d -> label(d) %s label(e)", a, b, op), true,
			func(labels [3]int) bool { return (labels[a] == labels[b]) == equal }}
	}
	return plainRule{fmt.Sprintf("forall d: d.n = %d -> label(d) %s %d", a, op, k), false, func(labels [3]int) bool { return (labels[a] == k) == equal }}
}

func satisfiable(rules []plainRule) bool {
	for n := range 27 {
		if !slices.ContainsFunc(rules, func(r plainRule) bool { return !r.holds([3]int{n % 3, n / 3 % 3, n / 9}) }) {
			return true
		}
	}
	return false
}

func TestHardConflictsAgreeWithEnumeration(t *testing.T) {
	random, conflicts := rand.New(rand.NewPCG(1, 1)), 0
	for range 400 {
		var rules []plainRule
		var text strings.Builder
		links := 0
		for l := range 5 {
			rules = append(rules, randomRule(random))
			fmt.Fprintf(&text, "rule r%d: %s hard\n", l, rules[l].formula)
			if rules[l].linked {
				links++
			}
		}
		r := checked(t, text.String(), Data{Table: rowsOf("n", "0", "1", "2")}, Config{Classes: []string{"0", "1", "2"}})
		for _, c := range r.Conflicts {
			var blamed []plainRule
			for _, name := range c.Rules {
				blamed = append(blamed, rules[name[1]-'0'])
			}
			require.False(t, satisfiable(blamed), "%s\n%s", c.Message, text.String())
			for i := range blamed {
				require.True(t, satisfiable(slices.Delete(slices.Clone(blamed), i, i+1)), "one rule too many: %s\n%s", c.Message, text.String())
			}
			conflicts++
		}
		if links <= 1 { // a chain through three rows is beyond the search
			require.Equal(t, satisfiable(rules), r.Err() == nil, text.String())
		}
	}
	assert.Greater(t, conflicts, 100)
}

func TestRightCountsOnlyLabelledGroundings(t *testing.T) {
	table := rowsOf("text|thread|label", "win|1|spam", "win big|1|ham", "win now|1|spam", "win|1|", "hello|2|ham", "hi|2|ham")
	r := checked(t, `
		rule win:     forall d: has(d, "win") -> label(d) = "spam"
		rule threads: forall d, e: d.thread = e.thread -> label(d) = label(e)`, Data{Table: table}, Config{})
	assert.Equal(t, []string{"ham", "spam"}, r.Outcomes)
	for l, want := range []struct {
		groundings, labelled int64
		right                float64
	}{{4, 3, 2.0 / 3}, {7, 4, 2.0 / 4}} {
		assert.Equal(t, want.groundings, r.Rules[l].Groundings)
		assert.Equal(t, want.labelled, r.Rules[l].Labelled)
		assert.InDelta(t, want.right, *r.Rules[l].Right, 1e-12)
	}
}

func TestRightOnTags(t *testing.T) {
	table := rowsOf("s|text|label", "1|New|B-LOC", "1|York|I-LOC", "2|in|O", "2|York|I-LOC", "2|Minster|I-LOC", "3|Leeds|B-LOC")
	table.Sequence = "s"
	r := checked(t, `rule scheme: valid_tags()`, Data{Table: table}, Config{})
	assert.InDelta(t, 5.0/6, *r.Rules[0].Right, 1e-12)
}

func TestTopicsAreJudgedByTheLabelsTheyAreNamedAfter(t *testing.T) {
	r := checked(t, `
		topics mac, comp, fruit
		rule apple: seed(mac, "apple")
		rule disk:  forall i: word(i) = "disk" -> topic(i) != fruit
		rule vague: seed(comp, "drive")`, Data{Docs: posts(t)}, Config{})
	assert.Equal(t, map[string]string{"mac": "comp.mac", "fruit": "Fruit"}, r.TopicLabels)
	assert.InDelta(t, 2.0/3, *r.Rules[0].Right, 1e-12)
	assert.InDelta(t, 2.0/3, *r.Rules[1].Right, 1e-12)
	assert.Nil(t, r.Rules[2].Right, "two labels hold comp")
}

func TestGroundingsAreThoseOfAFit(t *testing.T) {
	const text = `rule listed: seed(1, {"the", "pie"})  rule wild: seed(2, {"p*", "an*", "d*"})  rule all: forall i: topic(i) = 3 share 0.1`
	rules, err := fol.Parse("t.rules", text)
	require.NoError(t, err)
	cfg := lda.Config{Topics: 3, MinDocs: 2, StopWords: []string{"drive"}, Sweeps: 2}
	model, err := lda.Fit(t.Context(), posts(t), rules, cfg)
	require.NoError(t, err)
	for l, rule := range checked(t, text, Data{Docs: posts(t)}, Config{Topics: cfg}).Rules {
		assert.Equal(t, model.Rules()[l].Groundings, rule.Groundings, rule.Name)
	}
}

func TestMatchesAreSpreadOverTheData(t *testing.T) {
	docs, err := corpus.New(slices.Repeat([]string{"a b c d e f g traffic light h i j k l m n o"}, 30), nil, corpus.Options{})
	require.NoError(t, err)
	rule := checked(t, `rule r: seed(1, {"traffic light", "trafic"})`, Data{Docs: docs}, Config{}).Rules[0]
	const context = "... b c d e f g [traffic light] h i j k l ..."
	assert.Equal(t, []Match{{"document 6", context, ""}, {"document 16", context, ""}, {"document 26", context, ""}}, rule.Examples)
	assert.Equal(t, 30, rule.Documents)
	assert.Equal(t, []fol.Absent{{Word: "trafic", Nearest: []string{"traffic"}}}, rule.Absent)
}
