package fol

import "slices"

// A siteFinder finds the sites whose unknowns a grounding reads.
type siteFinder struct {
	*plan
	places   []placeFunc // of the atoms outside inner quantifiers
	ranges   []spanFunc  // of the outermost quantifiers that hold others
	searches []func(*env)
}

func (p *plan) siteFinder() siteFinder {
	atoms, quantifiers := atomsOf(p.body)
	f := siteFinder{plan: p, places: p.direct.placesOf(atoms), searches: p.direct.searches(quantifiers)}
	for _, q := range quantifiers {
		f.ranges = append(f.ranges, p.direct.rangeOf(q))
	}
	return f
}

func (c *compiler) placesOf(atoms []*node) (places []placeFunc) {
	for _, atom := range atoms {
		if !atom.isDraw() {
			places = append(places, c.place(atom.args[0], c.sort))
		}
	}
	return places
}

// searches compiles, for each quantifier, a loop that adds the sites that it reads to e.sites.
func (c *compiler) searches(quantifiers []*node) (searches []func(*env)) {
	for _, q := range quantifiers {
		leave := c.enter(q)
		atoms, nested := atomsOf(q.args[0])
		loop, places, deeper := c.level(q, q.args[0], truthOf(q.op == "forall")), c.placesOf(atoms), c.searches(nested)
		leave()
		searches = append(searches, func(e *env) {
			for o, i := loop.options(e), 0; i < o.count(); i++ {
				if c.step(q); !loop.admits(e, o.at(i)) {
					continue
				}
				for _, place := range places {
					if site := place(e); site != nowhere && c.hasUnknown(site) {
						e.sites = append(e.sites, int32(site))
					}
				}
				for _, search := range deeper {
					search(e)
				}
			}
			e.sortSites()
		})
	}
	return searches
}

func (e *env) sortSites() {
	if len(e.sites) > 1 {
		slices.Sort(e.sites)
		e.sites = slices.Compact(e.sites)
	}
}

// findSites sets e.sites. It returns false if the grounding is dropped: outside its quantifiers it
// asks for the topic of a token that has none, or it has no site to stand on.
func (f *siteFinder) findSites(e *env) bool {
	e.sites = e.sites[:0]
	for _, place := range f.places {
		if site := place(e); site != nowhere {
			if e.sites = append(e.sites, int32(site)); !f.hasUnknown(site) {
				return false
			}
		}
	}
	footing := nowhere
	if len(e.sites) == 0 {
		if footing = f.footing(e); footing == nowhere {
			return false
		}
	}
	for _, search := range f.searches {
		search(e)
	}
	if e.sortSites(); len(e.sites) == 0 {
		e.sites = append(e.sites, int32(footing))
	}
	return true
}

// footing returns a site for a grounding that may read no unknown, so that it counts if it fails.
// A token must have an unknown, and lie in a quantifier's range or, without one, be an outer variable.
func (f *siteFinder) footing(e *env) int {
	switch {
	case f.Draws != nil:
		return 0
	case f.sort == documentSort:
		if d := f.ownDocument(e); d != nowhere && f.hasUnknown(d) {
			return d
		}
		return nowhere
	}
	for _, rangeOf := range f.ranges {
		within := rangeOf(e)
		for token := within.start; token < within.end; token++ {
			if f.hasUnknown(token) {
				return token
			}
		}
	}
	for _, v := range f.outer {
		if f.ranges == nil && v.sort == tokenSort && f.hasUnknown(e.vars[v.slot]) {
			return e.vars[v.slot]
		}
	}
	return nowhere
}

// ownDocument returns the first outer variable's document or, without one, the first document.
func (f *siteFinder) ownDocument(e *env) int {
	switch {
	case len(f.outer) == 0:
		return min(0, f.docs.Len()-1)
	case f.outer[0].sort == documentSort:
		return e.vars[f.outer[0].slot]
	}
	return f.holder(documentSort, e.vars[f.outer[0].slot])
}
