// Package lda fits topic models that obey rules (LogicLDA).
//
// Inference is collapsed variational Bayes of order zero: each token keeps a distribution ψ over
// topics, and a sweep updates each in turn from the sums of the others. A rule multiplies ψ by
// exp(μ·truth), with the multiplier μ that brings the rule's share to its target. Without rules
// the model is plain LDA.
package lda

import (
	"context"
	"slices"
	"time"

	"github.com/regbayes/regbayes/corpus"
	"github.com/regbayes/regbayes/fol"
	"github.com/regbayes/regbayes/internal/parallel"
	"github.com/regbayes/regbayes/posterior"
)

// Training is what a fit found besides the model. It is not saved.
type Training struct {
	Documents *Mixtures // of the training documents, with the rules in force
	Tokens    int       // in the vocabulary
	Sweeps    int       // over all the documents, or over the sample of a large corpus
	Batches   int       // into which a large corpus was cut, or 0
	Warnings  []string
	Baseline  time.Duration // spent on the rule-free fit
}

// Fit fits topics to documents under rules, which may be nil. The same inputs and seed give the same
// model on any number of threads.
//
// A corpus of more than a few million tokens is fitted on a sample, and then taken in
// by batches, each of which meets the rules by itself.
func Fit(ctx context.Context, docs *corpus.Corpus, rules *fol.Rules, cfg Config) (*Model, error) {
	cfg, err := cfg.withDefaults()
	if err != nil {
		return nil, err
	}
	program, err := fol.Bind(rules, docs, fol.Domain{Topics: cfg.Topics})
	if err != nil {
		return nil, err
	}
	program, someIgnored := program.Without(fol.Rule.Ignored)
	t, vocabulary, err := chooseVocabulary(docs, program.Listed(), cfg)
	if err != nil {
		return nil, err
	}
	cfg.keepsPeaks = cfg.keepsPeaks || needsPeaks(t, cfg)
	m := newModel(docs, vocabulary, program.Topics())
	m.rules, m.sample, m.training = rules, cfg.sample, &Training{Tokens: t.size()}
	f := &fitting{model: m, text: t, cfg: cfg, team: parallel.NewTeam(cfg.Threads)}
	defer f.team.Close()

	var book *ledger
	if cfg.sample.takesAtOnce(m.training.Tokens) {
		book, err = f.fitAtOnce(ctx, program)
	} else {
		book, err = f.fitInBatches(ctx, program)
	}
	if err != nil {
		return nil, err
	}
	if m.accounts, err = book.accounts(); err != nil {
		return nil, err
	}
	emptyTopics, err := m.checkSizes()
	if err != nil {
		return nil, err
	}
	m.training.Warnings = slices.Concat(t.warnings, book.warnings, posterior.Shortfalls(m.accounts), emptyTopics, m.training.Documents.blankWarnings(docs))
	if someIgnored {
		if err := m.measureIgnored(ctx, t, f.team); err != nil {
			return nil, err
		}
	}
	return m, nil
}

// A fitting fills in a model.
type fitting struct {
	model *Model
	text  text
	cfg   Config
	team  *parallel.Team
}

func (f *fitting) fitAtOnce(ctx context.Context, program *fol.Program) (*ledger, error) {
	tr, book, err := f.train(ctx, f.text, program)
	if err != nil {
		return nil, err
	}
	f.model.training.Documents = tr.mixtures()
	f.keep(tr.state)
	before, err := f.sharesBefore(ctx, f.text, program, tr.steering.guide)
	book.setBefore(before)
	return book, err
}

// train fits a state to t, which the program is bound to.
func (f *fitting) train(ctx context.Context, t text, program *fol.Program) (*trainer, *ledger, error) {
	g, err := newGuide(ctx, program, t, nil, f.team)
	if err != nil {
		return nil, nil, err
	}
	cells := newGrid(t, indexes(t.Len()), g.marks, f.cfg.keepsPeaks, f.team)
	if err := f.checkMemory(cells); err != nil {
		return nil, nil, err
	}
	s := newState(cells, f.cfg.Topics, f.team)
	tr := &trainer{state: s, steering: newSteering(g, s), cfg: f.cfg}
	if f.model.training.Sweeps, err = tr.train(ctx, false); err != nil {
		return nil, nil, err
	}
	return tr, tr.steering.ledger(program.Warnings()), nil
}

// keep gives the model a state's topics and priors.
func (f *fitting) keep(s *state) {
	f.model.alpha, f.model.beta = slices.Clone(s.alpha), s.beta
	setTopics(f.model, s.wordRow, f.team)
}

// sharesBefore returns the rules' shares in a fit without them, or nil.
func (f *fitting) sharesBefore(ctx context.Context, t text, program *fol.Program, g *guide) ([]float64, error) {
	if !g.any() || f.cfg.NoBaseline {
		return nil, ctx.Err()
	}
	started := time.Now()
	defer func() { f.model.training.Baseline = time.Since(started) }()
	return f.model.baseline(ctx, program, t, g, f.cfg, f.team)
}
