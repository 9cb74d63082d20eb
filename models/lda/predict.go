package lda

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/regbayes/regbayes/corpus"
	"github.com/regbayes/regbayes/fol"
	"github.com/regbayes/regbayes/internal/kernel"
	"github.com/regbayes/regbayes/internal/parallel"
	"github.com/regbayes/regbayes/posterior"
)

// Options set up a prediction or an evaluation. The zero value works.
type Options struct {
	// Rules are applied to the new documents. By default Predict applies none, since the topics
	// have absorbed the model's own, and Evaluate measures the model's own.
	Rules *fol.Rules
	// Threads, by default all, infer the topics; the result does not depend on them. Rules may use every
	// core. To bound them too, set [runtime.GOMAXPROCS].
	Threads int
	// Rough has Predict, without rules, stop at a tenth of the precision: enough to average over documents.
	Rough bool
	// Blanks, if the documents come in batches, is the same for each. The warnings are then of all so far.
	Blanks *Blanks
}

// A Prediction is the topic proportions of new documents.
type Prediction struct {
	*Mixtures
	Rules    []posterior.Account // what Options.Rules did
	Warnings []string
}

// Predict folds documents in with the topics held fixed. Unless rules are given, a document's
// proportions do not depend on the others. docs must have been read with [Model.ReadOptions].
func (m *Model) Predict(ctx context.Context, docs *corpus.Corpus, o Options) (*Prediction, error) {
	t, err := m.read(docs)
	if err != nil {
		return nil, err
	}
	t.rough = o.Rough
	team := parallel.NewTeam(o.Threads)
	defer team.Close()
	p := &Prediction{}
	if o.Rules != nil {
		p, err = m.foldInRuled(ctx, t, o.Rules, false, team)
	} else {
		p.Mixtures, err = m.foldIn(ctx, t, team)
	}
	if err != nil {
		return nil, err
	}
	p.Warnings = slices.Concat(t.warnings, p.Warnings, cmp.Or(o.Blanks, &Blanks{}).add(p.Mixtures, docs))
	return p, nil
}

func (m *Model) read(docs *corpus.Corpus) (text, error) {
	if docs.Settings() != m.settings {
		return text{}, fmt.Errorf("the documents were read with %+v, the model's with %+v; read them with Model.ReadOptions()", docs.Settings(), m.settings)
	}
	t := newText(docs, len(m.words))
	for v, word := range m.words {
		if w, ok := docs.Lookup(word); ok {
			t.indexOf[w] = int32(v)
		}
	}
	return t, nil
}

func (m *Model) foldIn(ctx context.Context, t text, team *parallel.Team) (*Mixtures, error) {
	x := newMixtures(t.Len(), len(m.names))
	folders := make([]*folder, team.Size())
	team.Ranges(t.Len(), func(worker, start, end int) {
		if folders[worker] == nil {
			folders[worker] = m.newFolder(t)
		}
		for d := start; d < end && ctx.Err() == nil; d++ {
			counts, length := folders[worker].fold(d)
			x.set(d, counts, length, m.alpha)
		}
	})
	return x, ctx.Err()
}

// A folder fits one document at a time.
type folder struct {
	*worker
	*gatherer
	model    *Model
	local    []kernel.Cell
	psi      []uint16
	previous []float32
}

func (m *Model) newFolder(t text) *folder {
	width := kernel.Pad(len(m.names))
	f := &folder{worker: newWorker(width), gatherer: newGatherer(t, marks{}), model: m}
	f.Docs, f.Words = kernel.Aligned[float32](width), m.phi
	f.setAlpha(m.alpha)
	copy(f.Scale, slices.Repeat([]float32{1}, len(m.names)))
	return f
}

// fold sweeps a document until its counts stand still.
func (f *folder) fold(d int) (counts []float32, length int32) {
	const mostSweeps = 100
	tolerance, overshoot := float32(1e-3), float32(0.3) // of a proportion, in one sweep
	if f.text.rough {
		tolerance, overshoot = 1e-2, 0.5
	}
	gathered, length := f.gather(d)
	f.local = f.local[:0]
	for _, c := range gathered {
		f.local = append(f.local, c.Cell)
	}
	f.psi = append(f.psi[:0], make([]uint16, len(f.local)*len(f.Alpha))...)
	clear(f.Docs)
	p := pass{} // the first has nothing to overshoot from
	for sweep, moved := 0, true; sweep < mostSweeps && moved; sweep++ {
		f.previous = append(f.previous[:0], f.Docs...)
		f.update(stretch{cells: f.local, psi: f.psi}, p)
		p.overshoot = overshoot
		moved = differ(f.Docs, f.previous, tolerance*kernel.Unit*float32(length))
	}
	return f.Docs[:len(f.model.names)], length
}

func differ(a, b []float32, tolerance float32) bool {
	for k, x := range a {
		if change := x - b[k]; change*change > tolerance*tolerance {
			return true
		}
	}
	return false
}

// Blanks counts the documents of which a model can say nothing. The zero value has seen none.
type Blanks struct {
	blank, all int
	first      string
}

// add returns a warning if there have been any.
func (b *Blanks) add(x *Mixtures, docs *corpus.Corpus) []string {
	for d, length := range x.lengths {
		if length == 0 {
			if b.blank++; b.blank == 1 {
				b.first = docs.Place(d)
			}
		}
	}
	if b.all += x.Len(); b.blank == 0 {
		return nil
	}
	return []string{fmt.Sprintf("%d of %d documents have no word in the vocabulary, the first at %s; their rows have no topic", b.blank, b.all, b.first)}
}

func (x *Mixtures) blankWarnings(docs *corpus.Corpus) []string { return new(Blanks).add(x, docs) }
