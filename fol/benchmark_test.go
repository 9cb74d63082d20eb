package fol_test

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/regbayes/regbayes/corpus"
	"github.com/regbayes/regbayes/fol"
	"github.com/regbayes/regbayes/posterior"
)

// prose makes documents of 10 sentences of 20 tokens, from the words w0, w1 and so on.
func prose(t testing.TB, tokens, words int) *corpus.Corpus {
	random, texts := rand.New(rand.NewPCG(1, 2)), make([]string, tokens/200)
	for d := range texts {
		var text strings.Builder
		for range 10 {
			for range 19 {
				fmt.Fprintf(&text, "w%d ", random.IntN(words))
			}
			text.WriteString(". ")
		}
		texts[d] = text.String()
	}
	docs, err := corpus.New(texts, nil, corpus.Options{Text: corpus.Text{Tokenized: true}})
	require.NoError(t, err)
	docs.Sentence(0) // finds them all
	return docs
}

func bind(text string, docs *corpus.Corpus, domain fol.Domain) (*fol.Program, error) {
	rules, err := fol.Parse("t.rules", text)
	if err != nil {
		return nil, err
	}
	return fol.Bind(rules, docs, domain)
}

func groundText(text string, docs *corpus.Corpus, domain fol.Domain) ([]fol.Feature, error) {
	program, err := bind(text, docs, domain)
	if err != nil {
		return nil, err
	}
	return program.Ground(nil)
}

// BenchmarkMustLink grounds the rule and sweeps once. Its time for each token should not grow with their number.
func BenchmarkMustLink(b *testing.B) {
	for _, each := range []int{1e3, 1e4, 1e5} {
		b.Run(fmt.Sprint(each), func(b *testing.B) {
			docs, q, term := prose(b, each*40/19, 2), []float64{0.1, 0.2, 0.3, 0.4}, make([]float64, 4)
			for b.Loop() {
				features, err := groundText(`rule r: must_link({"w0", "w1"})`, docs, fol.Domain{Topics: len(q)})
				require.NoError(b, err)
				field := posterior.NewField(features)
				for member := range field.Sites() {
					field.Set(member, q)
				}
				for member := range field.Sites() {
					field.AddTerm(field.Ties(member)[0], 1, term)
					field.Set(member, q)
				}
			}
			b.ReportMetric(float64(b.Elapsed())/float64(b.N*2*each), "ns/token")
		})
	}
}

// BenchmarkSentenceRules grounds six rules of each kind on a million tokens, half of them modelled.
func BenchmarkSentenceRules(b *testing.B) {
	docs := prose(b, 1e6, 1000)
	for _, kind := range []string{"inclusion", "exclusion"} {
		var text string
		for r := 1; r <= 6; r++ {
			text += fmt.Sprintf("rule r%d: %s(%d, %d)\n", r, kind, r, r+10)
		}
		b.Run(kind, func(b *testing.B) {
			for b.Loop() {
				program, err := bind(text, docs, fol.Domain{Topics: 50})
				require.NoError(b, err)
				_, err = program.Ground(func(token int) bool { return docs.Tokens()[token]%2 == 0 })
				require.NoError(b, err)
			}
		})
	}
}

// BenchmarkRowRules grounds ten guarded rules, each of which applies to half of a million rows.
func BenchmarkRowRules(b *testing.B) {
	random, ages := rand.New(rand.NewPCG(1, 2)), make([]string, 1e6)
	for row := range ages {
		ages[row] = fmt.Sprint(random.IntN(100))
	}
	docs, err := corpus.FromRows(corpus.Rows{Len: len(ages), Columns: []string{"age"}, Cells: [][]string{ages}}, corpus.Options{})
	require.NoError(b, err)
	var text string
	for r := range 10 {
		text += fmt.Sprintf("rule r%d: forall d: d.age < %d -> label(d) = %d\n", r, 45+r, r)
	}
	for b.Loop() {
		_, err := groundText(text, docs, fol.Domain{Labels: strings.Split("0123456789", "")})
		require.NoError(b, err)
	}
}
