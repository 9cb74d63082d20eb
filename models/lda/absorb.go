package lda

import (
	"context"
	"fmt"
	"runtime"
	"slices"
	"sync"

	"gonum.org/v1/gonum/floats"

	"github.com/regbayes/regbayes/fol"
	"github.com/regbayes/regbayes/internal/suggest"
)

// fitInBatches fits a sample, and goes on by stepwise EM (Cappé and Moulines, 2009): each round folds in
// a few batches, and their counts replace part of the topics'. After the opening rounds every document
// is folded in once, and the sum of those counts is the model.
//
// Loose rules join only in that last pass. They are costly, and would deform topics that are still forming.
func (f *fitting) fitInBatches(ctx context.Context, whole *fol.Program) (*ledger, error) {
	const openingRounds = 16
	m, warnings := f.model, whole.Warnings()
	sample, batches := f.text.divide(f.cfg.sample, whole.Listed())
	runtime.GC() // of the rules' index of the whole corpus
	a := &absorber{fitting: f, round: f.newTable(), recent: f.newTable(), steps: len(batches)}
	// More sweeps of a batch do not improve the topics.
	a.how = &folding{model: m, rules: m.rules, saved: true, skip: fol.Rule.Ignored, freeSweeps: 3, ruledSweeps: 2, pass: pass{overshoot: 0.5}, keepsPeaks: f.cfg.keepsPeaks}
	before, err := a.start(ctx, sample, slices.Sorted(slices.Values(slices.Concat(batches[:roundBatches/2]...))))
	if err != nil {
		return nil, err
	}
	runtime.GC() // of the sample's state

	var opening [][]int
	for i := 0; i < openingRounds*roundBatches && f.cfg.Response == nil; i++ { // they would undo the supervision
		opening, a.steps = append(opening, batches[len(batches)-1-i%len(batches)]), a.steps+1
	}
	if _, err := a.absorb(ctx, opening); err != nil {
		return nil, err
	}
	m.training.Documents, m.training.Batches = newMixtures(f.text.Len(), f.cfg.Topics), len(batches)
	a.all, a.how.skip = f.newTable(), fol.Rule.Ignored
	book, err := a.absorb(ctx, batches)
	if err != nil {
		return nil, err
	}
	setTopics(m, a.all.row, f.team)
	book.setBefore(before)
	book.warnings = slices.Concat(warnings, slices.DeleteFunc(book.warnings, func(w string) bool { return slices.Contains(warnings, w) }), a.warnings)
	return book, nil
}

// An absorber takes batches into a model's topics.
type absorber struct {
	*fitting
	how         *folding
	mutex       sync.Mutex
	round       table // whole numbers, so the order in which batches finish does not matter
	recent      table // which the topics are read from
	all         table // empty until the last pass
	done, steps int   // batches
	warnings    []string
}

// start fits the sample. It first tries the rules on fewer documents, to find the loose ones, and returns
// their shares there in a rule-free fit.
func (a *absorber) start(ctx context.Context, sample, trial []int) (before []float64, err error) {
	t := a.text.part(trial)
	program, err := a.how.bind(t)
	if err != nil {
		return nil, err
	}
	g, err := newGuide(ctx, program, t, nil, a.team)
	if err != nil {
		return nil, err
	}
	loose, spanning := map[string]bool{}, []string(nil)
	for l, goal := range g.goals {
		if loose[goal.Name] = g.linked[l] && g.loose.has[l]; g.spansDocuments[l] {
			spanning = append(spanning, goal.Name)
		}
	}
	if spanning != nil {
		a.warnings = []string{fmt.Sprintf("a corpus this large is taken in %d batches, and these rules link and count only the tokens that meet in one: %s",
			a.steps, suggest.List(spanning))}
	}
	a.how.skip = func(r fol.Rule) bool { return r.Ignored() || loose[r.Name] }
	if err := a.fitSample(ctx, sample); err != nil {
		return nil, err
	}
	return a.sharesBefore(ctx, t, program, g)
}

// fitSample gives the model its priors and its first topics.
func (a *absorber) fitSample(ctx context.Context, sample []int) error {
	t := a.text.part(sample)
	program, err := a.how.bind(t)
	if err != nil {
		return err
	}
	if a.cfg.Response != nil {
		a.cfg.Response = sampledResponse{a.cfg.Response, sample, a.text.Len()}
	}
	var tr *trainer
	if tr, a.how.start, err = a.train(ctx, t, program); err != nil {
		return err
	}
	keep := func() {
		a.keep(tr.state)
		clear(a.recent.counts)
		a.recent.add(tr.state, indexes(t.words))
	}
	if keep(); a.cfg.Response == nil {
		tr.revive(ctx, keep)
	}
	return nil
}

// absorb folds in batches a round at a time, and returns the sum of their ledgers.
func (a *absorber) absorb(ctx context.Context, batches [][]int) (*ledger, error) {
	m, isLast := a.model, a.all.counts != nil
	kept := 0.5 // of the recent counts, in each round
	if a.cfg.Response != nil {
		kept = 1
	}
	var book *ledger
	for round := range slices.Chunk(batches, roundBatches) {
		clear(a.round.counts)
		latest, err := a.how.foldEach(ctx, a.text, round, a.team, func(s *state, docs, words []int) {
			if isLast {
				s.copyMixtures(m.training.Documents, docs)
			}
			a.mutex.Lock()
			defer a.mutex.Unlock()
			a.round.add(s, words)
		})
		if err != nil {
			return nil, err
		}
		if a.how.start, book = latest, book.merge(latest); isLast {
			floats.Add(a.all.counts, a.round.counts)
		}
		floats.AddScaledTo(a.recent.counts, a.round.counts, kept, a.recent.counts)
		setTopics(m, a.recent.row, a.team)
		if a.done += len(round); a.cfg.Progress != nil {
			a.cfg.Progress(Progress{Sweep: m.training.Sweeps + a.done, Sweeps: m.training.Sweeps + a.steps})
		}
	}
	return book, nil
}

// A table has counts for each word and topic.
type table struct {
	topics int
	counts []float64
}

func (f *fitting) newTable() table {
	return table{f.cfg.Topics, make([]float64, f.text.words*f.cfg.Topics)}
}

func (t table) row(v int) []float64 { return t.counts[v*t.topics:][:t.topics] }

// add takes in a state's counts. words gives the table's word for each of the state's.
func (t table) add(s *state, words []int) {
	for v, own := range words {
		row := t.row(own)
		for k, count := range s.wordRow(v) {
			row[k] += float64(count)
		}
	}
}
