package neural

import (
	"context"
	"math"
	"runtime"
	"slices"

	"github.com/regbayes/regbayes/corpus"
	"github.com/regbayes/regbayes/fol"
	"github.com/regbayes/regbayes/internal/gather"
	"github.com/regbayes/regbayes/posterior"
)

// A review is what the rules and the dev data make of one set of weights, without dropout. It settles
// all that a batch is too small to settle: a share solved there would force every batch to hold it.
type review struct {
	Epoch
	network  Network
	solution *posterior.Solution // on the training part; nil if nothing needed it
	warnings []string
	dev      posterior.Table // the network on the dev part
	onDev    []fol.Feature   // and the rules there, at the multipliers found

	// targets holds the solution's Q for each site, if unlabelled sites are to learn from it. With no
	// label to hold them, a share's multiplier would push their own p on past the share, step after step.
	targets  []float64
	outcomes int
}

// charge makes the fitted rules among features pay the review's multipliers.
func (r *review) charge(features []fol.Feature) {
	for l := 0; r.solution != nil && l < len(features); l++ {
		charge(&features[l], r.solution.Accounts[l].Multiplier)
	}
}

// target returns what an unlabelled site should learn, and how much that counts: from 0 where the
// teacher has no idea, so that the student is free to generalise there, to 1 where it is certain.
func (r *review) target(site int32) (q []float64, confidence float64) {
	q, chance := r.targets[int(site)*r.outcomes:][:r.outcomes], 1/float64(r.outcomes)
	return q, max(slices.Max(q)-chance, 0) / (1 - chance)
}

// isLed reports whether unlabelled units learn from the review's targets.
func (t *trainer) isLed() bool {
	return !t.Published && *t.Imitation > 0 && slices.ContainsFunc(t.train.units, func(u int32) bool { return !t.isLabelled(u) })
}

// isSteered reports whether the batches need anything of a review.
func (t *trainer) isSteered() bool {
	return t.isLed() || slices.ContainsFunc(t.train.features, func(f fol.Feature) bool { return isFitted(f.Rule) })
}

// assess reviews a network. The final review accounts for every rule, whether or not training needs it.
func (t *trainer) assess(ctx context.Context, network Network, final bool) (*review, error) {
	r := &review{network: network, outcomes: t.outcomes}
	read := r.network.Reader(t.docs, t.Threads)
	dev, onDev, err := t.posePart(ctx, &t.dev, read)
	if err != nil {
		return nil, err
	}
	if final || t.isSteered() {
		train, onTrain, err := t.posePart(ctx, &t.train, read)
		if err != nil {
			return nil, err
		}
		if r.warnings, err = t.learn(ctx, onTrain, dev, onDev, read); err != nil {
			return nil, err
		}
		if r.solution, err = train.Apply(ctx, onTrain); err != nil {
			return nil, err
		}
	}
	if !final && t.isLed() {
		r.targets = make([]float64, t.sites()*t.outcomes)
		for i, site := range t.train.sites {
			copy(r.targets[int(site)*t.outcomes:], r.solution.Q[i*t.outcomes:][:t.outcomes])
		}
	}
	r.charge(onDev)
	if r.dev, r.onDev = dev, onDev; final || len(t.dev.units) == 0 {
		return r, nil
	}
	return r, t.scoreDev(ctx, &r.Epoch, dev, onDev)
}

// posePart runs the network on a part, and poses the problem of projecting it.
func (t *trainer) posePart(ctx context.Context, p *part, read Reader) (posterior.Table, []fol.Feature, error) {
	if len(p.units) == 0 {
		return posterior.Table{}, slices.Clone(p.features), nil
	}
	probabilities, err := readAll(ctx, read, t.narrowed(&p.selection), t.outcomes)
	if err != nil {
		return posterior.Table{}, nil, err
	}
	return t.pose(&p.selection, p.features, probabilities, read)
}

func (t *trainer) scoreDev(ctx context.Context, e *Epoch, dev posterior.Table, features []fol.Feature) error {
	const leastProbability = 1e-6 // a hard rule may forbid the label
	s, err := dev.Apply(ctx, features)
	if err != nil {
		return err
	}
	l, truth := t.narrowed(&t.dev.selection), gather.At(t.truth, t.dev.sites)
	e.Student, e.Teacher = t.job.merit(score(t.judge, l, likeliest(dev), truth)), t.job.merit(score(t.judge, l, s.Best, truth))
	q := s.Q
	if t.byRules { // the teacher is right by definition
		q, e.Teacher = dev.P, e.Student
	}
	for site, k := range truth {
		if t.isKnown(k) {
			e.DevLoss -= math.Log(max(q[site*t.outcomes+int(k)], leastProbability)) / float64(len(truth))
		}
	}
	return nil
}

// conclude makes the model, from the best weights.
func (t *trainer) conclude(ctx context.Context, docs *corpus.Corpus, rules *fol.Rules) (*Model, error) {
	best := t.student.Network(t.best)
	t.student, t.average, t.review = nil, nil, nil // their memory is of more use to the last review
	runtime.GC()
	r, err := t.assess(ctx, best, true)
	if err != nil {
		return nil, err
	}
	contradictions, err := t.contradictions()
	if err != nil {
		return nil, err
	}
	m := &Model{
		job: t.job, network: r.network, settings: docs.Settings(), roles: docs.Roles(), rules: rules, accounts: r.solution.Accounts,
		history: t.history, stoppedEarly: len(t.history) >= peak(t.history)+t.Patience && !t.Published,
		warnings: slices.Concat(t.warnings, contradictions, r.warnings, r.solution.Warnings),
	}
	if t.job.kind() == Classifier {
		m.warnings = append(m.warnings, t.collapse(r.solution.Best)...)
	}
	if len(t.dev.units) == 0 {
		m.warnings = append(m.warnings, "there is too little data to hold any out, so the last epoch is kept unchecked; give --dev to have it scored")
	}
	if m.training, err = t.examine(ctx, r); err != nil {
		return nil, err
	}
	return m, nil
}
