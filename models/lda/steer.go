package lda

import (
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/regbayes/regbayes/internal/kernel"
	"github.com/regbayes/regbayes/posterior"
)

// A steering keeps a state's ruled tokens on target. Before a sweep it looks at the distributions
// that they would take unruled, which are independent factors, and has posterior project them. The
// multipliers come back as one tilt for each class.
type steering struct {
	*guide
	state      *state
	factors    []posterior.Group // by class: a row for each cell
	masks      [][][]float32     // by class and outcome: 1 on the outcome's topics
	tracker    *posterior.Tracker
	mu         []float64
	tolerances []float64
	tilts      [][]float32
	linkage    *linkage // nil if no rule links tokens
}

func newSteering(g *guide, s *state) *steering {
	st := &steering{
		guide: g, state: s, factors: slices.Clone(g.groups), masks: make([][][]float32, len(g.classes)),
		mu: make([]float64, len(g.goals)), tilts: make([][]float32, len(g.classes)),
	}
	for _, b := range s.blocks {
		for i, r := range b.runs[1:] {
			if r.class == 0 {
				continue
			}
			group := &st.factors[r.class]
			b.runs[i+1].factor = int32(len(group.Weights))
			for _, cell := range b.cells[r.start:r.end] {
				group.Weights = append(group.Weights, float64(cell.Count))
			}
		}
	}
	for c, outcomeOf := range g.outcomeOf {
		group := &st.factors[c]
		if outcomeOf == nil {
			continue
		}
		group.P, st.tilts[c] = make([]float64, len(group.Weights)*group.Outcomes), slices.Repeat([]float32{1}, s.topics)
		for range group.Outcomes {
			st.masks[c] = append(st.masks[c], make([]float32, s.topics))
		}
		for k, outcome := range outcomeOf {
			st.masks[c][outcome][k] = 1
		}
	}
	for _, goal := range g.goals {
		st.tolerances = append(st.tolerances, float64(goal.Groundings)*min(1e-3, roughly(goal)/2+1e-7))
	}
	st.tracker = posterior.NewTracker(st.factors, g.constraints)
	if g.memberOf != nil {
		st.linkage = newLinkage(g, s, st.tilts)
	}
	return st
}

// look fills the factors from the present counts. Masking all topics but an outcome's makes the
// kernel's norm the inverse of that outcome's probability.
func (st *steering) look() {
	s := st.state
	s.prepareWorkers()
	s.team.Each(len(s.blocks), func(worker, i int) {
		w, b := s.workers[worker], &s.blocks[i]
		for _, r := range b.runs[1:] {
			group := &st.factors[r.class]
			for outcome, mask := range st.masks[r.class] {
				w.tilt(mask)
				w.weigh(b.slice(r.start, r.end, s.width), func(cells []kernel.Cell, _ []uint16, first int) {
					p := group.P[(int(r.factor)+first)*group.Outcomes+outcome:]
					for j, norm := range w.norms[:len(cells)] {
						p[j*group.Outcomes] = float64(1 / norm)
					}
				})
			}
		}
	})
}

// steer moves the multipliers to where the next sweep needs them. Sweeps count from 1.
func (st *steering) steer(sweep int) {
	st.track()
	if st.linkage != nil {
		st.linkage.steer(sweep)
	}
}

// track steers the classes, and reports whether their multipliers stood still.
func (st *steering) track() (still bool) {
	if st.classOf == nil {
		return true
	}
	st.look()
	before := slices.Clone(st.mu)
	st.tracker.Track(st.mu, st.tolerances)
	var logs []float64
	for c, group := range st.groups {
		logs = append(logs[:0], make([]float64, group.Outcomes)...)
		for _, t := range group.Terms {
			floats.AddScaled(logs, st.mu[t.Rule], t.Values)
		}
		st.setTilt(c, logs)
	}
	return slices.Equal(before, st.mu)
}

func (st *steering) setTilt(class int, logs []float64) {
	top := slices.Max(logs)
	for outcome, x := range logs {
		if logs[outcome] = 0; x-top > kernel.LeastLog {
			logs[outcome] = math.Exp(x - top)
		}
	}
	for k, outcome := range st.outcomeOf[class] {
		st.tilts[class][k] = float32(logs[outcome])
	}
}

// land solves for the multipliers exactly, and gives the ruled tokens their projected distributions.
// All are weighed against the same counts, so the shares are the ones solved for.
func (st *steering) land(ctx context.Context) (err error) {
	if !st.any() {
		return nil
	}
	linked := make([]float64, len(st.mu))
	if st.linkage != nil {
		if linked, err = st.linkage.land(ctx, st.track); err != nil {
			return err
		}
	}
	st.look()
	projection, err := st.project(ctx, st.factors, st.mu)
	if err != nil {
		return err
	}
	floats.AddTo(st.mu, projection.Multipliers, linked)
	for c, outcomeOf := range st.outcomeOf {
		if outcomeOf != nil {
			st.setTilt(c, projection.LogTilt(c))
		}
	}
	s := st.state
	s.team.Each(len(s.blocks), func(worker, i int) {
		w, b := s.workers[worker], &s.blocks[i]
		for _, r := range b.runs[1:] {
			w.tilt(st.tilts[r.class])
			w.weigh(b.slice(r.start, r.end, s.width), func(cells []kernel.Cell, psi []uint16, _ int) { w.store(psi, len(cells)) })
		}
	})
	return nil
}

// classMass returns the tokens that each class has in each topic, or nil for a class with none.
func (s *state) classMass(classes int) [][]float64 {
	mass := make([][]float64, classes)
	for _, b := range s.blocks {
		for _, r := range b.runs[1:] {
			if r.class == 0 {
				continue
			}
			if mass[r.class] == nil {
				mass[r.class] = make([]float64, s.topics)
			}
			byTopic := mass[r.class]
			for c := int(r.start); c < int(r.end); c++ {
				count := float64(b.cells[c].Count) / kernel.Unit
				for k, p := range b.psi[c*s.width:][:s.topics] {
					byTopic[k] += count * float64(p)
				}
			}
		}
	}
	return mass
}
