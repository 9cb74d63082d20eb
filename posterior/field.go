package posterior

import (
	"slices"

	"github.com/regbayes/regbayes/fol"
)

// A Field evaluates the rules that link sites, where each site has its own distribution q and they
// are independent (mean field). With one-hot distributions it scores an assignment exactly.
//
// Its members are the sites that some rule links, numbered in ascending order. Set every member
// before reading anything. It is fastest when members are visited in order.
type Field struct {
	couplings []coupling // by rule; nil if the rule links nothing
	members   []*fol.Membership
	sites     []int32
	ties      []Tie
	starts    []int32 // each member's first tie, then the number of ties
}

// A Tie is a member's place in one rule.
type Tie struct {
	Rule   int32
	member int32 // in the rule's own numbering
}

// A coupling keeps the running sums that make one shape of rule cheap to evaluate. Calls on
// different parts may be concurrent, unless it is serial.
type coupling interface {
	set(member int, q []float64)
	addTerm(member int, scale float64, dst []float64)
	score(part int) float64
}

// NewField gathers the coupled parts of features.
func NewField(features []fol.Feature) *Field {
	f := &Field{couplings: make([]coupling, len(features)), members: make([]*fol.Membership, len(features))}
	var ties []int32 // by site: how many, and then where the next one goes
	for l, feature := range features {
		switch c := feature.Coupled.(type) {
		case nil:
			continue
		case *fol.Pairs:
			f.couplings[l] = newPairs(c)
		case *fol.Products:
			f.couplings[l] = newProducts(c)
		case *fol.Links:
			f.couplings[l] = newLinks(c)
		}
		f.members[l] = feature.Coupled.Members()
		sites := f.members[l].Sites
		ties = append(ties, make([]int32, max(0, int(sites[len(sites)-1])+1-len(ties)))...)
		for _, site := range sites {
			ties[site]++
		}
	}
	f.starts = []int32{0}
	for site, n := range ties {
		if ties[site] = f.starts[len(f.sites)]; n > 0 {
			f.sites, f.starts = append(f.sites, int32(site)), append(f.starts, ties[site]+n)
		}
	}
	f.ties = make([]Tie, f.starts[len(f.sites)])
	for l, m := range f.members {
		for i := 0; m != nil && i < len(m.Sites); i++ {
			f.ties[ties[m.Sites[i]]] = Tie{int32(l), int32(i)}
			ties[m.Sites[i]]++
		}
	}
	return f
}

// Sites returns each member's site.
func (f *Field) Sites() []int32 { return slices.Clip(f.sites) }

// Work estimates the steps that a linked rule adds to a pass over all members. A step is one member
// of a rule that names a few outcomes.
func (f *Field) Work(rule int) float64 {
	if links, ok := f.couplings[rule].(*links); ok {
		return links.work()
	}
	return float64(len(f.members[rule].Sites)) * (1 + float64(len(slices.Concat(f.members[rule].Classes[1:]...)))/8)
}

// Ties returns the rules that touch a member, in ascending order.
func (f *Field) Ties(member int) []Tie { return f.ties[f.starts[member]:f.starts[member+1]] }

// Set gives a member its distribution, which sums to 1.
func (f *Field) Set(member int, q []float64) {
	for _, t := range f.Ties(member) {
		f.SetTie(t, q)
	}
}

// SetTie is Set for one rule alone.
func (f *Field) SetTie(t Tie, q []float64) { f.couplings[t.Rule].set(int(t.member), q) }

// AddTerm adds to dst[k] scale times the rule's expected score given that the member has outcome k,
// up to a constant in k.
func (f *Field) AddTerm(t Tie, scale float64, dst []float64) {
	f.couplings[t.Rule].addTerm(int(t.member), scale, dst)
}

// Part returns the part of the rule that a tie is in. Nothing links one part of a rule to another.
func (f *Field) Part(t Tie) int { return int(f.members[t.Rule].Parts[t.member]) }

// PartScore returns the expected score of one part of a rule.
func (f *Field) PartScore(rule, part int) float64 { return f.couplings[rule].score(part) }

// Score returns the expected score of all that a rule links.
func (f *Field) Score(rule int) (score float64) {
	for part := 0; f.members[rule] != nil && part < f.members[rule].Count; part++ {
		score += f.PartScore(rule, part)
	}
	return score
}

// Split shares the members among runs of sites, which start at the given ones. Each run gets those
// whose parts lie wholly inside it, so that runs can be swept at once. The rest come last.
func (f *Field) Split(starts []int32) (runs [][]int32, rest []int32) {
	const several = -1
	runOf := make([]int32, len(f.sites)) // from 1
	for m, site := range f.sites {
		run, found := slices.BinarySearch(starts, site)
		if runOf[m] = int32(run); found {
			runOf[m]++
		}
	}
	partRuns := make([][]int32, len(f.members)) // 0 until seen
	for l, m := range f.members {
		if m != nil {
			partRuns[l] = make([]int32, m.Count)
		}
	}
	for m, run := range runOf {
		for _, t := range f.Ties(m) {
			if seen := &partRuns[t.Rule][f.Part(t)]; *seen == 0 && !isSerial(f.couplings[t.Rule]) {
				*seen = run
			} else if *seen != run {
				*seen = several
			}
		}
	}
	runs = make([][]int32, len(starts))
	for m, run := range runOf {
		if slices.ContainsFunc(f.Ties(m), func(t Tie) bool { return partRuns[t.Rule][f.Part(t)] == several }) {
			rest = append(rest, int32(m))
		} else {
			runs[run-1] = append(runs[run-1], int32(m))
		}
	}
	return runs, rest
}

func isSerial(c coupling) bool {
	l, ok := c.(*links)
	return ok && l.untabled
}

// A merged is a rule's view of the outcomes. The largest class is left implicit, so that the work
// grows with the outcomes that the rule names and not with all of them.
type merged struct {
	size  int
	named []namedOutcome
}

type namedOutcome struct{ outcome, class int32 }

func newMerged(m fol.Merge) merged {
	view := merged{size: len(m.Classes)}
	for class, outcomes := range m.Classes[1:] {
		for _, k := range outcomes {
			view.named = append(view.named, namedOutcome{int32(k), int32(class + 1)})
		}
	}
	return view
}

// reduce sums q by class.
func (m merged) reduce(dst, q []float64) {
	clear(dst)
	rest := 1.0
	for _, n := range m.named {
		dst[n.class] += q[n.outcome]
		rest -= q[n.outcome]
	}
	dst[0] = max(rest, 0)
}

// spread adds scale times a term over classes to one over outcomes, less the first class's value.
func (m merged) spread(dst, term []float64, scale float64) {
	for _, n := range m.named {
		dst[n.outcome] += scale * (term[n.class] - term[0])
	}
}

// scratch returns zeros for a term, in the caller's buffer unless there are many classes.
func (m merged) scratch(buffer []float64) []float64 {
	if m.size > len(buffer) {
		return make([]float64, m.size)
	}
	return buffer[:m.size]
}
