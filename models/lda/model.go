package lda

import (
	"cmp"
	"fmt"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/regbayes/regbayes/corpus"
	"github.com/regbayes/regbayes/fol"
	"github.com/regbayes/regbayes/internal/kernel"
	"github.com/regbayes/regbayes/internal/parallel"
	"github.com/regbayes/regbayes/posterior"
)

// A Model is a set of fitted topics. It is read-only and safe for concurrent use.
// In Go, topics count from 0.
type Model struct {
	settings  corpus.Text
	roles     corpus.Roles
	words     []string // normalised
	spellings []string // as shown
	names     []string
	phi       []float32 // P(word | topic): a padded row for each word
	alpha     []float64
	beta      float64
	sizes     []float64

	rules    *fol.Rules
	accounts []posterior.Account
	training *Training
	sample   sampleSize
}

// newModel returns a model that lacks its topics and priors.
func newModel(docs *corpus.Corpus, vocabulary []corpus.Word, names []string) *Model {
	m := &Model{settings: docs.Settings(), roles: docs.Roles(), names: names}
	words, spellings := docs.Words(), docs.Spellings()
	for _, w := range vocabulary {
		m.words, m.spellings = append(m.words, words[w]), append(m.spellings, spellings[w])
	}
	return m
}

// setTopics reads the topics off each word's counts: φ_kv = (N_vk + β)/(N_k + Vβ).
func setTopics[T float32 | float64](m *Model, counts func(v int) []T, team *parallel.Team) {
	if m.phi == nil {
		m.phi = kernel.Aligned[float32](len(m.words) * kernel.Pad(len(m.names)))
	}
	m.sizes = make([]float64, len(m.names))
	for v := range m.words {
		for k, count := range counts(v) {
			m.sizes[k] += float64(count)
		}
	}
	beta, inverse := m.beta*kernel.Unit, make([]float32, len(m.names))
	for k, total := range m.sizes {
		inverse[k] = float32(1 / (total + float64(len(m.words))*beta))
	}
	floats.Scale(1/floats.Sum(m.sizes), m.sizes)
	team.Ranges(len(m.words), func(_, start, end int) {
		for v := start; v < end; v++ {
			row := m.row(v)
			for k, count := range counts(v) {
				row[k] = float32(count+T(beta)) * inverse[k]
			}
		}
	})
}

// checkSizes warns of topics without tokens, and refuses a model that has no others. Where only peaks
// are kept, a topic that loses its last one is empty for good.
func (m *Model) checkSizes() (warnings []string, err error) {
	const advice = "ask for fewer topics (-k), or give smaller priors or none (--alpha, --beta)"
	switch all, filled := len(m.sizes), floats.Count(func(size float64) bool { return size > 0 }, m.sizes); filled {
	case 0:
		return nil, fmt.Errorf("no token favours any of the %d topics; %s", all, advice)
	case all:
		return nil, nil
	default:
		return []string{fmt.Sprintf("%d of %d topics have no tokens, and so no top words; %s", all-filled, all, advice)}, nil
	}
}

func (m *Model) row(v int) []float32 { return m.phi[v*kernel.Pad(len(m.names)):][:len(m.names)] }

// Names returns each topic's name: the one that the rules gave it, or else "topic_7".
func (m *Model) Names() []string { return slices.Clone(m.names) }

// Sizes returns each topic's share of the training tokens.
func (m *Model) Sizes() []float64 { return slices.Clone(m.sizes) }

// Priors returns the Dirichlet priors, as given or learned.
func (m *Model) Priors() (alpha []float64, beta float64) { return slices.Clone(m.alpha), m.beta }

// Vocabulary returns the words of the model, as they are shown.
func (m *Model) Vocabulary() []string { return slices.Clone(m.spellings) }

// ReadOptions returns the options for reading new documents as the training ones were read.
func (m *Model) ReadOptions() corpus.Options {
	return corpus.Options{Text: m.settings, Fitted: m.roles}
}

// Source returns the rules that the model was fitted with, or nil.
func (m *Model) Source() *fol.Rules { return m.rules }

// Rules returns what each rule did in the fit, in the order of declaration.
func (m *Model) Rules() []posterior.Account { return slices.Clone(m.accounts) }

// Training returns the by-products of the fit, or nil for a model that was loaded.
func (m *Model) Training() *Training { return m.training }

// A WordProbability is a word and its probability in a topic.
type WordProbability struct {
	Word        string  `json:"word"`
	Probability float32 `json:"probability"`
}

// TopWords returns a topic's n likeliest words, or all of them if n is 0. A topic without tokens has no likeliest.
func (m *Model) TopWords(topic, n int) []WordProbability {
	ranked := m.rank(topic, n)
	top := make([]WordProbability, len(ranked))
	for i, r := range ranked {
		top[i] = WordProbability{m.spellings[r.word], r.probability}
	}
	return top
}

type rankedWord struct {
	word        int32
	probability float32
}

// rank keeps a buffer of twice n candidates and halves it when full, so a few top words cost one pass.
func (m *Model) rank(topic, n int) []rankedWord {
	if n > 0 && m.sizes[topic] == 0 {
		return nil
	}
	if n <= 0 || n > len(m.words) {
		n = len(m.words)
	}
	var best []rankedWord
	prune := func() {
		slices.SortFunc(best, func(a, b rankedWord) int {
			return cmp.Or(cmp.Compare(b.probability, a.probability), cmp.Compare(a.word, b.word))
		})
		best = best[:n]
	}
	cutoff := float32(-1)
	for v := range m.words {
		if p := m.row(v)[topic]; p > cutoff {
			if best = append(best, rankedWord{int32(v), p}); len(best) == 2*n {
				prune()
				cutoff = best[n-1].probability
			}
		}
	}
	prune()
	return best
}
