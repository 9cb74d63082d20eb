package fol_test

import (
	"encoding/json"
	"fmt"
	"math"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/regbayes/regbayes/corpus"
	"github.com/regbayes/regbayes/fol"
)

func tokenized(t testing.TB, texts ...string) *corpus.Corpus {
	docs, err := corpus.New(texts, nil, corpus.Options{Text: corpus.Text{Tokenized: true}})
	require.NoError(t, err)
	return docs
}

func groundOne(t testing.TB, formula string, docs *corpus.Corpus, domain fol.Domain) fol.Feature {
	t.Helper()
	features, err := groundText("rule r: "+formula, docs, domain)
	require.NoError(t, err)
	return features[0]
}

// encodings returns every way to write n tokens as spans of X and Y, and tokens outside any.
func encodings(scheme string, n int, previous string) (all []string) {
	if n == 0 {
		return []string{""}
	}
	extend := func(tags string, length int, kind string) {
		for _, rest := range encodings(scheme, n-length, kind) {
			all = append(all, tags+rest)
		}
	}
	extend("O ", 1, "")
	for _, kind := range []string{"X", "Y"} {
		for length := 1; length <= n; length++ {
			prefixes := "B" + strings.Repeat("I", length-1)
			switch {
			case scheme == "IOB1" && previous != kind:
				prefixes = strings.Repeat("I", length)
			case len(scheme) == 5 && length == 1:
				prefixes = scheme[4:]
			case len(scheme) == 5:
				prefixes = prefixes[:length-1] + map[string]string{"BIOES": "E", "BILOU": "L"}[scheme]
			}
			extend(strings.Join(strings.Split(prefixes, ""), "-"+kind+" ")+"-"+kind+" ", length, kind)
		}
	}
	return all
}

func TestValidTagsAllowExactlyTheEncodingsOfSpans(t *testing.T) {
	for scheme, prefixes := range map[string]string{"IOB1": "BI", "IOB2": "BI", "BIOES": "BIES", "BILOU": "BILU"} {
		domain := fol.Domain{Tags: []string{"O"}}
		for _, prefix := range prefixes {
			domain.Tags = append(domain.Tags, string(prefix)+"-X", string(prefix)+"-Y")
		}
		if scheme == "IOB1" {
			domain.Scheme = scheme // the tags tell the others
		}
		for _, lengths := range [][2]int{{1, 0}, {2, 0}, {3, 0}, {4, 0}, {1, 2}, {2, 2}} {
			f := groundOne(t, "valid_tags()", tokenized(t, strings.Repeat("a ", lengths[0]), strings.Repeat("a ", lengths[1])), domain)
			require.Equal(t, fol.Hard, f.Weight.Kind)
			require.Nil(t, f.Coupled)
			var want, got []string
			for _, first := range encodings(scheme, lengths[0], "") {
				for _, second := range encodings(scheme, lengths[1], "") {
					want = append(want, first+second)
				}
			}
			n := lengths[0] + lengths[1]
			s := &scene{names: domain.Tags, outcomes: make([]int, n), modelled: []bool{true, true, true, true}}
			s.eachAssignment(func() {
				score, text := 0.0, ""
				for _, u := range f.Unary.Sites {
					score += f.Unary.Tables[u.Table][s.outcomes[u.Site]]
				}
				for _, u := range f.Steps.Sites {
					score += f.Steps.Tables[u.Table][s.outcomes[u.Site-1]*len(s.names)+s.outcomes[u.Site]]
				}
				for _, k := range s.outcomes {
					text += s.names[k] + " "
				}
				if score == 0 {
					got = append(got, text)
				}
			})
			assert.ElementsMatch(t, want, got, "%s %v", scheme, lengths)
		}
	}
}

func TestNear(t *testing.T) {
	f := groundOne(t, `forall i, j: word(i) = "a" and word(j) = "b" -> near(i, j)`, tokenized(t, "a b"),
		fol.Domain{Tags: []string{"O", "B-X", "I-X", "B-Y"}, Probabilities: []float64{1, 0, 0, 0, 0.1, 0.5, 0.2, 0.2}})
	score := func(o, x, y float64) float64 { return -math.Sqrt((o*o + x*x + y*y) / 2) }
	require.Equal(t, []fol.Scored{{Site: 0}}, f.Unary.Sites)
	assert.InDeltaSlice(t, []float64{score(0.9, 0.7, 0.2), score(0.1, 0.3, 0.2), score(0.1, 0.3, 0.2), score(0.1, 0.7, 0.8)}, f.Unary.Tables[0], 1e-9)
}

var draws = fol.Domain{Draws: []fol.Parameter{{Name: "theta.1", Values: []float64{1, 2, 3}}, {Name: "theta[2]", Values: []float64{2, 2, 2}}}}

func TestDraws(t *testing.T) {
	for formula, want := range map[string][]float64{
		`draw."theta[1]" > draw."theta[2]"`:      {-1, -1, 0},
		`draw.theta.1 > draw.theta.2`:            {-1, -1, 0},
		`draw.theta.1 in {1, 3}`:                 {0, -1, 0},
		`draw.theta.1 = draw.theta.2`:            {-1, 0, -1},
		`draw.theta.1 < 9`:                       {0, 0, 0},
		`draw.theta.1 / -draw.theta.2 mean 4..6`: {-0.5, -1, -1.5},
	} {
		f := groundOne(t, formula, nil, draws)
		assert.EqualValues(t, 1, f.Groundings, formula)
		assert.Equal(t, [][]float64{want}, f.Unary.Tables, formula)
	}
}

func TestRegisteredPredicates(t *testing.T) {
	parsed, err := fol.Parse("t.rules", `rule r: forall i: long(i + 1) -> topic(i) = 1`)
	require.NoError(t, err)
	rules := parsed.With("long", func(docs *corpus.Corpus, args ...int) float64 {
		return float64(len(docs.Forms()[docs.Form(args[0])])-1) / 4
	})
	docs := tokenized(t, "a b ccc")
	check := func(rules *fol.Rules) {
		program, err := fol.Bind(rules, docs, fol.Domain{Topics: 2})
		require.NoError(t, err)
		features, err := program.Ground(nil)
		require.NoError(t, err)
		assert.Equal(t, fol.Scores{Tables: [][]float64{{0, -0.5}}, Sites: []fol.Scored{{Site: 1}}}, features[0].Unary)
	}
	check(rules)

	saved, err := json.Marshal(rules)
	require.NoError(t, err)
	loaded := &fol.Rules{}
	require.NoError(t, json.Unmarshal(saved, loaded))
	_, err = fol.Bind(loaded, docs, fol.Domain{Topics: 2})
	require.ErrorContains(t, err, "the predicate long is Go code, which a saved model does not hold")
	program, err := fol.Bind(loaded, docs, fol.Domain{Topics: 2, Saved: true})
	require.NoError(t, err)
	assert.Equal(t, []string{"t.rules:1:6: rule r is skipped: its predicate long is Go code"}, program.Warnings())
	check(loaded.With("long", func(_ *corpus.Corpus, args ...int) float64 { return truth(args[0] == 2) / 2 }))
}

func TestErrorsOfLabelsTagsAndDraws(t *testing.T) {
	labels, tags := fol.Domain{Labels: []string{"spam", "ham"}}, fol.Domain{Tags: []string{"O", "B-PER", "I-PER"}}
	for _, c := range []struct {
		domain        fol.Domain
		formula, want string
	}{
		{labels, `forall d: label(d) = "spma"`, `1:30: no label named "spma"; did you mean "spam"?`},
		{labels, `forall d: label(d) > 1`, `1:19: the label "spam" is no number`},
		{labels, `forall i: label(i) = "spam"`, `1:25: expected a document, found a token`},
		{labels, `forall i: topic(i) = 1`, `1:19: this model does not infer that; its rules speak of label(d)`},
		{labels, `forall d: agrees(d, after(d, "a"))`, `1:19: agrees(d, span) needs a network`},
		{labels, `valid_tags()`, `1:9: valid_tags() needs a sequence of tags that mark spans`},
		{tags, `forall i: tag(i) = "B-PRE"`, `1:28: no tag named "B-PRE"; did you mean "B-PER"?`},
		{tags, `forall i: kind(i) = "B-PER"`, `1:29: no kind named "B-PER"`},
		{tags, `forall i: tag(i + 0.5) = "O"`, `1:27: expected a whole number of tokens`},
		{tags, `forall i, j: near(i, j)`, `1:22: near needs the model's own probabilities`},
		{tags, `forall d: label(d) = "O"`, `its rules speak of tag(i) or kind(i)`},
		{fol.Domain{Tags: []string{"NOUN", "VERB"}}, `valid_tags()`, `needs a sequence of tags that mark spans`},
		{draws, `draw.theta.3 > 0`, `the draws have no parameter "theta.3"`},
		{draws, `1 / (draw.theta.1 - 1) mean 0`, `is not a finite number in some draws`},
		{draws, `forall d: draw.theta.1 > 0`, `draws have no documents or tokens`},
	} {
		docs := tokenized(t, "a b")
		if c.domain.Draws != nil {
			docs = nil
		}
		_, err := groundText("rule r: "+c.formula, docs, c.domain)
		assert.ErrorContains(t, err, c.want, c.formula)
	}
}

func TestASampleStandsForTooManyGroundings(t *testing.T) {
	const n = 3000
	ages, q := make([]string, n), make([][]float64, n)
	for d := range n {
		ages[d], q[d] = fmt.Sprint(d), []float64{float64(d) / n, 1 - float64(d)/n}
	}
	docs, err := corpus.FromRows(corpus.Rows{Len: n, Columns: []string{"age"}, Cells: [][]string{ages}}, corpus.Options{})
	require.NoError(t, err)
	var groundings, agreement float64
	for d := range n {
		for e := range d - 1000 {
			groundings, agreement = groundings+1, agreement+q[d][0]*q[e][0]+q[d][1]*q[e][1]
		}
	}

	const rule = `rule r: forall d, e: d.age > e.age + 1000 or e.age > d.age + 1000 -> label(d) = label(e)`
	domain := fol.Domain{Labels: []string{"a", "b"}}
	program, err := bind(rule, docs, domain)
	require.NoError(t, err)
	features, err := program.Ground(nil)
	require.NoError(t, err)
	f := features[0]
	score, _ := evaluate(f, q)
	assert.True(t, f.Sampled)
	assert.InEpsilon(t, groundings, f.Groundings, 0.01)
	assert.InDelta(t, agreement/groundings, (f.Base+score)/float64(f.Groundings), 0.005)
	assert.Contains(t, program.Warnings()[0], "too many to list, so a seeded sample stands for them")

	_, err = groundText(rule+" hard", docs, domain)
	assert.ErrorContains(t, err, "so it cannot be hard")
}

func TestLikeGroupsShareOneTableHoweverManyTheyAre(t *testing.T) {
	const n, size = 5000, 10
	groups, q := make([]string, n), make([][]float64, n)
	for d := range n {
		groups[d], q[d] = fmt.Sprint(d%(n/size)), []float64{0.1, 0.9}
	}
	docs, err := corpus.FromRows(corpus.Rows{Len: n, Columns: []string{"group"}, Cells: [][]string{groups}}, corpus.Options{})
	require.NoError(t, err)
	features, err := groundText(`rule r: forall d: exists e: d.group = e.group and label(e) = "a"`, docs, fol.Domain{Labels: []string{"a", "b"}})
	require.NoError(t, err)
	score, _ := evaluate(features[0], q)
	assert.InDelta(t, 1-math.Pow(0.9, size-1), (features[0].Base+score)/n, 1e-9, "e is never d")
}

// Each of these takes minutes or gigabytes if its work is quadratic.
func TestOneLongDocument(t *testing.T) {
	docs := tokenized(t, strings.Repeat("a b c . ", 5000))
	for formula, want := range map[string]int64{
		`forall i: (exists j in doc(i): j > i and text(j) matches "^[.]") -> topic(i) = 1`:          19999,
		`forall i: (exists j in doc(i): j < i and word(j) = word(i)) -> topic(i) = 1`:               19996,
		`forall d, s in d, i in s: topic(i) = 1 -> exists j in d: topic(j) = 2`:                     20000,
		`forall i: topic(i) = 1 -> exists j: topic(j) = 2`:                                          20000,
		`forall i: (exists j: position(j) = position(i) + 1 and word(j) = word(i)) or topic(i) = 1`: 20000,
		`forall i, j: j = i + 1 -> topic(i) = topic(j)`:                                             15000,
		`forall d, i in d, j in d: word(i) = word(j) -> topic(i) = topic(j)`:                        4 * 5000 * 4999 / 2,
	} {
		f := groundOne(t, formula, docs, fol.Domain{Topics: 3})
		assert.Equal(t, want, f.Groundings, formula)
		assert.False(t, f.Sampled, formula)
	}
	for formula, want := range map[string]string{
		`forall i: (exists j in doc(i): position(j) > position(i) + 9) -> topic(i) = 1`: `1:27: j would try more than`,
		`forall i: topic(i) = 1 -> exists j: word(j) != word(i) and topic(j) = 2`:       `links too many unknowns in each grounding`,
		`forall i, j: position(i) + position(j) = 9 -> topic(i) = topic(j)`:             `holds too few groundings`,
		`forall i, j, k, i2, j2: topic(i) = topic(j2)`:                                  `has more than 1e+18 groundings`,
	} {
		_, err := groundText("rule r: "+formula, docs, fol.Domain{Topics: 3})
		assert.ErrorContains(t, err, want, formula)
	}
}

func TestValidTagsKnowOtherSpellings(t *testing.T) {
	docs := tokenized(t, "a a a")
	for usual, others := range map[string][]string{
		"O B-X I-X":         {"O B I", "o b-x i-x", "O B_X I_X"},
		"O B-X I-X E-X S-X": {"O B I E S", "O B I L U"},
	} {
		want := groundOne(t, "valid_tags()", docs, fol.Domain{Tags: strings.Fields(usual)})
		for _, tags := range others {
			got := groundOne(t, "valid_tags()", docs, fol.Domain{Tags: strings.Fields(tags)})
			require.Equal(t, []fol.Scores{want.Unary, want.Steps}, []fol.Scores{got.Unary, got.Steps}, tags)
		}
	}
}
