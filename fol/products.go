package fol

import (
	"math"
	"math/bits"
	"slices"
)

// maxQuantifiers limits the inner quantifiers of a product rule, which has up to 2ⁿ terms.
const maxQuantifiers = 3

// A production is a rule whose inner quantifiers each look for a witness among the tokens of one
// unit, a sentence or a document: exists for a token that makes its body true, forall for one that
// makes it false. The rule depends on the set of quantifiers that find one. The chance that this set
// lies within S is a product over the tokens, so by inclusion and exclusion the rule's expected
// score is a sum over S of such products.
//
// If a body reads the outer token's unknown too, there is one such sum for each of its outcomes.
type production struct {
	*plan
	token       *variable // the outer one, or nil
	quantifiers []*node
	ranges      []spanFunc
	anchors     int // 1, or the outer token's outcomes if the bodies read it
	sets        int // 2 to the number of quantifiers

	head, bodies *compiler
	found        int // the set of quantifiers that head takes to have a witness
	headValue    numberFunc
	bodyValues   []numberFunc

	witnessMemo, headMemo memo
	witnesses             [][]uint8   // by class of token: anchor × outcome → the set that it is a witness for
	heads                 [][]float64 // by class of grounding: set × outcome → score
	out                   *Products
	unit                  unit
	groundings            int64
}

// A unit is the tokens that the quantifiers of the present groundings range over.
type unit struct {
	span
	holders        []int // the values of the other outer variables
	sites          []int32
	classes, leads []int32
	sample         []int32 // enough tokens of each class to reach every set that the unit can
	constant       []float64
	used           bool
	verdicts       []verdict
}

type verdict struct {
	class, head int32
	counts      bool
}

// groundProducts reports whether the rule has that shape, and if so fills f.
func (p *plan) groundProducts(f *Feature) bool {
	r := &production{plan: p, anchors: 1, out: &Products{Membership: Membership{Merge: p.merge}, Starts: []int32{0}}}
	if !r.recognise() {
		return false
	}
	r.compile()
	e, inner := p.newEnv(), p.newEnv()
	if eachBinding(p.loops, e, math.MaxInt, func() bool { return r.add(e, inner) }) < 0 {
		return false
	}
	r.closeUnit()
	r.finish()
	f.Groundings, f.Coupled = r.groundings, r.out
	return true
}

func (r *production) recognise() bool {
	atoms, quantifiers := atomsOf(r.body)
	r.quantifiers, r.sets = quantifiers, 1<<min(len(quantifiers), maxQuantifiers)
	sorts := map[kind]bool{}
	for _, v := range r.outer {
		if sorts[v.sort] {
			return false
		}
		if sorts[v.sort] = true; v.sort == tokenSort {
			r.token = v
		}
	}
	onToken := func(a *node) bool { return r.token != nil && a.args[0].variable == r.token && !a.isCall("near") }
	if r.sort != tokenSort || len(quantifiers) == 0 || len(quantifiers) > maxQuantifiers || r.Target.Mean ||
		slices.ContainsFunc(atoms, func(a *node) bool { return !onToken(a) }) {
		return false
	}
	for _, q := range quantifiers {
		inner, nested := atomsOf(q.args[0])
		own := func(a *node) bool { return a.args[0].variable == q.variable && !a.isCall("near") }
		if nested != nil || len(q.args) == 1 || !slices.ContainsFunc(inner, own) ||
			slices.ContainsFunc(inner, func(a *node) bool { return !own(a) && !onToken(a) }) || r.observesToken(q.args[0]) {
			return false
		}
		if slices.ContainsFunc(inner, onToken) {
			r.anchors = len(r.merge.Classes)
		}
	}
	return true
}

// observesToken reports whether an observed part of a body depends on the outer token.
func (r *production) observesToken(n *node) bool {
	if r.token == nil || n.isAtom() {
		return false
	}
	return !n.unknown && n.mentions(r.token) || n.unknown && slices.ContainsFunc(n.args, r.observesToken)
}

func (r *production) compile() {
	r.head, r.bodies = r.compiler(), r.compiler()
	for i, q := range r.quantifiers {
		r.head.replaced[q] = func(*env) float64 { return truthOf((r.found>>i&1 == 1) == (q.op == "exists")) }
		r.bodies.bound = append(slices.Clip(r.outer), q.variable)
		r.ranges, r.bodyValues = append(r.ranges, r.direct.span(q.args[1])), append(r.bodyValues, r.bodies.truth(q.args[0]))
	}
	r.headValue = r.compileBody(r.head)
	r.out.Terms = r.anchors * r.sets
	r.out.Leads = [][]float64{make([]float64, r.out.Terms*len(r.merge.Classes))} // of a token that leads no grounding
}

// add takes in one grounding. It returns false if the rule turns out not to have the shape.
func (r *production) add(e, inner *env) bool {
	within, u := r.ranges[0](e), &r.unit
	for _, other := range r.ranges[1:] {
		if other(e) != within {
			return false
		}
	}
	same := within == u.span && u.holders != nil
	for i, v := range r.outer {
		same = same && (v == r.token || u.holders[i] == e.vars[v.slot])
	}
	if !same && (within.start < u.end || !r.openUnit(within, e, inner)) {
		return false
	}
	member, class := -1, int32(-1)
	if r.token != nil {
		token := e.vars[r.token.slot]
		if at, ok := slices.BinarySearch(u.sites, int32(token)); ok {
			member, class = at, u.classes[at]
		} else if !within.holds(token) {
			return false
		}
	}
	head := r.headClass(e)
	if len(u.sites) == 0 || !r.counts(class, head) {
		return true
	}
	r.groundings, u.used = r.groundings+1, true
	if member >= 0 {
		u.leads[member] = head + 1
		return true
	}
	for t := range u.constant {
		u.constant[t] += r.out.Leads[head+1][t*len(r.merge.Classes)]
	}
	return true
}

func (r *production) openUnit(within span, e, inner *env) bool {
	r.closeUnit()
	u := &r.unit
	*u = unit{within, u.holders[:0], u.sites[:0], u.classes[:0], u.leads[:0], u.sample[:0], u.constant[:0], false, u.verdicts[:0]}
	u.constant = append(u.constant, make([]float64, r.out.Terms)...)
	for _, v := range r.outer {
		u.holders, inner.vars[v.slot] = append(u.holders, e.vars[v.slot]), e.vars[v.slot]
	}
	for token := within.start; token < within.end; token++ {
		if !r.hasUnknown(token) {
			continue
		}
		for _, q := range r.quantifiers {
			inner.vars[q.variable.slot] = token
		}
		class, isNew := r.witnessMemo.lookup(r.bodies.readInputs(inner))
		if isNew && !r.addWitness(inner) {
			return false
		}
		u.sites, u.classes, u.leads = append(u.sites, int32(token)), append(u.classes, int32(class)), append(u.leads, 0)
		alike := 0
		for _, other := range u.sample {
			alike += boolInt(other == int32(class))
		}
		if alike <= len(r.quantifiers) {
			u.sample = append(u.sample, int32(class))
		}
	}
	return true
}

// addWitness tabulates a new class of token. It returns false if a body is neither true nor false.
func (r *production) addWitness(inner *env) bool {
	e := r.newEnv()
	e.inputs, e.sites, e.outcomes = inner.inputs, []int32{0, 1}, []int{0, 0}
	var sets []uint8
	for anchor := range r.anchors {
		for _, class := range r.merge.Classes {
			e.outcomes[0], e.outcomes[1] = r.merge.Classes[anchor][0], class[0]
			set := uint8(0)
			for i, q := range r.quantifiers {
				e.vars[q.variable.slot] = 1
				truth := r.bodyValues[i](e)
				if truth != 0 && truth != 1 {
					return false
				}
				set |= uint8(boolInt((truth == 1) == (q.op == "exists"))) << i
			}
			sets = append(sets, set)
		}
	}
	var factor []float64
	for t := range r.out.Terms {
		for _, set := range sets[t/r.sets*len(r.merge.Classes):][:len(r.merge.Classes)] {
			factor = append(factor, truthOf(int(set)&^(t%r.sets) == 0))
		}
	}
	r.witnesses, r.out.Factors = append(r.witnesses, sets), append(r.out.Factors, factor)
	return true
}

// headClass tabulates the rule outside its quantifiers, and turns that into a lead:
// lead(S) = Σ over sets T ⊇ S of (−1)^|T∖S| · score(T).
func (r *production) headClass(e *env) int32 {
	class, isNew := r.headMemo.lookup(r.head.readInputs(e))
	if !isNew {
		return int32(class)
	}
	if e.sites = []int32{0}; r.token != nil {
		e.sites[0] = int32(e.vars[r.token.slot])
	}
	var scores []float64
	for r.found = range r.sets {
		scores = append(scores, r.tabulate(r.headValue, e)...)
	}
	size := len(r.merge.Classes)
	lead := make([]float64, r.out.Terms*size)
	for i := range lead {
		anchor, set, outcome := i/size/r.sets, i/size%r.sets, i%size
		for larger := range r.sets {
			if larger&set == set && (r.anchors == 1 || anchor == outcome) {
				lead[i] += float64(1-bits.OnesCount(uint(larger^set))%2*2) * scores[larger*size+outcome]
			}
		}
	}
	r.heads, r.out.Leads = append(r.heads, scores), append(r.out.Leads, lead)
	return int32(class)
}

// counts reports whether a grounding can fail, given the sets that the unit's other tokens can reach.
func (r *production) counts(class, head int32) bool {
	u, size := &r.unit, len(r.merge.Classes)
	for _, v := range u.verdicts {
		if v.class == class && v.head == head {
			return v.counts
		}
	}
	v, own := verdict{class, head, false}, slices.Index(u.sample, class)
	for anchor := range r.anchors {
		reached := 1 // a bit for each set
		for i, other := range u.sample {
			next := 0
			for set := range r.sets {
				for _, more := range r.witnesses[other][anchor*size:][:size] {
					next |= reached >> set & 1 << (set | int(more))
				}
			}
			if i != own {
				reached = next
			}
		}
		for i, score := range r.heads[head] {
			v.counts = v.counts || score != 0 && reached>>(i/size)&1 == 1 && (r.anchors == 1 || i%size == anchor)
		}
	}
	u.verdicts = append(u.verdicts, v)
	return v.counts
}

// closeUnit makes a part of a unit with groundings, without the tokens that cannot affect them.
func (r *production) closeUnit() {
	u, out := &r.unit, r.out
	if !u.used {
		return
	}
	for i, site := range u.sites {
		if i == 0 || u.leads[i] != 0 || slices.Max(r.witnesses[u.classes[i]]) != 0 {
			out.Sites, out.Parts = append(out.Sites, site), append(out.Parts, int32(out.Count))
			out.FactorOf, out.LeadOf = append(out.FactorOf, u.classes[i]), append(out.LeadOf, u.leads[i])
		}
	}
	out.Count, out.Starts, out.Constants = out.Count+1, append(out.Starts, int32(len(out.Sites))), append(out.Constants, u.constant...)
}

// finish drops the terms that no grounding has.
func (r *production) finish() {
	out, size := r.out, len(r.merge.Classes)
	var kept []int
	for t := range out.Terms {
		if slices.ContainsFunc(out.Leads, func(lead []float64) bool {
			return slices.ContainsFunc(lead[t*size:][:size], func(x float64) bool { return x != 0 })
		}) {
			kept = append(kept, t)
		}
	}
	pick := func(table []float64, width int) (picked []float64) {
		for row := range slices.Chunk(table, out.Terms*width) {
			for _, t := range kept {
				picked = append(picked, row[t*width:][:width]...)
			}
		}
		return picked
	}
	for _, tables := range [][][]float64{out.Factors, out.Leads} {
		for i, table := range tables {
			tables[i] = pick(table, size)
		}
	}
	out.Constants, out.Terms = pick(out.Constants, 1), len(kept)
}
