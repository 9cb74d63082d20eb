package neural

import (
	"context"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/regbayes/regbayes/corpus"
	"github.com/regbayes/regbayes/fol"
	"github.com/regbayes/regbayes/internal/parallel"
)

// A trainer is one fit.
type trainer struct {
	*course
	Config
	student Student
	dealer  *dealer
	record
	review *review // of the weights at the end of the last epoch

	batch    selection
	p        []float64
	gradient []float32
}

// A record is what a fit keeps from epoch to epoch, besides the student's own state.
type record struct {
	history []Epoch
	// average is a running mean of the weights, which scores better and more steadily than the last of them.
	average   []float32
	snapshots int // in the average
	best      []float32
}

func fit(ctx context.Context, job task, docs *corpus.Corpus, rules *fol.Rules, newStudent Architecture, cfg Config) (*Model, error) {
	if err := cfg.check(); err != nil {
		return nil, err
	}
	c, err := newCourse(ctx, job, docs, rules, cfg)
	if err != nil {
		return nil, err
	}
	t := &trainer{course: c, Config: cfg.withDefaults(job.recipe(), len(c.train.units))}
	t.dealer = newDealer(c, t.Batch)

	var cleanups []func()
	defer func() {
		for _, cleanup := range cleanups {
			cleanup()
		}
	}()
	t.student, err = newStudent(ctx, Lesson{
		Docs: c.docs, Spans: c.train.spans, Outcomes: c.outcomes, Seed: t.Seed, Threads: t.Threads,
		Cleanup: func(f func()) { cleanups = append(cleanups, f) },
	})
	if err != nil {
		return nil, err
	}
	weights, _ := t.student.State()
	t.average, t.best = slices.Clone(weights), slices.Clone(weights)
	if err := t.run(ctx, rules); errors.Is(err, errNotFinite) {
		return nil, fmt.Errorf("training failed in epoch %d: %w, so the loss is NaN; try another --seed, or other --vectors", len(t.history)+1, err)
	} else if err != nil {
		return nil, err
	}
	return t.conclude(ctx, docs, rules)
}

func (t *trainer) run(ctx context.Context, rules *fol.Rules) (err error) {
	saver := t.newSaver(rules)
	if err := saver.resume(); err != nil {
		return err
	}
	if t.review = new(review); t.isSteered() {
		if t.review, err = t.assess(ctx, t.student.Network(t.average), false); err != nil {
			return err
		}
	}
	for len(t.history) < t.lastEpoch() {
		progress, err := t.epoch(ctx)
		if err != nil {
			return err
		}
		if t.review, err = t.assess(ctx, t.student.Network(t.average), false); err != nil {
			return err
		}
		ended := t.review.Epoch
		ended.Loss, ended.Imitation = progress.Loss, t.imitation(float64(progress.Epoch))
		t.history = append(t.history, ended)
		if ended.Kept = t.keeps(); ended.Kept {
			t.history[len(t.history)-1] = ended
			copy(t.best, t.average)
		}
		if err := saver.save(); err != nil {
			return err
		}
		progress.Epochs, progress.Ended = t.lastEpoch(), &ended
		t.report(progress)
	}
	return nil
}

func (t *trainer) report(p Progress) {
	if t.Progress != nil {
		t.Progress(p)
	}
}

// imitation is π after so many epochs.
func (t *trainer) imitation(epochs float64) float64 {
	if t.weak {
		return 1
	}
	return min(*t.Imitation, 1-math.Pow(t.job.recipe().decay, epochs))
}

// epoch makes one pass over the data.
func (t *trainer) epoch(ctx context.Context) (Progress, error) {
	const snapshots = 16 // of the weights, for their average
	done := len(t.history)
	random := rand.New(rand.NewPCG(t.Seed, firstEpochStream+uint64(done)))
	batches := t.dealer.deal(random)
	progress, loss, sites := Progress{Epoch: done + 1, Epochs: t.lastEpoch(), Batches: len(batches), Weak: t.byRules}, 0.0, 0
	for i, units := range batches {
		if err := ctx.Err(); err != nil {
			return progress, err
		}
		t.choose(&t.batch, units)
		batchLoss, err := t.step(ctx, t.imitation(float64(done)+float64(i)/float64(len(batches))), random.Uint64())
		if err != nil {
			return progress, err
		}
		if (i+1)*snapshots/len(batches) > i*snapshots/len(batches) {
			t.snapshot()
		}
		loss, sites = loss+batchLoss, sites+len(t.batch.sites)
		progress.Batch, progress.Loss = i+1, loss/float64(sites)
		t.report(progress)
	}
	if slices.ContainsFunc(t.average, func(w float32) bool { return !(math.Abs(float64(w)) <= math.MaxFloat32) }) { // pooling can hide these from the loss
		return progress, errNotFinite
	}
	return progress, nil
}

// step trains on the batch, and returns its loss:
//
//	labelled    (1 − π)·CE(y, p) + π·CE(q, p)
//	unlabelled  π·CE(q, p)
func (t *trainer) step(ctx context.Context, pi float64, seed uint64) (loss float64, err error) {
	const negligible = 1e-9 // a smaller gradient is dropped, before its square becomes denormal
	logits, aside := t.student.Forward(t.batch.spans, seed)
	if len(logits) != len(t.batch.sites)*t.outcomes {
		return 0, fmt.Errorf("the student gave %d logits, for %d rows of %d", len(logits), len(t.batch.sites), t.outcomes)
	}
	if t.p, err = softmax(t.p, logits, t.outcomes); err != nil {
		return 0, err
	}
	q := t.p
	if *t.Imitation > 0 {
		if q, err = t.teach(ctx, aside); err != nil {
			return 0, err
		}
	}
	t.gradient = slices.Grow(t.gradient[:0], len(logits))[:len(logits)]
	for i, site := range t.batch.sites {
		row := i * t.outcomes
		p, q, weight := t.p[row:][:t.outcomes], q[row:][:t.outcomes], pi
		labelWeight := 1 - pi
		if t.truth[site] == unlabelled {
			if labelWeight = 0; t.review.targets != nil {
				q, weight = t.review.target(site)
				weight *= pi
			}
		}
		top := slices.Index(logits[row:], slices.Max(logits[row:][:t.outcomes]))
		logZ := float64(logits[row+top]) - math.Log(p[top])
		for k := range p {
			target := weight * q[k]
			if int32(k) == t.truth[site] {
				target += labelWeight
			}
			loss += target * (logZ - float64(logits[row+k]))
			g := (weight+labelWeight)*p[k] - target
			if t.gradient[row+k] = 0; math.Abs(g) > negligible {
				t.gradient[row+k] = float32(g / float64(len(t.batch.units)))
			}
		}
	}
	t.student.Backward(t.gradient)
	return loss, nil
}

// teach returns the batch's q, at the multipliers of the last review.
func (t *trainer) teach(ctx context.Context, aside Reader) ([]float64, error) {
	table, features, err := t.pose(&t.batch, t.train.features, t.p, aside)
	if err != nil {
		return nil, err
	}
	t.review.charge(features)
	if features = slices.DeleteFunc(features, func(f fol.Feature) bool { return !f.Touches() }); len(features) == 0 {
		return t.p, nil
	}
	return table.Marginals(ctx, features)
}

// snapshot adds the weights to their average. The n-th snapshot weighs about n³, so the last quarter
// of the fit counts for two thirds, however long it is (Shamir and Zhang, 2013).
func (t *trainer) snapshot() {
	const power = 3
	weights, _ := t.student.State()
	t.snapshots++
	rate := float32(power+1) / float32(power+t.snapshots)
	if t.Published {
		copy(t.average, weights)
		return
	}
	team := parallel.NewTeam(t.Threads)
	defer team.Close()
	team.Ranges(len(weights), func(_, start, end int) {
		weights := weights[start:end]
		average := t.average[start:][:len(weights)]
		for i, w := range weights {
			average[i] += rate * (w - average[i])
		}
	})
}
