package blstm

import (
	"math"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/regbayes/regbayes/corpus"
	"github.com/regbayes/regbayes/models/neural"
	"github.com/regbayes/regbayes/models/neural/internal/nettest"
)

// newStudent returns a tiny student with random weights, and its lesson.
func newStudent(t *testing.T, docs *corpus.Corpus, dropout float64) (*student, neural.Lesson) {
	return studentOf(t, docs, Config{Dim: 4, Units: 8, Filters: 17, Dropout: &dropout})
}

func studentOf(t *testing.T, docs *corpus.Corpus, cfg Config) (*student, neural.Lesson) {
	l := nettest.Lesson(t, docs)
	made, err := cfg.NewStudent(t.Context(), l)
	require.NoError(t, err)
	s := made.(*student)
	nettest.Scatter(&s.Weights, 0.7)
	return s, l
}

func fewSentences(t *testing.T) *corpus.Corpus {
	docs, err := corpus.New([]string{"we left Oslo", "EU", "in 1996 we left eBay in Oslo", "a b"}, nil, corpus.Options{})
	require.NoError(t, err)
	return docs
}

func (s *student) snapshot() *network {
	weights, _ := s.State()
	return s.Network(slices.Clone(weights)).(*network)
}

func TestTheStudentsGradientsMatchFiniteDifferences(t *testing.T) {
	s, l := newStudent(t, fewSentences(t), 0.25)
	direction, gradients := nettest.Noise(1, len(l.Docs.Tokens())*l.Outcomes), nettest.NewRecorder(t)
	loss := func() float64 {
		s.spelling.Taps.Pack()
		s.lstm.Pack()
		s.output.Pack()
		logits, _ := s.Forward(l.Spans, 7)
		return nettest.Dot(logits, direction)
	}
	s.optimiser = gradients
	loss()
	s.Backward(direction)
	gradients.Check(&s.Weights, loss)
}

func TestTheNetworkIsTheTextbooks(t *testing.T) {
	s, l := newStudent(t, fewSentences(t), 0.5)
	book := nettest.Textbook(s.network.Export().Tensors)
	var want []float64
	for _, span := range l.Spans {
		var xs [][]float64
		for token := span.Start; token < span.End; token++ {
			f := s.forms[l.Docs.Form(token)]
			var letters [][]float64
			for _, letter := range f.letters {
				letters = append(letters, book.Row("letters", int(letter)))
			}
			spelling := book.Conv("spelling", []int{letterWidth}, math.Inf(-1), letters, func(int) float64 { return 1 })
			xs = append(xs, slices.Concat(book.Row("cases", int(f.letterCase)), book.Row("words", int(f.word)), spelling))
		}
		for _, state := range book.LSTM("lstm", xs) {
			want = append(want, book.Dense("output", state)...)
		}
	}
	assert.InDeltaSlice(t, want, s.snapshot().Reader(l.Docs, 0)(l.Spans), nettest.Rounding)
}

func TestAReaderEqualsForwardWithoutDropout(t *testing.T) {
	for _, size := range []int{8, nettest.Large} {
		s, l := studentOf(t, fewSentences(t), Config{Dim: size, Units: size, Filters: 17, Dropout: new(0.0)})
		clear(s.forgetting)
		for range 2 { // before a step, and after it
			want, _ := s.Forward(l.Spans, 1)
			require.Equal(t, want, s.snapshot().Reader(l.Docs, 0)(l.Spans))
			s.Backward(nettest.Noise(1, len(want)))
		}
	}
}

func TestReadersOnManyThreadsAgreeHoweverMuchTheyTakeAtOnce(t *testing.T) {
	s, l := newStudent(t, nettest.Reviews(t, 1, 40, false), 0)
	want, n := s.snapshot().Reader(l.Docs, 1)(l.Spans), s.snapshot()
	var readers sync.WaitGroup
	for _, c := range []struct{ sentences, forms int }{{1, 1000}, {40, 1000}, {40, 10}} {
		readers.Go(func() {
			var got []float32
			r := n.newReader(l.Docs, 0)
			r.room = c.forms
			for spans := range slices.Chunk(l.Spans, c.sentences) {
				got = append(got, r.read(spans)...)
			}
			assert.Equal(t, want, got, "%+v", c)
		})
	}
	readers.Wait()
}

func TestSpelling(t *testing.T) {
	a := alphabet("0Bab")
	assert.Equal(t, []int32{1, 2, 0, 4, 0, 3}, a.spell("Ba1996é7b"))
	long := a.spell("B" + strings.Repeat("a", 500) + "b")
	assert.Less(t, len(long), 100)
	assert.Equal(t, []int32{1, 3}, []int32{long[0], long[len(long)-1]})
	for form, want := range map[string]int32{"1996": caseless, "été": lowerCase, "U.S.": upperCase, "Århus": titleCase, "eBay": mixedCase, "McX": mixedCase} {
		assert.Equal(t, want, letterCaseOf(form), form)
	}
}
