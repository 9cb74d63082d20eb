package posterior

import (
	"iter"
	"math"
	"slices"

	"github.com/regbayes/regbayes/internal/suggest"
)

// The search for outcomes that obey the hard rules moves single sites, and now and then whole parts.
const (
	roundsAlone = 20
	maxRepairs  = 4 * roundsAlone
)

// obey makes the best outcomes, and then the probabilities, obey the hard rules that link sites.
// Mean field alone promises neither.
func (m *meanField) obey() error {
	if !slices.ContainsFunc(m.rules, m.forbids) {
		return nil
	}
	decoded := m.fieldOf(m.Best)
	for _, c := range m.clusters {
		if err := m.repair(c, decoded); err != nil {
			return err
		}
		m.pin(c)
	}
	return nil
}

// brokenParts returns a cluster's parts of hard rules whose scores are below the limit.
func (m *meanField) brokenParts(c *cluster, field *Field, limit float64) map[rulePart]bool {
	parts := map[rulePart]bool{}
	for _, part := range c.parts {
		if m.forbids(part.rule) && field.PartScore(part.rule, part.part) < limit {
			parts[part] = true
		}
	}
	return parts
}

// inAny reports whether a member belongs to one of the parts.
func (m *meanField) inAny(member int, parts map[rulePart]bool) bool {
	return slices.ContainsFunc(m.field.Ties(member), func(tie Tie) bool { return parts[rulePart{int(tie.Rule), m.field.Part(tie)}] })
}

// repair searches from a cluster's best outcomes until no hard rule is broken. Each round doubles the
// fine for every part that still is, so the cheapest change is tried first and no dead end lasts.
func (m *meanField) repair(c *cluster, decoded *Field) error {
	fines := map[rulePart]float64{}
	for round := 0; ; round++ {
		parts := m.brokenParts(c, decoded, broken)
		if len(parts) == 0 {
			return nil
		}
		if round == maxRepairs {
			return m.impasse(c, parts)
		}
		if round%roundsAlone == roundsAlone-1 {
			m.regroup(c, decoded, parts)
			continue
		}
		for part := range parts {
			fines[part] = 2 * max(fines[part], firstPull)
		}
		for _, r := range c.runs {
			for site, member := range m.members(r) {
				if m.inAny(member, parts) {
					m.reconsider(r, site, decoded, fines)
				}
			}
		}
	}
}

// hardParts yields the parts of hard rules that a site is in.
func (m *meanField) hardParts(site int32) iter.Seq[rulePart] {
	return func(yield func(rulePart) bool) {
		for _, tie := range m.field.Ties(int(m.memberOf[site])) {
			if m.forbids(int(tie.Rule)) && !yield(rulePart{int(tie.Rule), m.field.Part(tie)}) {
				return
			}
		}
	}
}

// regroup tries to unify each hard part that has a row in a broken one. Rows that must agree cannot
// change one at a time, nor can the border between two stretches of them.
func (m *meanField) regroup(c *cluster, decoded *Field, brokenParts map[rulePart]bool) {
	rows, troubled := map[rulePart][]int32{}, map[rulePart]bool{}
	for _, r := range c.runs {
		if r.len() > 1 {
			continue
		}
		for part := range m.hardParts(r.start) {
			rows[part] = append(rows[part], r.start)
			troubled[part] = troubled[part] || m.inAny(int(m.memberOf[r.start]), brokenParts)
		}
	}
	for _, part := range c.parts {
		if troubled[part] {
			m.unify(rows[part], decoded)
		}
	}
}

// unify gives rows one outcome, if that breaks less than they do now: the likeliest that breaks least.
func (m *meanField) unify(rows []int32, decoded *Field) {
	touched := map[rulePart]bool{}
	for _, site := range rows {
		for part := range m.hardParts(site) {
			touched[part] = true
		}
	}
	hardScore := func() (score float64) { // in units that add up exactly, in any order
		for part := range touched {
			score += math.Round(decoded.PartScore(part.rule, part.part) * (1 << 20))
		}
		return score
	}
	best, bestScore, bestLog := int32(-1), hardScore(), math.Inf(1)
	for k := range int32(m.Outcomes) {
		log := 0.0
		for _, site := range rows {
			log += math.Log(m.row(m.P, site)[k]) + m.unary[site].score[k]
			m.fix(decoded, m.memberOf[site], k)
		}
		if score := hardScore(); !math.IsInf(log, -1) && (score > bestScore || score == bestScore && log > bestLog) {
			best, bestScore, bestLog = k, score, log
		}
	}
	for _, site := range rows {
		if best >= 0 {
			m.Best[site] = best
		}
		m.fix(decoded, m.memberOf[site], m.Best[site])
	}
}

// reconsider decodes a run again, with one site pulled by the present outcomes of all others. The
// run's other members feel only what holds them back, lest all rush to mend the same part.
func (m *meanField) reconsider(r run, site int32, decoded *Field, fines map[rulePart]float64) {
	c := &m.chain
	m.load(r)
	for t, tariff := range m.unary[r.start:r.end] { // in logs, and without the mean field's pulls
		for k, p := range m.row(m.P, r.start+int32(t)) {
			c.at(c.weights, t)[k] = math.Log(p) + tariff.score[k]
		}
	}
	for other, member := range m.members(r) {
		clear(m.pull)
		for _, tie := range decoded.Ties(member) {
			fine := m.mu[tie.Rule]
			if m.forbids(int(tie.Rule)) {
				fine = max(fines[rulePart{int(tie.Rule), decoded.Part(tie)}], firstPull)
			}
			decoded.AddTerm(tie, fine, m.pull)
		}
		logs, present := c.at(c.weights, int(other-r.start)), m.pull[m.Best[other]]
		for k, pull := range m.pull {
			if pull -= present; other == site || pull < 0 {
				logs[k] += pull
			}
		}
	}
	c.viterbi(c.weights, m.Best[r.start:r.end])
	for other, member := range m.members(r) {
		m.fix(decoded, int32(member), m.Best[other])
	}
}

// impasse reports the parts that repair could not mend.
func (m *meanField) impasse(c *cluster, parts map[rulePart]bool) error {
	first := int32(m.sites())
	involved := make([]bool, len(m.features))
	for _, r := range c.runs {
		for site, member := range m.members(r) {
			if !m.inAny(member, parts) {
				continue
			}
			first = min(first, site)
			for _, term := range m.unary[site].terms {
				involved[term.Rule] = true
			}
			for _, tie := range m.field.Ties(member) {
				involved[tie.Rule] = true
			}
		}
	}
	var rules []int
	for l := range involved {
		if involved[l] && m.forbids(l) {
			rules = append(rules, l)
		}
	}
	return m.features[rules[0]].Errorf(`no way was found to obey %s at %s and the rows linked to it; narrow a rule, or drop its "hard"`,
		suggest.List(m.names(rules)), m.place(first))
}

// pin makes members certain of their best outcomes wherever their probabilities break a hard rule.
func (m *meanField) pin(c *cluster) {
	for pinned := true; pinned; {
		pinned = false
		parts := m.brokenParts(c, m.field, -atRest)
		for _, r := range c.runs {
			changed := false
			for site, member := range m.members(r) {
				pull := m.pullOn(site)
				if !m.inAny(member, parts) || slices.Contains(pull, math.Inf(-1)) {
					continue
				}
				for k := range pull {
					pull[k] = math.Inf(-1)
				}
				pull[m.Best[site]], changed = 0, true
			}
			if changed {
				pinned = true
				m.settle(r)
				m.publish(r)
			}
		}
	}
}
