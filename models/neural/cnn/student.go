package cnn

import (
	"context"

	"github.com/regbayes/regbayes/corpus"
	"github.com/regbayes/regbayes/internal/kernel"
	"github.com/regbayes/regbayes/internal/parallel"
	"github.com/regbayes/regbayes/models/neural"
	"github.com/regbayes/regbayes/models/neural/internal/layers"
	"github.com/regbayes/regbayes/models/neural/internal/lexicon"
)

// A student is a network in training, with the batch that is passing through it.
type student struct {
	*network
	*layers.Adadelta
	optimiser layers.Optimiser // the Adadelta, but for tests
	team      *parallel.Team
	tokens    []corpus.Word
	symbols   []int32 // by word

	dropout     layers.Dropout
	wordDropout float64

	batch, stray    layers.ConvBatch
	words           [][]int32 // by text, after word dropout
	hidden, dHidden kernel.Matrix
	logits          kernel.Matrix // and then their gradient
	flat            []float32
	dLogScales      []float32
	dEmphasis       kernel.Matrix
	aside           worker
	asideLogits     []float32
	projections     [][]float32 // by word, for the aside
	ballot          ballot
	votes           layers.Sums // by slot: the texts that the word voted in
}

// NewStudent is the [neural.Architecture] that Fit trains.
func (c Config) NewStudent(ctx context.Context, l neural.Lesson) (neural.Student, error) {
	const maxNorm = 3
	shape, err := c.shape()
	if err != nil {
		return nil, err
	}
	r := c.recipe(l)
	draft, err := lexicon.Build(ctx, l, lexicon.Config{Vectors: c.Vectors, Dim: c.Dim, Vocabulary: c.Vocabulary, Spread: r.spread})
	if err != nil {
		return nil, err
	}
	shape.Lexicon, shape.Emphasis, shape.Votes = draft.Lexicon, r.emphasisRate > 0, r.voteRate > 0
	s := &student{
		network: newNetwork(shape, l.Outcomes), tokens: l.Docs.Tokens(), symbols: draft.Symbols(l.Docs),
		dropout: layers.NewDropout(shape.Dropout), wordDropout: r.wordDropout, projections: make([][]float32, len(l.Docs.Words())),
	}
	random := layers.FirstWeights(l.Seed)
	if s.Adadelta, err = draft.Start(&s.Weights, s.conv.Symbols, random, r.words); err != nil {
		return nil, err
	}
	s.conv.Taps.W.Scatter(random, r.filters)
	s.output.W.Scatter(random, r.output)
	if s.Emphasis {
		s.emphasis.Rate = r.emphasisRate
	}
	if s.Votes {
		s.bag.Rate = r.voteRate
	}
	s.output.MaxNorm, s.optimiser, s.batch.Conv, s.stray.Conv = maxNorm, s.Adadelta, s.conv, s.conv
	s.team = parallel.NewTeam(l.Threads)
	l.Cleanup(s.team.Close)
	return s, nil
}

// Network implements [neural.Student].
func (s *student) Network(weights []float32) neural.Network {
	n := newNetwork(s.shape, s.output.W.Rows)
	n.Attach(weights)
	return n
}

// Forward implements [neural.Student].
func (s *student) Forward(batch []neural.Span, seed uint64) ([]float32, neural.Reader) {
	s.pack()
	s.batch.Reset()
	s.words = layers.Resized(s.words, len(batch))
	for i, span := range batch {
		words, text := s.words[i][:0], layers.Hash(^seed, uint64(i))
		for _, word := range s.tokens[span.Start:span.End] {
			symbol := s.symbols[word]
			if layers.Chance(text, uint64(symbol), s.wordDropout) { // all of a word's tokens in a text go together
				symbol = lexicon.Unknown
			}
			words = append(words, symbol)
		}
		s.words[i] = words
		s.emphasis.forward(s.batch.Add(words), words)
	}
	s.batch.Forward(s.team)
	s.hidden.Resize(len(batch), s.conv.Features())
	s.dropout.Seed = seed
	for i := range batch {
		copy(s.hidden.Row(i), s.batch.Best.Row(i))
		s.dropout.Apply(i, s.hidden.Row(i))
	}
	s.output.Apply(&s.logits, s.hidden)
	for i, words := range s.words {
		s.bag.add(s.logits.Row(i), &s.ballot, words)
		for _, term := range s.ballot.terms {
			s.votes.Add(s.batch.Slot(term.Row), i, term.Weight)
		}
	}
	s.votes.Sort(len(s.batch.Numbering.Symbols))
	s.flat = layers.Unpad(s.flat, s.logits)
	return s.flat, s.readAside
}

// readAside reuses the batch's projections, and makes those of any other words.
func (s *student) readAside(spans []neural.Span) []float32 {
	s.asideLogits = layers.Resized(s.asideLogits, len(spans)*s.output.W.Rows)
	s.aside.begin(s.network, s.asideLogits)
	for i, span := range spans {
		tokens := s.tokens[span.Start:span.End]
		s.stray.Reset()
		for _, word := range tokens {
			if !s.batch.Has(s.symbols[word]) {
				s.stray.Slot(s.symbols[word])
			}
		}
		if len(s.stray.Numbering.Symbols) > 1 {
			s.stray.Forward(s.team)
		}
		for _, word := range tokens {
			source := &s.batch
			if !source.Has(s.symbols[word]) {
				source = &s.stray
			}
			s.projections[word] = source.Projection(s.symbols[word])
		}
		s.aside.take(s.network, i, tokens, s.symbols, s.projections)
	}
	s.aside.end(s.network)
	return s.asideLogits
}

// Backward implements [neural.Student].
func (s *student) Backward(gradient []float32) {
	s.Advance()
	layers.Pad(s.logits, gradient)
	s.output.Backward(s.team, s.optimiser, &s.dHidden, s.logits, s.hidden)
	for i := range s.dHidden.Rows {
		s.dropout.Apply(i, s.dHidden.Row(i))
	}
	s.dLogScales = layers.Resized(s.dLogScales, len(s.batch.Scales))
	clear(s.dLogScales)
	s.batch.Backward(s.team, s.optimiser, s.dHidden, s.dLogScales)
	if s.Votes {
		s.bag.Learn(s.team, s.optimiser, s.batch.Numbering.Symbols, s.logits, &s.votes)
	}
	if s.Emphasis {
		s.learnEmphasis()
	}
}

func (s *student) learnEmphasis() {
	s.dEmphasis.Resize(2, s.emphasis.Cols)
	clear(s.dEmphasis.Data)
	for i, words := range s.words {
		start, end := s.batch.Places(i)
		s.emphasis.backward(s.dEmphasis.Row(0), s.dEmphasis.Row(1), s.dLogScales[start:end], s.batch.Scales[start:end], words)
	}
	for side := range 2 {
		s.optimiser.Update(s.emphasis.Tensor, side, s.dEmphasis.Padded(side))
	}
}
