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
	s.words = layers.Resized(s.words, len(batch))
	s.team.Ranges(len(batch), func(_, first, last int) {
		for i := first; i < last; i++ {
			s.words[i] = s.appendWords(s.words[i][:0], batch[i], layers.Hash(^seed, uint64(i)))
		}
	})
	s.batch.Reset()
	for _, words := range s.words {
		s.batch.Add(words)
	}
	s.batch.Begin(s.team)
	s.hidden.Resize(len(batch), s.conv.Features())
	s.dropout.Seed = seed
	s.team.Ranges(len(batch), func(_, first, last int) { s.findFeatures(first, last) })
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

// appendWords appends a text's symbols, after word dropout. All of a word's tokens in a text go together.
func (s *student) appendWords(words []int32, text neural.Span, seed uint64) []int32 {
	for _, word := range s.tokens[text.Start:text.End] {
		symbol := s.symbols[word]
		if layers.Chance(seed, uint64(symbol), s.wordDropout) {
			symbol = lexicon.Unknown
		}
		words = append(words, symbol)
	}
	return words
}

// findFeatures sets some rows of hidden.
func (s *student) findFeatures(first, last int) {
	for i := first; i < last; i++ {
		start, end := s.batch.Places(i)
		s.emphasis.forward(s.batch.Scales[start:end], s.words[i])
	}
	s.batch.Score(first, last)
	for i := first; i < last; i++ {
		copy(s.hidden.Row(i), s.batch.Best.Row(i))
		s.dropout.Apply(i, s.hidden.Row(i))
	}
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
			s.stray.Begin(s.team)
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
	s.team.Ranges(s.dHidden.Rows, func(_, first, last int) {
		for i := first; i < last; i++ {
			s.dropout.Apply(i, s.dHidden.Row(i))
		}
	})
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
