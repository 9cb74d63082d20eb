package fol

import "slices"

// A likeness appends to key all that a grounding's table depends on: the formula's observed parts, and how its
// atoms fall on e.sites. Groundings with equal keys share a table.
type likeness func(key []float64, e *env) []float64

// likenessOf reads a formula's inputs, which c has compiled, then its atoms, then each value that its quantifiers admit.
func (p *plan) likenessOf(formula *node, c *compiler) likeness {
	atoms, quantifiers := atomsOf(formula)
	places, inner := p.direct.placesOf(atoms), make([]likeness, len(quantifiers))
	for i, q := range quantifiers {
		inner[i] = p.likenessOver(q)
	}
	return func(key []float64, e *env) []float64 {
		key = append(key, c.readInputs(e)...)
		for _, place := range places {
			site := place(e)
			key = append(key, float64(slices.Index(e.sites, int32(site))-boolInt(site == nowhere)))
		}
		for _, add := range inner {
			key = add(key, e)
		}
		return key
	}
}

func (p *plan) likenessOver(quantifier *node) likeness {
	const end, value = 0, 1
	defer p.direct.enter(quantifier)()
	body, c := quantifier.args[0], p.compiler()
	c.bound = p.direct.bound
	c.skipQuantifiers(body)
	c.truth(body)
	loop, add := p.direct.level(quantifier, body, truthOf(quantifier.op == "forall")), p.likenessOf(body, c)
	return func(key []float64, e *env) []float64 {
		for o, i := loop.options(e), 0; i < o.count(); i++ {
			if loop.admits(e, o.at(i)) {
				key = add(append(key, value), e)
			}
		}
		return append(key, end)
	}
}

// skipQuantifiers keeps those that hold unknowns from adding inputs, which would need their variables.
func (c *compiler) skipQuantifiers(formula *node) {
	_, quantifiers := atomsOf(formula)
	for _, q := range quantifiers {
		c.replaced[q] = func(*env) float64 { return 0 }
	}
}
