package lda

import (
	"bytes"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/regbayes/regbayes/corpus"
	"github.com/regbayes/regbayes/posterior"
)

func predict(t *testing.T, m *Model, docs *corpus.Corpus) *Prediction {
	t.Helper()
	p, err := m.Predict(t.Context(), docs, Options{})
	require.NoError(t, err)
	return p
}

func TestPredictionRecoversProportionsAndIgnoresNeighbours(t *testing.T) {
	train, _ := standard.draw(t, 1)
	test, thetas := standard.draw(t, 2)
	m := fit(t, train, "", Config{Topics: 5})
	p := predict(t, m, test)
	k, _ := standard.nearest(m, 0)
	miss := 0.0
	for d, theta := range thetas {
		miss += math.Abs(float64(p.Row(d)[k])-theta[0]) / float64(len(thetas))
	}
	assert.Less(t, miss, 0.04)

	alone, err := corpus.New([]string{"unseen", "unseen " + test.Document(700)}, nil, m.ReadOptions())
	require.NoError(t, err)
	q := predict(t, m, alone)
	assert.Equal(t, p.Row(700), q.Row(1))
	assert.Equal(t, []string{"1 of 2 documents have no word in the vocabulary, the first at document 1; their rows have no topic"}, q.Warnings)

	untokenized, err := corpus.New([]string{"a0"}, nil, corpus.Options{})
	require.NoError(t, err)
	_, err = m.Predict(t.Context(), untokenized, Options{})
	assert.ErrorContains(t, err, "Model.ReadOptions")
}

func TestRulesApplyToNewDocuments(t *testing.T) {
	train, _ := standard.draw(t, 1)
	test, _ := standard.draw(t, 2)
	m := fit(t, train, `topics first  rule r: seed(first, "a0")`, Config{Topics: 5})
	p, err := m.Predict(t.Context(), test, Options{Rules: parse(t, `rule all: forall i: topic(i) = first share 0.4`)})
	require.NoError(t, err)
	assert.InDelta(t, 0.2, p.Rules[0].Before, 0.03)
	assert.InDelta(t, 0.4, p.Rules[0].After, 0.001)
	mean := 0.0
	for d := range p.Len() {
		mean += float64(p.Row(d)[0]) / float64(p.Len())
	}
	assert.InDelta(t, 0.4, mean, 0.01)

	e, err := m.Evaluate(t.Context(), test, Options{})
	require.NoError(t, err)
	assert.Equal(t, posterior.Met, e.Rules[0].Status)
}

func TestScoresByHand(t *testing.T) {
	train, err := corpus.New([]string{"x x y", "x z"}, nil, tokenized)
	require.NoError(t, err)
	test, err := corpus.New([]string{"x unseen y x z", "x", "x", "y"}, nil, tokenized)
	require.NoError(t, err)
	e, err := fit(t, train, "", Config{Topics: 1, Beta: 1}).Evaluate(t.Context(), test, Options{})
	require.NoError(t, err)

	assert.InDelta(t, 4, e.Perplexity, 1e-5, "y and z are scored, each at (1+1)/(5+3)")
	npmi := func(a, b, both float64) float64 { return math.Log(both/(a*b)) / -math.Log(both) }
	assert.InDelta(t, (npmi(.75, .5, .25)+npmi(.75, .25, .25)+npmi(.5, .25, .25))/3, e.NPMI, 1e-12)
	assert.True(t, math.IsNaN(e.Accuracy))
}

func TestAccuracyUsesTopicsNamedAfterLabels(t *testing.T) {
	train, _ := standard.draw(t, 1)
	m := fit(t, train, `topics one, two  rule x: seed(one, "a0")  rule y: seed(two, "b0")`, Config{Topics: 5})
	test, err := corpus.New([]string{"a1 c1 c2 c3", "b1 b2", "a1 a2", "a1"}, map[string][]string{"label": {"One", "two", "two", "other"}}, tokenized)
	require.NoError(t, err)
	e, err := m.Evaluate(t.Context(), test, Options{})
	require.NoError(t, err)
	assert.InDelta(t, 2.0/3, e.Accuracy, 1e-12)
	assert.Contains(t, e.Warnings[0], "accuracy leaves out 1 of 4 documents")

	oneClass, err := corpus.New([]string{"a1 a2", "b1"}, map[string][]string{"label": {"one", "one"}}, tokenized)
	require.NoError(t, err)
	e, err = m.Evaluate(t.Context(), oneClass, Options{})
	require.NoError(t, err)
	assert.InDelta(t, 0.5, e.Accuracy, 1e-12, "a topic is a candidate even if no label names it")
}

func TestSavedModelPredictsTheSame(t *testing.T) {
	train, _ := standard.draw(t, 1)
	m := fit(t, train, "topics first\n"+strings.Join(mixedRules, "\n"), Config{Topics: 6})
	path := filepath.Join(t.TempDir(), "m.safetensors")
	require.NoError(t, m.Save(path))
	loaded, err := Load(path)
	require.NoError(t, err)

	assert.Equal(t, predict(t, m, train), predict(t, loaded, train))
	assert.Equal(t, fmt.Sprint(m.Rules()), fmt.Sprint(loaded.Rules()))
	assert.Equal(t, saved(t, m), saved(t, loaded))
}

func TestDamagedModelsAreRefused(t *testing.T) {
	docs, _ := planting{topics: 2, docs: 10, length: 5, alpha: 1}.draw(t, 1)
	whole := saved(t, fit(t, docs, `rule r: seed(1, "a0")`, Config{Topics: 2}))
	path := filepath.Join(t.TempDir(), "m.safetensors")
	load := func(data []byte) (*Model, error) {
		require.NoError(t, os.WriteFile(path, data, 0o600))
		return Load(path)
	}
	for i := range whole {
		_, err := load(whole[:i])
		require.ErrorContains(t, err, "is cut off")
		flipped := slices.Clone(whole)
		flipped[i] ^= 1
		if m, err := load(flipped); err == nil {
			require.Equal(t, whole, saved(t, m), "byte %d", i)
		}
	}
	_, err := load(bytes.Replace(whole, []byte(`"version":"1"`), []byte(`"version":"9"`), 1))
	assert.ErrorContains(t, err, "upgrade regbayes")
}

// The file was written by the first release and is never regenerated.
func TestFormatVersion1Opens(t *testing.T) {
	m, err := Load(filepath.Join("..", "..", "testdata", "models", "topics-v1.safetensors"))
	require.NoError(t, err)
	assert.Equal(t, []string{"fruit", "tools", "topic_3"}, m.Names())
	assert.Equal(t, "apples", m.TopWords(0, 1)[0].Word)
	assert.Len(t, m.Rules(), 3)

	docs, err := corpus.New([]string{"An apple, a pear and a hammer."}, nil, m.ReadOptions())
	require.NoError(t, err)
	assert.InDeltaSlice(t, []float32{0.4897, 0.2821, 0.2282}, predict(t, m, docs).Row(0), 2e-3)
	e, err := m.Evaluate(t.Context(), docs, Options{})
	require.NoError(t, err)
	assert.Len(t, e.Rules, 2, "its rules and word list ground again, but for the one that needs a column")
}
