package lda

import (
	"bytes"
	"fmt"
	"math"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat/distuv"

	"github.com/regbayes/regbayes/corpus"
	"github.com/regbayes/regbayes/fol"
)

var tokenized = corpus.Options{Text: corpus.Text{Tokenized: true}}

// A planting draws documents from LDA itself. Topic k spends nine tenths of its mass on its own words,
// "a0" to "a39" for the first, in Zipf's proportions, and the rest on everyone's alike.
type planting struct {
	topics, docs, length int
	alpha                float64
}

const plantedWords = 40

func plantedWord(v int) string { return fmt.Sprintf("%c%d", 'a'+v/plantedWords, v%plantedWords) }

func (p planting) phi(k int) []float64 {
	phi, harmonic := make([]float64, p.topics*plantedWords), 0.0
	for rank := range plantedWords {
		harmonic += 1 / float64(rank+1)
	}
	for v := range phi {
		if phi[v] = 0.1 / float64(len(phi)); v/plantedWords == k {
			phi[v] += 0.9 / float64(v%plantedWords+1) / harmonic
		}
	}
	return phi
}

// draw also returns each document's true proportions. The column "half" says which half it is in.
func (p planting) draw(t testing.TB, seed uint64) (*corpus.Corpus, [][]float64) {
	t.Helper()
	source := rand.NewPCG(seed, 0)
	words := make([]distuv.Categorical, p.topics)
	for k := range words {
		words[k] = distuv.NewCategorical(p.phi(k), source)
	}
	texts, halves, thetas := make([]string, p.docs), make([]string, p.docs), make([][]float64, p.docs)
	for d := range texts {
		for range p.topics {
			thetas[d] = append(thetas[d], distuv.Gamma{Alpha: p.alpha, Beta: 1, Src: source}.Rand())
		}
		floats.Scale(1/floats.Sum(thetas[d]), thetas[d])
		topics, tokens := distuv.NewCategorical(thetas[d], source), make([]string, p.length)
		for i := range tokens {
			tokens[i] = plantedWord(int(words[int(topics.Rand())].Rand()))
		}
		texts[d], halves[d] = strings.Join(tokens, " "), fmt.Sprint(1+d%2)
	}
	docs, err := corpus.New(texts, map[string][]string{"half": halves}, tokenized)
	require.NoError(t, err)
	return docs, thetas
}

// nearest returns the model's topic that is closest to a planted one, and their total variation distance.
func (p planting) nearest(m *Model, planted int) (topic int, distance float64) {
	distance = math.Inf(1)
	for k := range m.Names() {
		fitted, sum := probabilities(m, k), 0.0
		for v, want := range p.phi(planted) {
			sum += math.Abs(fitted[plantedWord(v)]-want) / 2
		}
		if sum < distance {
			topic, distance = k, sum
		}
	}
	return topic, distance
}

func probabilities(m *Model, topic int) map[string]float64 {
	byWord := map[string]float64{}
	for _, w := range m.TopWords(topic, 0) {
		byWord[w.Word] = float64(w.Probability)
	}
	return byWord
}

// standard is large enough for a grid of several stripes.
var standard = planting{topics: 5, docs: 1000, length: 50, alpha: 0.2}

func parse(t testing.TB, text string) *fol.Rules {
	t.Helper()
	rules, err := fol.Parse("t.rules", text)
	require.NoError(t, err)
	return rules
}

func fit(t testing.TB, docs *corpus.Corpus, rules string, cfg Config) *Model {
	t.Helper()
	m, err := Fit(t.Context(), docs, parse(t, rules), cfg)
	require.NoError(t, err)
	return m
}

func saved(t testing.TB, m *Model) []byte {
	t.Helper()
	var file bytes.Buffer
	require.NoError(t, m.Write(&file))
	return file.Bytes()
}
