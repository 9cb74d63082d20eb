package cnn

import (
	"math"
	"slices"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"gonum.org/v1/gonum/floats"

	"github.com/regbayes/regbayes/corpus"
	"github.com/regbayes/regbayes/internal/kernel"
	"github.com/regbayes/regbayes/models/neural"
	"github.com/regbayes/regbayes/models/neural/internal/layers"
	"github.com/regbayes/regbayes/models/neural/internal/nettest"
)

// newStudent returns a tiny student with random weights, and its lesson.
func newStudent(t *testing.T, docs *corpus.Corpus, published bool, dropout float64) (*student, neural.Lesson) {
	cfg := Config{Dim: 5, Widths: []int{2, 3}, Filters: 9, Dropout: &dropout}
	cfg.Published = published
	return studentOf(t, docs, cfg)
}

func studentOf(t *testing.T, docs *corpus.Corpus, cfg Config) (*student, neural.Lesson) {
	l := nettest.Lesson(t, docs)
	made, err := cfg.NewStudent(t.Context(), l)
	require.NoError(t, err)
	s := made.(*student)
	nettest.Scatter(&s.Weights, 0.5)
	return s, l
}

func fewTexts(t *testing.T) *corpus.Corpus {
	docs, err := corpus.New([]string{"the plot is thin but the cast is fine", "", "dull", "not dull , not thin", "a fine score"}, nil, corpus.Options{})
	require.NoError(t, err)
	return docs
}

func (s *student) snapshot() *network {
	weights, _ := s.State()
	return s.Network(slices.Clone(weights)).(*network)
}

func TestTheStudentsGradientsMatchFiniteDifferences(t *testing.T) {
	for _, published := range []bool{false, true} {
		s, l := newStudent(t, fewTexts(t), published, 0.25)
		direction, gradients := nettest.Noise(1, len(l.Spans)*l.Outcomes), nettest.NewRecorder(t)
		loss := func() float64 {
			s.conv.Taps.Pack()
			s.output.Pack()
			logits, _ := s.Forward(l.Spans, 7)
			return nettest.Dot(logits, direction)
		}
		s.optimiser, s.wordDropout = gradients, 0.2
		loss()
		s.Backward(direction)
		gradients.Check(&s.Weights, loss)
	}
}

func TestTheNetworkIsTheTextbooks(t *testing.T) {
	for _, published := range []bool{false, true} {
		s, l := newStudent(t, fewTexts(t), published, 0.5)
		book := nettest.Textbook(s.network.Export().Tensors)
		var want []float64
		for _, span := range l.Spans {
			var words []int32
			var xs [][]float64
			for _, word := range s.tokens[span.Start:span.End] {
				words, xs = append(words, s.symbols[word]), append(xs, book.Row("words", int(s.symbols[word])))
			}
			scales := make([]float32, len(words)+2*s.conv.Margin)
			s.emphasis.forward(scales, words)
			features := book.Conv("filters", s.Widths, 0, xs, func(middle int) float64 { return float64(scales[s.conv.Margin+middle]) })
			logits := book.Dense("output", features)
			if !published {
				addVotes(logits, book, words)
			}
			want = append(want, logits...)
		}
		assert.InDeltaSlice(t, want, s.snapshot().Reader(l.Docs, 0)(l.Spans), nettest.Rounding)
	}
}

func addVotes(logits []float64, book nettest.Textbook, words []int32) {
	distinct, squares := slices.Compact(slices.Sorted(slices.Values(words))), float64(softening)
	for _, rank := range distinct {
		squares += math.Pow(math.Log(1+float64(rank)), 2)
	}
	for _, rank := range distinct {
		floats.AddScaled(logits, math.Log(1+float64(rank))/math.Sqrt(squares), book.Row("votes", int(rank)))
	}
}

func TestEmphasisFollowsItsDefinition(t *testing.T) {
	const margin, rare = 2, 100_000
	var w layers.Weights
	e, words := newEmphasis(&w, 4), []int32{1, 3, rare, 0, 1, 2}
	layers.NewAdadelta(&w)
	nettest.Scatter(&w, 0.5)
	scales := make([]float32, len(words)+2*margin)
	direction := nettest.Noise(1, len(scales))
	loss := func() (sum float64) {
		e.forward(scales, words)
		for place, scale := range scales {
			sum += float64(direction[place]) * math.Log(float64(scale))
		}
		return sum
	}
	loss()
	for place, scale := range scales {
		o := 0.0
		for i, word := range words {
			if ahead := margin + i - place; word != rare && ahead > 0 {
				o += math.Pow(fade, float64(ahead-1)) * float64(e.Row(0)[word])
			} else if word != rare && ahead < 0 {
				o += math.Pow(fade, float64(-ahead-1)) * float64(e.Row(1)[word])
			}
		}
		assert.InDelta(t, 1+o/(1+math.Abs(o)), scale, nettest.Rounding)
	}
	var gradient kernel.Matrix
	gradient.Resize(2, e.Cols)
	e.backward(gradient.Row(0), gradient.Row(1), slices.Clone(direction), scales, words)
	nettest.CheckGradient(t, "emphasis", e.Matrix, gradient, loss)
}

func TestAReaderEqualsForwardWithoutDropout(t *testing.T) {
	for _, dim := range []int{5, nettest.Large} {
		s, l := studentOf(t, nettest.Reviews(t, 1, 60, false), Config{Dim: dim, Filters: 13, Dropout: new(0.0)})
		s.wordDropout = 0
		for range 2 { // before a step, and after it
			want, _ := s.Forward(l.Spans, 1)
			require.Equal(t, want, s.snapshot().Reader(l.Docs, 0)(l.Spans))
			s.Backward(nettest.Noise(1, len(want)))
		}
	}
}

func TestTheAsideReadsAnySpanAndLeavesTheStepAlone(t *testing.T) {
	var weights [2][]float32
	for asked := range weights {
		s, l := newStudent(t, fewTexts(t), false, 0.5)
		s.wordDropout = 0.5
		logits, aside := s.Forward(l.Spans[:2], 1)
		if spans := slices.Concat(l.Spans, []neural.Span{{Start: 5, End: 9}}); asked == 1 {
			require.Equal(t, s.snapshot().Reader(l.Docs, 0)(spans), aside(spans))
		}
		s.Backward(nettest.Noise(1, len(logits)))
		weights[asked], _ = s.State()
	}
	assert.Equal(t, weights[0], weights[1])
}

func TestReadersOnManyThreadsAgreeWhateverTheCacheHolds(t *testing.T) {
	s, l := newStudent(t, nettest.Reviews(t, 1, 60, false), false, 0)
	want := s.snapshot().Reader(l.Docs, 1)(l.Spans)
	for _, words := range []int{0, 8, 1000} {
		n := s.snapshot()
		n.open()
		n.cache.room = words
		var readers sync.WaitGroup
		for _, atOnce := range []int{1, 2, 7, 60} {
			readers.Go(func() {
				var got []float32
				read := n.Reader(l.Docs, 0)
				for spans := range slices.Chunk(l.Spans, atOnce) {
					got = append(got, read(spans)...)
				}
				assert.Equal(t, want, got, "%d texts at once, with room for %d words", atOnce, words)
			})
		}
		readers.Wait()
		kept := slices.DeleteFunc(n.cache.rows[1:], func(row []float32) bool { return row == nil })
		assert.LessOrEqual(t, len(kept), words)
	}
}
