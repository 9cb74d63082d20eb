package fol

import "math"

// predicate compiles a built-in function with a truth value.
func (c *compiler) predicate(n *node) numberFunc {
	switch n.text {
	case "avg":
		return c.average(n)
	case "has":
		within, words := c.span(n.args[0]), c.match(n.args[1], false)
		return func(e *env) float64 {
			_, found := words.first(within(e))
			return truthOf(found)
		}
	case "follows", "precedes":
		return c.neighbour(n)
	}
	n.at.fail("%s is for networks and taggers; a topic model has no use for it", builtins[n.text].usage)
	return nil
}

func (c *compiler) average(n *node) numberFunc {
	terms := make([]numberFunc, len(n.args))
	for i, arg := range n.args {
		terms[i] = c.truth(arg)
	}
	return func(e *env) float64 {
		sum := 0.0
		for _, term := range terms {
			sum += term(e)
		}
		return sum / float64(len(terms))
	}
}

// neighbour compiles follows and precedes. Distance runs to the nearer end of a phrase.
func (c *compiler) neighbour(n *node) numberFunc {
	token, words, reach := c.place(n.args[0], tokenSort), c.match(n.args[1], false), math.MaxInt32
	if len(n.args) == 3 {
		reach = wholeNumber(n.args[2])
	}
	if n.text == "follows" {
		return func(e *env) float64 {
			at := token(e)
			found, ok := words.last(span{c.extent(sentenceSort, at).start, at})
			return truthOf(ok && at-(found.end-1) <= reach)
		}
	}
	return func(e *env) float64 {
		at := token(e)
		found, ok := words.first(span{at + 1, c.extent(sentenceSort, at).end})
		return truthOf(ok && found.start-at <= reach)
	}
}

// quantifier compiles an observed exists or forall, which are "or" and "and" over their range.
func (c *compiler) quantifier(n *node) numberFunc {
	v, neutral := n.variable, truthOf(n.op == "forall")
	if len(n.args) == 1 || v.sort == documentSort {
		n.at.fail(`an inner %s over the whole corpus is not compiled yet; narrow it, as in "%s j in sentence(i):"`, n.op, n.op)
	}
	within, others := c.span(n.args[1]), c.boundOfSort(v.sort)
	c.bound = append(c.bound, v)
	defer func() { c.bound = c.bound[:len(c.bound)-1] }()
	body, choices := c.truth(n.args[0]), c.choices(v, nil, n.args[0], neutral)

	return func(e *env) float64 {
		departure := 0.0 // from neutral
		for at := range choices(within(e)) {
			if e.vars[v.slot] = at; !e.names(at, others) {
				if departure += math.Abs(body(e) - neutral); departure >= 1 {
					return 1 - neutral
				}
			}
		}
		return math.Abs(neutral - departure)
	}
}

func (c *compiler) boundOfSort(sort kind) (slots []int) {
	for _, v := range c.bound {
		if v.sort == sort {
			slots = append(slots, v.slot)
		}
	}
	return slots
}

// names reports whether one of the variables stands for at. Two of one sort never name one thing.
func (e *env) names(at int, slots []int) bool {
	for _, slot := range slots {
		if e.vars[slot] == at {
			return true
		}
	}
	return false
}
