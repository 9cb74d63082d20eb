package fol

import "math"

// maxNesting limits inner quantifiers, each of which multiplies the work by the length of its range.
const maxNesting = 4

// maxInnerSteps limits the values that one rule's inner quantifiers try. It allows every token a
// search through 200 others.
func (w *world) maxInnerSteps() int { return 1<<24 + 200*w.size() }

// quantifier compiles an inner exists or forall, which are "or" and "and" over their range.
func (c *compiler) quantifier(n *node) numberFunc {
	defer c.enter(n)()
	if len(c.bound)-c.outer > maxNesting {
		n.at.fail("more than %d inner quantifiers nest here; split the rule", maxNesting)
	}
	neutral := truthOf(n.op == "forall")
	body, loop := c.truth(n.args[0]), c.level(n, n.args[0], neutral)
	return func(e *env) float64 {
		departure := 0.0 // from neutral
		for o, i := loop.options(e), 0; i < o.count() && departure < 1; i++ {
			if c.step(n); loop.admits(e, o.at(i)) {
				departure += math.Abs(body(e) - neutral)
			}
		}
		return math.Abs(neutral - min(departure, 1))
	}
}

// step counts one value that an inner quantifier tries.
func (w *world) step(quantifier *node) {
	if w.innerSteps--; w.innerSteps < 0 {
		quantifier.at.fail("%s would try more than %d values in all; narrow it to a sentence, to some words or with an equality",
			quantifier.text, w.maxInnerSteps())
	}
}

// rangeOf compiles the tokens that an inner quantifier looks at. Without a range, it looks at all sites.
func (c *compiler) rangeOf(quantifier *node) spanFunc {
	if len(quantifier.args) > 1 {
		return c.span(quantifier.args[1])
	}
	return func(*env) span { return span{0, c.all(c.sort).count()} }
}
