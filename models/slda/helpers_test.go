package slda

import (
	"bytes"
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat/distmv"
	"gonum.org/v1/gonum/stat/distuv"

	"github.com/regbayes/regbayes/corpus"
	"github.com/regbayes/regbayes/models/lda"
)

var plantedHead = []float64{5, 4, 3, 1}

// A planting is documents drawn from sLDA itself. Topic k has the words "a0" to "a29" for the first, and so on.
type planting struct {
	texts            []string
	numbers, classes []string // η·x plus noise, and the largest topic's letter
}

func plant(docs, length int, seed uint64) (p planting) {
	random := rand.New(rand.NewPCG(seed, 0))
	prior := distmv.NewDirichlet([]float64{0.3, 0.3, 0.3, 0.3}, random)
	for range docs {
		topics, x, tokens := distuv.NewCategorical(prior.Rand(nil), random), make([]float64, 4), make([]string, length)
		for i := range tokens {
			k := int(topics.Rand())
			x[k] += 1 / float64(length)
			tokens[i] = fmt.Sprintf("%c%d", 'a'+k, random.IntN(30))
		}
		p.texts = append(p.texts, strings.Join(tokens, " "))
		p.numbers = append(p.numbers, fmt.Sprint(floats.Dot(plantedHead, x)+0.3*random.NormFloat64()))
		p.classes = append(p.classes, string(rune('a'+floats.MaxIdx(x))))
	}
	return p
}

func labelled(t *testing.T, texts, responses []string) *corpus.Corpus {
	t.Helper()
	docs, err := corpus.New(texts, map[string][]string{"y": responses}, corpus.Options{Text: corpus.Text{Tokenized: true}})
	require.NoError(t, err)
	return docs
}

func config(topics int, s Supervision) Config {
	return Config{Config: lda.Config{Topics: topics, Seed: 1}, Column: "y", Supervision: s}
}

func fit(t *testing.T, docs *corpus.Corpus, cfg Config) *Model {
	t.Helper()
	m, err := Fit(t.Context(), docs, nil, cfg)
	require.NoError(t, err)
	return m
}

func predict(t *testing.T, m *Model, docs *corpus.Corpus) *Prediction {
	t.Helper()
	p, err := m.Predict(t.Context(), docs, lda.Options{})
	require.NoError(t, err)
	return p
}

func evaluate(t *testing.T, m *Model, docs *corpus.Corpus) *Evaluation {
	t.Helper()
	e, err := m.Evaluate(t.Context(), docs, lda.Options{})
	require.NoError(t, err)
	return e
}

func saved(t *testing.T, m *Model) []byte {
	t.Helper()
	var file bytes.Buffer
	require.NoError(t, m.Write(&file))
	return file.Bytes()
}
