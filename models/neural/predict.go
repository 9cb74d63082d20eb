package neural

import (
	"cmp"
	"context"
	"errors"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/regbayes/regbayes/corpus"
	"github.com/regbayes/regbayes/fol"
	"github.com/regbayes/regbayes/posterior"
)

// PredictOptions change how a model answers. The zero value gives the teacher's answer.
type PredictOptions struct {
	// Student asks for the bare network's answer.
	Student bool
	// Rules replace the saved rules. Their shares are met on the data at hand, whereas the saved rules
	// pay the multipliers that the fit found.
	Rules *fol.Rules
	// Threads, by default all, run the network; the answer does not depend on them. Rules may use every
	// core. To bound them too, set [runtime.GOMAXPROCS].
	Threads int
	// Series, if the data comes in batches, is the same for each. See [Model.Streams].
	Series *Series
}

// A Prediction answers at each site: a document for a classifier, and a token for a tagger.
type Prediction struct {
	Outcomes []string
	P        []float64 // sites × outcomes
	// Best indexes Outcomes. The teacher's is the likeliest choice for all sites together.
	Best     []int32
	Rules    []posterior.Account // what they did on this data
	Warnings []string

	job      task
	layout   *layout
	student  posterior.Table
	features []fol.Feature
	solution *posterior.Solution // nil for the student
}

// Label returns the answer at a site. For a tagger's answers in the user's scheme, see [Prediction.Tags].
func (p *Prediction) Label(site int) string { return p.Outcomes[p.Best[site]] }

// Probabilities returns those of one site's outcomes.
func (p *Prediction) Probabilities(site int) []float64 {
	return p.P[site*len(p.Outcomes):][:len(p.Outcomes)]
}

// Predict answers for docs, which should be read with [Model.Options].
func (m *Model) Predict(ctx context.Context, docs *corpus.Corpus, o PredictOptions) (*Prediction, error) {
	if docs.Settings() != m.settings {
		return nil, errors.New("the documents were not read as the model's were; read them with its Options")
	}
	outcomes := m.job.outcomes()
	p := &Prediction{Outcomes: slices.Clip(outcomes), job: m.job, layout: m.job.cut(docs)}
	read := m.network.Reader(docs, o.Threads)
	probabilities, err := readAll(ctx, read, p.layout, len(outcomes))
	if err != nil {
		return nil, err
	}
	p.student = posterior.Table{Outcomes: len(outcomes), P: probabilities, Place: p.layout.place}
	series := cmp.Or(o.Series, &Series{})
	if o.Student || len(probabilities) == 0 {
		p.P, p.Best = probabilities, likeliest(p.student)
	} else if err := m.teach(ctx, p, read, o.Rules, series); err != nil {
		return nil, err
	}
	series.add(p)
	return p, nil
}

// readAll runs the network on every unit, so many at a time that it can be interrupted.
func readAll(ctx context.Context, read Reader, l *layout, outcomes int) ([]float64, error) {
	const tokensAtOnce = 1 << 18
	p := make([]float64, l.sites()*outcomes)
	for start, end := 0, 0; start < len(l.spans); start = end {
		for tokens := 0; end < len(l.spans) && tokens < tokensAtOnce; end++ {
			tokens += 1 + l.spans[end].End - l.spans[end].Start
		}
		_, err := softmax(p[int(l.starts[start])*outcomes:], read(l.spans[start:end]), outcomes)
		if err := errors.Join(err, ctx.Err()); err != nil {
			return nil, err
		}
	}
	return p, nil
}

// teach projects the student's answer onto the saved rules, or onto others.
func (m *Model) teach(ctx context.Context, p *Prediction, read Reader, others *fol.Rules, series *Series) error {
	rules := m.rules
	if others != nil {
		rules = m.job.complete(others)
	}
	t, err := newTeacher(m.job, p.layout, rules, fol.Domain{Probabilities: p.student.P, Saved: others == nil, Series: &series.rules})
	if err != nil {
		return err
	}
	t.read = read
	if p.features, err = t.program.Ground(nil); err != nil {
		return err
	}
	fitted := make([]*posterior.Account, len(p.features))
	for l := range p.features {
		f := &p.features[l]
		if !posterior.Learns(f.Rule) && (others != nil || !isFitted(f.Rule)) {
			continue
		}
		i := slices.IndexFunc(m.accounts, func(a posterior.Account) bool { return a.Name == f.Name })
		if i < 0 {
			return f.Errorf(`rule %s was not in the fit, so it has learned nothing; fit again with it, or put a number in place of "learned"`, f.Name)
		}
		fitted[l] = &m.accounts[i]
		charge(f, fitted[l].Multiplier)
	}
	if err := p.solve(ctx); err != nil {
		return err
	}
	for l, was := range fitted {
		if a := &p.Rules[l]; was != nil {
			if a.Low, a.High, a.Reliability = was.Low, was.High, was.Reliability; math.IsNaN(was.Low) {
				a.Status = was.Status
			}
		}
	}
	return nil
}

// solve projects the student's answer onto the features.
func (p *Prediction) solve(ctx context.Context) error {
	s, err := p.student.Apply(ctx, p.features)
	if err == nil {
		p.solution, p.P, p.Best, p.Rules, p.Warnings = s, s.Q, s.Best, s.Accounts, s.Warnings
	}
	return err
}

func likeliest(t posterior.Table) []int32 {
	best := make([]int32, len(t.P)/t.Outcomes)
	for site := range best {
		best[site] = int32(floats.MaxIdx(t.P[site*t.Outcomes:][:t.Outcomes]))
	}
	return best
}
