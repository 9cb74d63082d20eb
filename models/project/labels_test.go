package project_test

import (
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/regbayes/regbayes/corpus"
	"github.com/regbayes/regbayes/models/project"
)

// The model puts the first two rows in its one class, and the last outside it.
func TestLabelsOfABinaryModel(t *testing.T) {
	for _, c := range []struct {
		column, labels string
		accuracy       float64
	}{
		{"p_spam", "spam spam ham", 1},
		{"p_spam", "1 1 0", 1},
		{"p_spam", "1.0 NA 0.0", 1},
		{"p_spam", "True True False", 1},
		{"p_spam", "ham ham ham", 1.0 / 3},
		{"p_1", "TRUE TRUE FALSE", 1},
		{"p_0", "False False True", 1},
		{"p_2", "1 1 0", 1.0 / 3},
		{"p_maybe", "maybe maybe yes", 1},
		{"p_positive", "pos pos neg", math.NaN()},
	} {
		rows := corpus.Rows{Len: 3, Columns: []string{c.column, "label"}, Cells: [][]string{{"0.9", "0.8", "0.1"}, strings.Fields(c.labels)}}
		in, err := project.InputOf(rows, nil, project.Config{})
		require.NoError(t, err)
		r, err := project.Apply(t.Context(), in, parse(t, ""), project.Config{})
		require.NoError(t, err)
		require.InDelta(t, c.accuracy, r.Before.Accuracy, 1e-12, c)
	}
}

func TestLearningKeepsDocumentsApart(t *testing.T) {
	in := project.Input{Classes: []string{"a", "b"}, P: slices.Repeat([]float64{0.5}, 10), Rows: corpus.Rows{
		Columns:  []string{"doc", "sentence", "label"},
		Cells:    [][]string{{"x", "", "y", "", ""}, {"1", "2", "3", "4", "5"}, {"a", "a", "", "b", "b"}},
		Sequence: "sentence", Document: "doc",
	}}
	r, err := project.Apply(t.Context(), in, parse(t, `rule same: forall d, i in d, j in d: tag(i) = tag(j) share learned`), project.Config{})
	require.NoError(t, err)
	require.InDelta(t, 1, r.Rules[0].High, 1e-12)
}

func TestWordsNeedATextColumn(t *testing.T) {
	in := project.Input{Classes: []string{"a", "b"}, P: []float64{0.5, 0.5}, Rows: corpus.Rows{Columns: []string{"body"}, Cells: [][]string{{"a refund"}}}}
	_, err := project.Apply(t.Context(), in, parse(t, `rule r: forall d: has(d, "refund") -> label(d) = "a" hard`), project.Config{})
	require.ErrorContains(t, err, "--text-column")
}

func TestEveryKindOfRuleSeesTheText(t *testing.T) {
	in := project.Input{Classes: []string{"a", "b"}, P: []float64{0.4, 0.6}, Rows: corpus.Rows{Columns: []string{"text"}, Cells: [][]string{{"a refund"}}}}
	long := func(docs *corpus.Corpus, _ ...int) float64 { return float64(len(docs.Tokens())) / 2 }
	for _, guard := range []string{`has(d, "refund")`, `(exists i in d: i.text != "")`, `d.text matches "refund"`, `long(d)`} {
		r, err := project.Apply(t.Context(), in, parse(t, `rule r: forall d: `+guard+` -> label(d) = "a" hard`).With("long", long), project.Config{})
		require.NoError(t, err, guard)
		require.Equal(t, []float64{1, 0}, r.Q, guard)
	}
}
