package fol

import (
	"cmp"
	"math"
	"math/rand/v2"
	"slices"
)

// Limits on listing groundings one by one.
const (
	maxListed    = 1 << 20 // choices of the outer variables, beyond one for each token and document
	sampleSize   = 1 << 18
	maxTableSize = 1 << 13 // scores in the table of three or more sites
	maxScores    = 1 << 25 // in all of a rule's tables
	maxUntabled  = 1 << 22 // Σ sites² × outcomes, over groundings too large for a table
)

// A listing finds any rule's groundings, by running its loops or by sampling them.
type listing struct {
	*plan
	lifted      *compiler // nil if an inner quantifier holds an unknown: no two groundings then share inputs
	liftedValue numberFunc
	sitesOf     func(*env) bool
	places      []placeFunc // of the atoms outside inner quantifiers

	byInputs, byScores memo
	key                []float64
	tableOf            []int32 // by byInputs' number
	tables             [][]float64
	scores             int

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

const vacuous = math.MaxInt32

func (p *plan) groundListed(f *Feature) {
	l := &listing{plan: p}
	l.compile()
	e := p.newEnv()
	if l.groundAlike(f, e) {
		return
	}
	if f.Sampled = !l.enumerate(e); f.Sampled {
		l.found, l.sites, l.vars = nil, nil, nil
		random := rand.New(rand.NewPCG(1, 1))
		for range sampleSize {
			if paths := l.walk(e, random, nil); paths > 0 {
				l.add(e, paths/sampleSize)
			}
		}
	} else {
		l.halveIfSymmetric()
	}
	f.Sampled = l.thinUntabled() || f.Sampled
	l.gather(f)
}

// groundAlike takes a rule that observes nothing and speaks of each site alone, as a base rate does.
// Its first grounding stands for them all.
func (l *listing) groundAlike(f *Feature, e *env) bool {
	if len(l.loops) != 1 || l.lifted == nil || len(l.lifted.inputs) > 0 || l.modelled != nil {
		return false
	}
	loop := l.loops[0]
	atoms, _ := atomsOf(l.body)
	if loop.sort != l.sort || len(loop.checks) > 0 || slices.ContainsFunc(atoms, func(a *node) bool { return a.args[0].variable != loop.variable }) {
		return false
	}
	o := loop.options(e)
	if o.count() > 0 && loop.admits(e, o.at(0)) {
		l.add(e, 1)
	}
	if l.gather(f); f.Groundings > 0 {
		f.Groundings, f.Unary.Sites = int64(o.count()), make([]Scored, o.count())
		for i := range f.Unary.Sites {
			f.Unary.Sites[i].Site = int32(o.at(i))
		}
	}
	return true
}

// enumerate runs the loops, unless a few random walks show them to be too long.
func (l *listing) enumerate(e *env) bool {
	limit := maxListed
	if l.docs != nil {
		limit += 2 * (len(l.docs.Tokens()) + l.docs.Len())
	}
	const probes = 256
	steps, bindings, random := 0.0, 0.0, rand.New(rand.NewPCG(1, 0))
	for range probes {
		bindings += l.walk(e, random, &steps) / probes
	}
	room := int(min(bindings, float64(limit)))
	l.found, l.sites = make([]grounding, 0, room), make([]int32, 0, room)
	return steps/probes <= float64(limit) && eachBinding(l.loops, e, 4*limit, func() bool { l.add(e, 1); return true }) >= 0
}

// walk takes one random value at each level. It returns how many bindings that one stands for, or 0
// if it was refused, and adds its estimate of the loops' steps (Knuth, 1975).
func (l *listing) walk(e *env, random *rand.Rand, steps *float64) float64 {
	paths := 1.0
	for _, loop := range l.loops {
		o := loop.options(e)
		if paths *= float64(o.count()); steps != nil {
			*steps += paths
		}
		if paths == 0 || !loop.admits(e, o.at(random.IntN(o.count()))) {
			return 0
		}
	}
	return paths
}

func (l *listing) compile() {
	atoms, quantifiers := atomsOf(l.body)
	if quantifiers == nil {
		l.lifted = l.compiler()
		l.liftedValue = l.compileBody(l.lifted)
	}
	for _, atom := range atoms {
		if !atom.isDraw() {
			l.places = append(l.places, l.direct.place(atom.args[0], l.sort))
		}
	}
	inner := l.direct.innerSites(quantifiers)
	l.sitesOf = func(e *env) bool {
		e.sites = e.sites[:0]
		for _, place := range l.places {
			if site := place(e); site != nowhere {
				if e.sites = append(e.sites, int32(site)); !l.hasUnknown(site) {
					return false
				}
			}
		}
		inner(e)
		if len(e.sites) > 1 {
			slices.Sort(e.sites)
			e.sites = slices.Compact(e.sites)
		}
		return len(e.sites) > 0 || l.anchor(e)
	}
}

// innerSites compiles a search for the sites that quantifiers read.
func (c *compiler) innerSites(quantifiers []*node) func(*env) {
	var searches []func(*env)
	for _, q := range quantifiers {
		leave := c.enter(q)
		loop := []*level{c.level(q, q.args[0], truthOf(q.op == "forall"))}
		atoms, nested := atomsOf(q.args[0])
		var places []placeFunc
		for _, atom := range atoms {
			places = append(places, c.place(atom.args[0], c.sort))
		}
		deeper := c.innerSites(nested)
		leave()
		searches = append(searches, func(e *env) {
			eachBinding(loop, e, math.MaxInt, func() bool {
				for _, place := range places {
					if site := place(e); site != nowhere && c.hasUnknown(site) {
						e.sites = append(e.sites, int32(site))
					}
				}
				deeper(e)
				return true
			})
		})
	}
	return func(e *env) {
		for _, search := range searches {
			search(e)
		}
	}
}

// anchor gives a site to a grounding that reads no unknown, so that it counts if it fails: the first
// one of its innermost variable. Draws have only site 0.
func (l *listing) anchor(e *env) bool {
	if l.Draws != nil {
		e.sites = append(e.sites, 0)
		return true
	}
	within := span{0, l.all(l.sort).count()}
	if len(l.outer) > 0 {
		v := l.outer[len(l.outer)-1]
		if within = l.extent(v.sort, e.vars[v.slot]); l.sort == documentSort && v.sort == documentSort {
			within = span{e.vars[v.slot], e.vars[v.slot] + 1}
		} else if l.sort == documentSort {
			within.start = l.holder(documentSort, within.start)
			within.end = within.start + 1
		}
	}
	for site := within.start; site < within.end; site++ {
		if l.hasUnknown(site) {
			e.sites = append(e.sites, int32(site))
			return true
		}
	}
	return false
}

func (l *listing) add(e *env, weight float64) {
	if !l.sitesOf(e) {
		return
	}
	var table int32
	switch n := len(e.sites); {
	case n > 2 && math.Pow(float64(len(l.merge.Classes)), float64(n)) > maxTableSize:
		table, l.vars = ^int32(len(l.vars)), append(l.vars, slices.Clone(e.vars))
	case l.lifted == nil:
		table = l.intern(l.tabulate(l.value, e))
	default:
		table = l.sharedTable(e)
	}
	if table != vacuous {
		start := int32(len(l.sites))
		l.sites = append(l.sites, e.sites...)
		l.found = append(l.found, grounding{start, int32(len(l.sites)), table, float32(weight)})
	}
}

// sharedTable tabulates once for each value of the inputs and each way that atoms fall on sites.
func (l *listing) sharedTable(e *env) int32 {
	l.key = append(l.key[:0], l.lifted.readInputs(e)...)
	for _, place := range l.places {
		l.key = append(l.key, float64(slices.Index(e.sites, int32(place(e)))))
	}
	number, isNew := l.byInputs.lookup(l.key)
	if isNew {
		l.tableOf = append(l.tableOf, l.intern(l.tabulate(l.liftedValue, e)))
	}
	return l.tableOf[number]
}

func (l *listing) intern(scores []float64) int32 {
	if !l.counts(scores) {
		return vacuous
	}
	table, isNew := l.byScores.lookup(scores)
	if isNew {
		if l.tables, l.scores = append(l.tables, scores), l.scores+len(scores); l.scores > maxScores {
			l.at.fail("rule %s needs more than %d distinct scores; round the numbers that it reads, or narrow it", l.Name, maxScores)
		}
	}
	return int32(table)
}

func (l *listing) of(g grounding) []int32 { return l.sites[g.start:g.end] }

func (l *listing) compare(a, b grounding) int {
	return cmp.Or(slices.Compare(l.of(a), l.of(b)), cmp.Compare(a.table, b.table))
}

// halveIfSymmetric keeps one grounding of each unordered pair, if swapping two variables changes none.
func (l *listing) halveIfSymmetric() {
	twins := slices.ContainsFunc(l.outer, func(v *variable) bool {
		return slices.ContainsFunc(l.outer, func(other *variable) bool { return other != v && other.sort == v.sort })
	})
	if !twins || len(l.found)%2 == 1 {
		return
	}
	slices.SortFunc(l.found, l.compare)
	var halved []grounding
	for pair := range slices.Chunk(l.found, 2) {
		if len(l.of(pair[0])) < 2 || l.compare(pair[0], pair[1]) != 0 {
			return
		}
		halved = append(halved, pair[0])
	}
	l.found = halved
}

// thinUntabled samples the groundings that have no table, if evaluating them all would take too long.
func (l *listing) thinUntabled() (thinned bool) {
	work := 0.0
	for _, g := range l.found {
		if g.table < 0 {
			work += math.Pow(float64(g.end-g.start), 2) * float64(len(l.merge.Classes))
		}
	}
	if work <= maxUntabled {
		return false
	}
	random, kept := rand.New(rand.NewPCG(1, 2)), l.found[:0]
	for _, g := range l.found {
		if g.table < 0 {
			if g.weight *= float32(work / maxUntabled); random.Float64() > maxUntabled/work {
				continue
			}
		}
		kept = append(kept, g)
	}
	l.found = kept
	return true
}
