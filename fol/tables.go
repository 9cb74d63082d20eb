package fol

import "math"

// readInputs computes the observed parts of a formula into e.inputs.
func (c *compiler) readInputs(e *env) []float64 {
	e.inputs = e.inputs[:0]
	for _, input := range c.inputs {
		e.inputs = append(e.inputs, input.value(e))
	}
	return e.inputs
}

// tabulate scores every choice of merged outcomes for e.sites, the last site's changing fastest.
func (p *plan) tabulate(value numberFunc, e *env) (scores []float64) {
	e.outcomes = append(e.outcomes[:0], make([]int, len(e.sites))...)
	scores = make([]float64, 0, int(math.Pow(float64(len(p.merge.Classes)), float64(len(e.sites)))))
	var choose func(site int)
	choose = func(site int) {
		if site == len(e.sites) {
			scores = append(scores, p.score(value(e)))
			return
		}
		for _, class := range p.merge.Classes {
			e.outcomes[site] = class[0]
			choose(site + 1)
		}
	}
	choose(0)
	return scores
}

// limitScores refuses a rule whose tables hold too many scores in all.
func (p *plan) limitScores(scores int) {
	const maxScores = 1 << 25
	if scores > maxScores {
		p.at.fail("rule %s needs more than %d distinct scores; round the numbers that it reads, or narrow it", p.Name, maxScores)
	}
}
