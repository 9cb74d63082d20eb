package fol

import (
	"math"
	"slices"
)

// Limits on listing groundings one by one.
const (
	maxTableSize = 1 << 13 // scores in the table of three or more sites
	maxSites     = 1 << 26 // in all of a rule's groundings

	// With an unknown under a quantifier, few groundings may be alike. Once they have made
	// so many scores, only small new tables are worth their time.
	maxFreshScores = 1 << 20
	smallTableSize = 1 << 6
	mostLikenesses = 1 << 16 // of such groundings, remembered at once
)

// A listing finds any rule's groundings, by running its loops or by sampling them.
type listing struct {
	siteFinder
	lifted      *compiler
	liftedValue numberFunc // of use only if no inner quantifier holds an unknown
	likeness    likeness
	symmetry    symmetry

	byLikeness, byScores memo
	key                  []float64
	tableOf              []int32 // by byLikeness's number
	tables               [][]float64
	scores, fresh        int

	found []grounding
	sites []int32
	vars  [][]int // of the groundings without a table
}

// A grounding has the sites sites[start:end].
type grounding struct {
	start, end int32
	table      int32 // if negative, ^ its place in vars
	weight     float32
}

// What tableFor returns in place of a table.
const (
	vacuous  = math.MaxInt32
	untabled = -1
)

func (p *plan) groundListed(f *Feature) {
	l := &listing{siteFinder: p.siteFinder(), symmetry: p.symmetry()}
	l.lift()
	e := p.newEnv()
	if l.groundAlike(f, e) {
		return
	}
	if f.Sampled = !l.enumerate(e); f.Sampled {
		l.found, l.sites, l.vars = nil, nil, nil
		l.sample(e)
	}
	l.halveIfSymmetric()
	f.Sampled = l.thin() || f.Sampled
	l.gather(f)
}

// lift compiles the body with its observed parts as inputs, but for the tests that the loops have made.
func (l *listing) lift() {
	l.lifted = l.compiler()
	for _, cond := range conditions(l.body, l.neutral()) {
		if (slices.Contains(comparisons, cond.op) || cond.isCall("has")) && slices.ContainsFunc(l.outer, cond.mentions) {
			l.lifted.assumePassed(cond)
		}
	}
	l.lifted.skipQuantifiers(l.body)
	l.liftedValue = l.compileBody(l.lifted)
	l.likeness = l.likenessOf(l.body, l.lifted)
}

// groundAlike takes a rule that says the same of every site that its one loop admits, as a seed or a
// base rate does. Its first grounding stands for them all.
func (l *listing) groundAlike(f *Feature, e *env) bool {
	if len(l.loops) != 1 || l.searches != nil || len(l.lifted.inputs) > 0 {
		return false
	}
	loop := l.loops[0]
	if atoms, _ := atomsOf(l.body); countOn(loop.variable, atoms) < len(atoms) {
		return false
	}
	o := loop.options(e)
	sites := make([]Scored, 0, o.count())
	for i := range o.count() {
		if loop.admits(e, o.at(i)) {
			if sites = append(sites, Scored{Site: int32(o.at(i))}); len(sites) == 1 {
				l.add(e, 1)
			}
		}
	}
	if l.gather(f); f.Groundings > 0 {
		f.Groundings, f.Unary.Sites = int64(len(sites)), trim(sites)
	}
	return true
}

// enumerate runs the loops, unless they look or prove too long.
func (l *listing) enumerate(e *env) bool {
	bindings, steps := l.estimate(e)
	if steps > float64(l.maxSteps()) || bindings > float64(l.maxListed()) {
		return false
	}
	l.found, l.sites = make([]grounding, 0, int(bindings)), make([]int32, 0, int(bindings))
	return eachBinding(l.loops, e, l.maxSteps(), func() bool { l.add(e, 1); return len(l.found) < 2*l.maxListed() }) >= 0
}

func (l *listing) of(g grounding) []int32 { return l.sites[g.start:g.end] }

// add takes in the binding in e, which stands for weight of them.
func (l *listing) add(e *env, weight float64) {
	if !l.findSites(e) {
		return
	}
	table := l.tableFor(e)
	if table == vacuous {
		return
	}
	l.testSymmetry(e, table)
	if table == untabled {
		if l.work(len(e.sites)) > maxWork {
			l.tooWide()
		}
		values := make([]int, len(l.outer))
		for i, v := range l.outer {
			values[i] = e.vars[v.slot]
		}
		table, l.vars = ^int32(len(l.vars)), append(l.vars, values)
	}
	start := len(l.sites)
	if l.sites = append(l.sites, e.sites...); len(l.sites) > maxSites+4*l.size() {
		l.tooWide()
	}
	l.found = append(l.found, grounding{int32(start), int32(len(l.sites)), table, float32(weight)})
}

func (l *listing) tooWide() {
	l.at.fail("rule %s links too many unknowns in each grounding; narrow its quantifiers to a sentence, to some words or with an equality", l.Name)
}

func (l *listing) tableFor(e *env) int32 {
	if l.fitsIn(maxTableSize, len(e.sites)) {
		if table := l.sharedTable(e); table != untabled {
			return table
		}
	}
	if e.outcomes = append(e.outcomes[:0], make([]int, len(e.sites))...); l.Target.Mean && !isFinite(l.value(e)) {
		return vacuous
	}
	return untabled
}

// fitsTable reports whether a new table on so many sites is worth making.
func (l *listing) fitsTable(sites int) bool {
	if l.fresh > maxFreshScores {
		return l.fitsIn(smallTableSize, sites)
	}
	return l.fitsIn(maxTableSize, sites)
}

func (l *listing) fitsIn(scores, sites int) bool {
	return sites <= 2 || math.Pow(float64(len(l.merge.Classes)), float64(sites)) <= float64(scores)
}

// sharedTable tabulates once for each likeness.
func (l *listing) sharedTable(e *env) int32 {
	if l.searches != nil && len(l.tableOf) == mostLikenesses {
		l.byLikeness.forget()
		l.tableOf = l.tableOf[:0]
	}
	l.key = l.likeness(l.key[:0], e)
	number, isNew := l.byLikeness.lookup(l.key)
	if isNew {
		l.tableOf = append(l.tableOf, l.newTable(e))
	}
	return l.tableOf[number]
}

func (l *listing) newTable(e *env) int32 {
	switch {
	case !l.fitsTable(len(e.sites)):
		return untabled
	case l.searches == nil:
		return l.intern(l.tabulate(l.liftedValue, e))
	}
	scores := l.tabulate(l.value, e)
	l.fresh += len(scores)
	return l.intern(scores)
}

func (l *listing) intern(scores []float64) int32 {
	if !l.counts(scores) {
		return vacuous
	}
	table, isNew := l.byScores.lookup(scores)
	if isNew {
		l.tables, l.scores = append(l.tables, scores), l.scores+len(scores)
		l.limitScores(l.scores)
	}
	return int32(table)
}
