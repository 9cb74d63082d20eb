package lda

import (
	"cmp"
	"context"
	"runtime"
	"slices"

	"github.com/regbayes/regbayes/fol"
	"github.com/regbayes/regbayes/internal/parallel"
	"github.com/regbayes/regbayes/posterior"
)

// A folding fits documents to a model's topics, first freely and then under rules, whose shares tie
// the documents to each other.
type folding struct {
	model *Model
	rules *fol.Rules
	saved bool                // the rules are the model's own, so words that the documents lack go unremarked
	skip  func(fol.Rule) bool // nil, or the rules to leave out

	freeSweeps, ruledSweeps int
	pass                    pass
	measureFree, keepsPeaks bool
	start                   *ledger // if not nil, linked rules start from these multipliers
}

// foldInRuled applies rules to new documents. saved says that they are the model's own.
func (m *Model) foldInRuled(ctx context.Context, t text, rules *fol.Rules, saved bool, team *parallel.Team) (_ *Prediction, err error) {
	f := &folding{model: m, rules: rules, saved: saved, freeSweeps: 30, ruledSweeps: 30, measureFree: true}
	batches := [][]int{indexes(t.Len())}
	if !m.sample.takesAtOnce(t.size()) {
		batches = t.batches(spreadOut(t.Len()), m.sample)
		f.freeSweeps, f.ruledSweeps, f.pass = 10, 10, pass{overshoot: 0.5}
	}
	p := &Prediction{Mixtures: newMixtures(t.Len(), len(m.names))}
	book, err := f.foldEach(ctx, t, batches, team, func(s *state, docs []int, _ []int) { s.copyMixtures(p.Mixtures, docs) })
	if err != nil {
		return nil, err
	}
	p.Rules, err = book.accounts()
	p.Warnings = slices.Concat(book.warnings, posterior.Shortfalls(p.Rules))
	return p, err
}

// foldEach folds in batches of documents, each apart from the others. It shows use each one's state,
// with the model's word for each of the state's, and may do so for several at once.
func (f *folding) foldEach(ctx context.Context, t text, batches [][]int, team *parallel.Team, use func(s *state, docs []int, words []int)) (book *ledger, err error) {
	ledgers, faults := make([]*ledger, len(batches)), make([]error, len(batches))
	fold := func(i int, team *parallel.Team) {
		part, words := t.part(batches[i]).narrowed()
		var s *state
		if s, ledgers[i], faults[i] = f.fold(ctx, part, words, team); faults[i] == nil {
			use(s, batches[i], words)
		}
	}
	if len(batches) == 1 {
		fold(0, team)
		return ledgers[0], faults[0]
	}
	team.Each(len(batches), func(_, i int) {
		if faults[i] = ctx.Err(); faults[i] == nil {
			fold(i, parallel.NewTeam(1))
		}
		if i%4 == 0 {
			runtime.GC() // else finished batches pile up until they weigh as much as the corpus
		}
	})
	if err := cmp.Or(faults...); err != nil {
		return nil, err
	}
	for _, other := range ledgers {
		book = book.merge(other)
	}
	return book, nil
}

func (f *folding) bind(t text) (*fol.Program, error) {
	program, err := fol.Bind(f.rules, t.Corpus, fol.Domain{Topics: len(f.model.names), Fitted: fol.Join(f.model.rules), Saved: f.saved})
	if err == nil && f.skip != nil {
		program, _ = program.Without(f.skip)
	}
	return program, err
}

func (f *folding) fold(ctx context.Context, t text, words []int, team *parallel.Team) (*state, *ledger, error) {
	program, err := f.bind(t)
	if err != nil {
		return nil, nil, err
	}
	g, err := newGuide(ctx, program, t, f.start, team)
	if err != nil {
		return nil, nil, err
	}
	s := newState(newGrid(t, indexes(t.Len()), g.marks, f.keepsPeaks, team), len(f.model.names), team)
	s.frozen, s.alpha = true, f.model.alpha
	for v, own := range words {
		copy(s.wordRow(v), f.model.row(own))
	}
	untilted := make([][]float32, len(g.classes))
	for sweep := 1; sweep <= f.freeSweeps && ctx.Err() == nil; sweep++ {
		s.sweep(untilted, f.pass)
	}
	var before []float64
	if f.measureFree {
		before = g.measure(s, nil)
	}
	st := newSteering(g, s)
	if f.start != nil && st.linkage != nil {
		st.linkage.fallIn(f.model.sizes)
		st.linkage.resume(f.start)
	}
	for sweep := 1; sweep <= f.ruledSweeps && ctx.Err() == nil; sweep++ {
		st.steer(sweep)
		if sweep == f.ruledSweeps {
			s.sweep(st.tilts, pass{})
		} else {
			s.sweep(st.tilts, f.pass)
		}
	}
	if err := cmp.Or(ctx.Err(), st.land(ctx)); err != nil {
		return nil, nil, err
	}
	s.frozen = false // from here on its counts are the documents' own
	s.recount()
	book := st.ledger(program.Warnings())
	book.setBefore(before)
	return s, book, nil
}
