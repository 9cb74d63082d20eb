// Package slda fits topics that predict a response, a number or a class, and obey rules.
//
// The model is package lda's with one more term. A linear head η reads a document's proportions x, and
// each document with a response has a multiplier μ, which adds μ·η(k)/n to the log-odds of topic k for
// each of its n tokens. In MedLDA (Zhu, Ahmed and Xing, 2012) μ belongs to the rule that η·x be near the
// response. In Gaussian sLDA (Blei and McAuliffe, 2007) it is the residual over its variance.
package slda

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/regbayes/regbayes/corpus"
	"github.com/regbayes/regbayes/fol"
	"github.com/regbayes/regbayes/internal/parallel"
	"github.com/regbayes/regbayes/internal/suggest"
	"github.com/regbayes/regbayes/models/lda"
)

// A Supervision is a way for the response to shape the topics.
type Supervision string

// The kinds of supervision.
const (
	MaxMargin    Supervision = "margin"   // MedLDA, for numbers or classes
	Gaussian     Supervision = "gaussian" // sLDA, for numbers
	Unsupervised Supervision = "none"     // plain LDA, with the same head fitted afterwards
)

// Validate accepts the kinds of supervision, and "" for the default.
func (s Supervision) Validate() error {
	if known := []string{string(MaxMargin), string(Gaussian), string(Unsupervised)}; s != "" && !slices.Contains(known, string(s)) {
		return fmt.Errorf("there is no supervision %q; %s", s, suggest.Hint(string(s), "kinds", known))
	}
	return nil
}

// Config sets up a fit. Only Column is needed.
type Config struct {
	lda.Config // Fit sets its Response

	Column      string      // of the response; a document whose cell is empty takes part without one
	Classes     bool        // read numbers as the names of classes
	Supervision Supervision // default MaxMargin
}

// A Model is topics with a head that predicts the response. It is read-only and safe for concurrent use.
type Model struct {
	topics  *lda.Model
	column  string
	classes []string // nil if the response is a number

	// There is one head for a number, and one for each class.
	heads   [][]float64 // η
	means   []float64   // of η·x over the training documents
	effects []Effect
}

// Fit fits topics to documents and their response under rules, which may be nil. The same inputs and
// seed give the same model on any number of threads.
func Fit(ctx context.Context, docs *corpus.Corpus, rules *fol.Rules, cfg Config) (*Model, error) {
	if err := cfg.Supervision.Validate(); err != nil {
		return nil, err
	}
	if cfg.Topics == 1 {
		return nil, errors.New("one topic makes all documents alike, so it can predict nothing; raise -k")
	}
	y, err := readResponse(docs, cfg.Column, cfg.Classes)
	if err != nil {
		return nil, err
	}
	var withheld []int
	switch {
	case cfg.Supervision == Unsupervised:
		cfg.Response = nil
	case cfg.Supervision != Gaussian:
		term := &marginTerm{response: y, threads: cfg.Threads}
		if cfg.Response = term; y.classes == nil {
			term.response, withheld = y.withhold()
		}
	case y.classes == nil:
		cfg.Response = &gaussianTerm{response: y, noise: 1}
	default:
		return nil, fmt.Errorf("%s: column %q holds classes, and Gaussian supervision needs numbers; leave out --head", docs.Place(y.first()), cfg.Column)
	}
	m := &Model{column: cfg.Column, classes: y.classes}
	if m.topics, err = lda.Fit(ctx, docs, rules, cfg.Config); err != nil {
		return nil, err
	}

	// The fit's own proportions have absorbed the response, and those of new documents will not have.
	free, err := m.topics.Predict(ctx, docs, lda.Options{Threads: cfg.Threads, Rough: true})
	if err != nil {
		return nil, err
	}
	s := newSample(free.Mixtures, y)
	if len(s.docs) <= s.topics {
		return nil, fmt.Errorf("%s: column %q has a response for %d documents with words, too few to weigh %d topics; give more, or lower -k",
			docs.Place(y.first()), cfg.Column, len(s.docs), s.topics)
	}
	if m.fitHeads(ctx, s, cfg.Threads); withheld != nil {
		m.temper(s.trust(m.heads[0], withheld))
	}
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	return m, nil
}

// fitHeads fits a number by least squares, and each class by a margin against the rest.
func (m *Model) fitHeads(ctx context.Context, s *sample, threads int) {
	m.heads, m.effects = s.regress(m.topics.Names())
	if m.classes != nil {
		team := parallel.NewTeam(threads)
		defer team.Close()
		team.Each(len(m.classes), func(_, class int) { m.heads[class] = s.separate(ctx, class) })
	}
	for _, head := range m.heads {
		m.means = append(m.means, s.meanScore(head))
	}
}

// Topics returns the topics, with their words and the account of the rules.
func (m *Model) Topics() *lda.Model { return m.topics }

// Column returns the name of the response's column.
func (m *Model) Column() string { return m.column }

// Classes returns the classes in order, or nil if the response is a number.
func (m *Model) Classes() []string { return slices.Clone(m.classes) }

// Effects returns each topic's effect on the number, or on each class in turn.
func (m *Model) Effects() []Effect { return slices.Clone(m.effects) }
