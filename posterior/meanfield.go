package posterior

import (
	"cmp"
	"context"
	"fmt"
	"iter"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/regbayes/regbayes/internal/suggest"
)

const (
	// A coupled rule starts by shifting no site's log-odds by more than firstPull, and grows by
	// pullGrowth a sweep. At full strength from the start, the first sites to be visited would win.
	firstPull  = 0.1
	pullGrowth = 1.5
	// hardPull stands in for an infinite multiplier: it outweighs any odds that a float64 can hold.
	hardPull = 750

	maxSweeps = 300
	// atRest is the change in a probability that is not worth another sweep.
	atRest = 1e-5
	// roughly is the change that is not worth solving a chain again while the rules still grow.
	roughly = 3e-3
	// meanFieldPrecision is how far a share may miss its target under mean field.
	meanFieldPrecision = 1e-4
)

// A meanField treats the runs of large clusters as independent. Each feels a coupled rule as a
// pull: the rule's expected score on each outcome, given the other sites' probabilities.
type meanField struct {
	*solver
	clusters  []*cluster
	field     *Field
	memberOf  []int32   // for each site; −1 unless it is a member in one of the clusters
	pulls     []float64 // members × outcomes
	lastSteps []float64 // likewise, for members of chains
	paces     []float64 // the part of a step that each of those takes
	strength  []float64 // each rule's multiplier, so far
	rules     []int     // those with a part in the clusters

	pull, local []float64 // room for one row each
}

func newMeanField(s *solver, clusters []*cluster, memberOf []int32) *meanField {
	m := &meanField{
		solver: s, clusters: clusters, field: s.fieldAt(s.P), memberOf: memberOf,
		strength: make([]float64, len(s.features)), pull: make([]float64, s.Outcomes), local: make([]float64, s.Outcomes),
	}
	m.pulls = make([]float64, len(m.field.Sites())*s.Outcomes)
	if s.steps != nil {
		m.lastSteps, m.paces = make([]float64, len(m.pulls)), slices.Repeat([]float64{1}, len(m.field.Sites()))
	}
	for _, j := range s.joints {
		for _, site := range j.sites {
			memberOf[site] = -1
		}
	}
	for _, c := range clusters {
		for _, part := range c.parts {
			if !slices.Contains(m.rules, part.rule) {
				m.rules = append(m.rules, part.rule)
			}
		}
	}
	slices.Sort(m.rules)
	return m
}

// has reports whether a rule is left to mean field. Like pullOn and addScores, it works on nil.
func (m *meanField) has(rule int) bool { return m != nil && slices.Contains(m.rules, rule) }

// pullOn returns the log weights that the coupled rules add to an unknown, or nil.
func (m *meanField) pullOn(unknown int32) []float64 {
	if m == nil || int(unknown) >= len(m.memberOf) || m.memberOf[unknown] < 0 {
		return nil
	}
	return m.row(m.pulls, m.memberOf[unknown])
}

// addScores adds the expected scores of the clusters' parts.
func (m *meanField) addScores(scores []float64) {
	if m == nil {
		return
	}
	for _, c := range m.clusters {
		for _, part := range c.parts {
			scores[part.rule] += m.field.PartScore(part.rule, part.part)
		}
	}
}

// members yields the site and the number of each member in a run.
func (m *meanField) members(r run) iter.Seq2[int32, int] {
	return func(yield func(int32, int) bool) {
		for site := r.start; site < r.end; site++ {
			if member := m.memberOf[site]; member >= 0 && !yield(site, int(member)) {
				return
			}
		}
	}
}

// publish tells the field a run's probabilities.
func (m *meanField) publish(r run) {
	for site, member := range m.members(r) {
		m.field.Set(member, m.row(m.Q, site))
	}
}

// solve sweeps until the rules are at full strength, the targets are met and the sites are at rest.
func (m *meanField) solve(ctx context.Context) error {
	m.warn()
	m.begin()
	pacers := make([]Pacer, len(m.sought))
	for i, l := range m.sought {
		pacers[i].Mu = max(-hardPull, min(m.mu[l], hardPull))
	}
	if slices.ContainsFunc(m.sought, m.has) {
		return m.solveByTrials(ctx, pacers)
	}
	resting, growing, onTarget := make([]bool, len(m.clusters)), false, false
	for sweep := range maxSweeps {
		if err := ctx.Err(); err != nil {
			return err
		}
		grew := growing
		if growing = m.strengthen(); m.follow(pacers) || grew && !growing {
			if err := m.settleAll(); err != nil {
				return err
			}
			m.publishAll()
			clear(resting)
		}
		m.eachCluster(func(m *meanField, i int, c *cluster) {
			if growing || !onTarget {
				m.sweep(c, roughly)
			} else if !resting[i] {
				change := m.sweep(c, atRest/10)
				resting[i] = change < atRest || sweep > maxSweeps/2 && change < roughly // near a tie, rest comes very slowly
			}
		})
		// Once the targets are met, they need no second look until the sites have come to rest.
		if rested := !slices.Contains(resting, false); rested || !onTarget {
			if onTarget = m.pace(pacers); onTarget && rested {
				return nil
			}
		}
	}
	m.Warnings = append(m.Warnings, fmt.Sprintf("mean field was still moving after %d sweeps", maxSweeps))
	return nil
}

// solveByTrials finds the multipliers of shares on coupled rules. Linked sites that have come to agree
// stay so when the push is eased, so sweep upon sweep would swing from no agreement to full agreement.
// A fixed number of sweeps from the same start responds smoothly.
func (m *meanField) solveByTrials(ctx context.Context, pacers []Pacer) error {
	const mostTrials, sweepsInTrial = 60, 8
	for range mostTrials {
		clear(m.pulls)
		m.follow(pacers)
		if err := cmp.Or(ctx.Err(), m.settleAll()); err != nil {
			return err
		}
		m.begin()
		m.follow(pacers)
		for left := sweepsInTrial; left > 0; left-- {
			if m.strengthen() {
				left = sweepsInTrial
			}
			m.eachCluster(func(m *meanField, _ int, c *cluster) { m.sweep(c, atRest) })
		}
		if m.pace(pacers) {
			break
		}
	}
	return nil
}

// follow takes the pacers' multipliers, and reports whether any has moved.
func (m *meanField) follow(pacers []Pacer) (moved bool) {
	for i, l := range m.sought {
		moved = moved || m.mu[l] != pacers[i].Mu
		m.mu[l], m.strength[l] = pacers[i].Mu, pacers[i].Mu
	}
	return moved
}

func (m *meanField) warn() {
	first, sites := int32(m.sites()), 0
	for _, c := range m.clusters {
		first, sites = min(first, c.sites[0]), sites+len(c.sites)
	}
	m.Warnings = append(m.Warnings, fmt.Sprintf(
		"the result is approximate (mean field) for %d of %d rows, the first at %s: too many are linked by %s to try every combination",
		sites, m.sites(), m.place(first), suggest.List(m.names(m.rules))))
}

func (m *meanField) publishAll() {
	m.eachCluster(func(m *meanField, _ int, c *cluster) {
		for _, r := range c.runs {
			m.publish(r)
		}
	})
}

// begin gives the coupled rules their first strengths.
func (m *meanField) begin() {
	m.publishAll()
	widest := slices.Repeat([]float64{1}, len(m.features))
	m.eachTerm(func(rule int, _ int32, term []float64) {
		widest[rule] = max(widest[rule], floats.Max(term)-floats.Min(term))
	})
	for _, l := range m.rules {
		m.strength[l] = min(m.mu[l], firstPull/pullGrowth/widest[l])
	}
}

// eachTerm visits each member's expected score under each of its rules.
func (m *meanField) eachTerm(visit func(rule int, site int32, term []float64)) {
	for site, member := range m.members(run{0, int32(m.sites())}) {
		for _, tie := range m.field.Ties(member) {
			clear(m.pull)
			m.field.AddTerm(tie, 1, m.pull)
			visit(int(tie.Rule), site, m.pull)
		}
	}
}

// strengthen moves the rules with fixed multipliers towards them, and reports whether any had a way to go.
func (m *meanField) strengthen() (changed bool) {
	for _, l := range m.rules {
		full := m.mu[l]
		if m.forbids(l) {
			full = hardPull
		}
		if m.strength[l] < full && !slices.Contains(m.sought, l) {
			m.strength[l], changed = min(full, m.strength[l]*pullGrowth), true
		}
	}
	return changed
}

// sweep updates a cluster's runs in turn, and returns the largest change in a probability. A change
// of no more than negligible is not passed along a chain.
func (m *meanField) sweep(c *cluster, negligible float64) (largest float64) {
	for _, r := range c.runs {
		change := 0.0
		for site, member := range m.members(r) {
			change = max(change, m.update(site, member, r.len() > 1))
		}
		if largest = max(largest, change); change > negligible || r.len() == 1 {
			m.settle(r)
			m.publish(r)
		}
	}
	return largest
}

// update moves a member's pull to what the field asks for, and returns how far that is from rest,
// in probability. The field learns at once what the pull alone does to the member, since members of
// one chain that all moved together would swap places for ever.
func (m *meanField) update(site int32, member int, chained bool) (change float64) {
	step, pull, q := m.pull, m.pullOn(site), m.row(m.Q, site)
	floats.ScaleTo(step, -1, pull)
	for _, tie := range m.field.Ties(member) {
		m.field.AddTerm(tie, m.strength[tie.Rule], step)
	}
	least, greatest := extremes(step, q)
	if greatest-least < atRest {
		return 0
	}
	pace := 1.0
	if chained {
		pace = m.damp(member, step)
	}
	floats.AddScaled(pull, pace, step)
	for k := range q {
		m.local[k] = q[k] * math.Exp(pace*min(step[k]-greatest, 0))
	}
	total := floats.Sum(m.local)
	for k, weight := range m.local {
		change, q[k] = max(change, math.Abs(weight/total-q[k])), weight/total
	}
	m.field.Set(member, q)
	return change / pace
}

// damp returns the part of a step to take. A chain hands a member's pull on to neighbours that the
// field takes for independent, so it can overshoot; each turn back halves its steps.
func (m *meanField) damp(member int, step []float64) float64 {
	const recovery, leastPace = 1.2, 1e-3
	last, pace := m.row(m.lastSteps, int32(member)), &m.paces[member]
	if floats.Dot(last, step) < floats.Sum(last)*floats.Sum(step)/float64(len(step)) { // constants have no say
		*pace = max(*pace/2, leastPace)
	} else {
		*pace = min(*pace*recovery, 1)
	}
	copy(last, step)
	return *pace
}

// pace steps the sought multipliers, and reports whether all were on target.
func (m *meanField) pace(pacers []Pacer) (onTarget bool) {
	if len(pacers) == 0 {
		return true
	}
	variances := make([]float64, len(m.features))
	for _, r := range m.runs {
		m.measure(r)
		_, q := m.rows(r)
		outcomes := len(q) / r.len()
		for t, tariff := range m.unary[r.start:r.end] {
			row := q[t*outcomes:][:outcomes]
			for _, term := range tariff.terms {
				variances[term.Rule] += varianceOf(term.Values, row)
			}
			if t > 0 {
				m.addStepVariances(variances, r.start+int32(t))
			}
		}
	}
	scores := m.cashIn()
	m.publishAll()
	m.addScores(scores)
	m.eachTerm(func(rule int, site int32, term []float64) { variances[rule] += varianceOf(term, m.row(m.Q, site)) })

	onTarget = true
	for i, l := range m.sought {
		g := m.goals[l]
		onTarget = pacers[i].Step(g, scores[l], variances[l], meanFieldPrecision/2*float64(g.Groundings)) && onTarget
	}
	return onTarget
}

// addStepVariances adds the variance of each term of the step into a site, as if its two tags were independent.
func (m *meanField) addStepVariances(variances []float64, site int32) {
	m.score = resized(m.score, m.Outcomes*m.Outcomes)
	for k, mass := range m.row(m.Q, site-1) {
		floats.ScaleTo(m.row(m.score, int32(k)), mass, m.row(m.Q, site))
	}
	for _, term := range m.steps[site].terms {
		variances[term.Rule] += varianceOf(term.Values, m.score)
	}
}

func varianceOf(values, q []float64) (variance float64) {
	mean := floats.Dot(q, values)
	for k, value := range values {
		variance += q[k] * (value - mean) * (value - mean)
	}
	return variance
}
