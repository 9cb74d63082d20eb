package fol

import (
	"math/bits"
	"slices"
)

// A family is some sets of quantifiers. A set has a bit for each quantifier, and a family a bit for each set.
type family uint8

const onlyEmptySet family = 1

// unions returns every union of a set from f with one from g.
func (f family) unions(g family) (all family) {
	for ; f != 0; f &= f - 1 {
		for rest := g; rest != 0; rest &= rest - 1 {
			all |= 1 << (bits.TrailingZeros8(uint8(f)) | bits.TrailingZeros8(uint8(rest)))
		}
	}
	return all
}

// productTables makes a production's factors and leads, once for each value of their inputs.
type productTables struct {
	head       *compiler // of the rule outside its quantifiers
	headValue  numberFunc
	found      int // the set of quantifiers that headValue takes to have a witness
	bodies     *compiler
	bodyValues []numberFunc

	byHeadInputs, byBodyInputs, byFactors memo

	classes   []int32    // by byBodyInputs' number
	witnesses []witness  // by class of token, as Factors is
	failing   [][]family // by lead, then anchor: the sets at which a grounding fails
}

// A witness is a class of tokens that the quantifiers cannot tell apart.
type witness struct {
	sets    []family // by anchor: what its outcomes can make it a witness for
	matters bool     // one of those is not empty
	unit    span     // the last that held the class,
	tokens  int      // and how many times
}

func (r *production) compile() {
	r.head, r.bodies = r.compiler(), r.compiler()
	for i, q := range r.quantifiers {
		r.head.replaced[q] = func(*env) float64 { return truthOf((r.found>>i&1 == 1) == (q.op == "exists")) }
		r.bodies.bound = append(slices.Clip(r.outer), q.variable)
		r.ranges, r.bodyValues = append(r.ranges, r.direct.rangeOf(q)), append(r.bodyValues, r.bodies.truth(q.args[0]))
	}
	r.headValue = r.compileBody(r.head)
	r.out.Terms = r.anchors * r.sets
	// Lead 0 is that of a token with no grounding.
	r.out.Leads, r.failing = [][]float64{make([]float64, r.out.Terms*len(r.merge.Classes))}, [][]family{nil}
}

// classOf returns a token's class, or false if a body is neither true nor false of it.
func (r *production) classOf(token int, inner *env) (class int32, ok bool) {
	if len(r.bodies.inputs) == 0 && r.classes != nil {
		return 0, true
	}
	for _, q := range r.quantifiers {
		inner.vars[q.variable.slot] = token
	}
	number, isNew := r.byBodyInputs.lookup(r.bodies.readInputs(inner))
	if isNew && !r.addClass(inner.inputs) {
		return 0, false
	}
	return r.classes[number], true
}

// addClass tabulates factor(S) = 1 if all that the token is a witness for lies within S.
func (r *production) addClass(inputs []float64) bool {
	size, e := len(r.merge.Classes), r.newEnv()
	e.inputs, e.sites = inputs, []int32{0, 1} // the outer token, and this one
	w, factor := witness{sets: make([]family, r.anchors)}, make([]float64, r.out.Terms*size)
	for anchor := range r.anchors {
		for outcome, class := range r.merge.Classes {
			e.outcomes = append(e.outcomes[:0], r.merge.Classes[anchor][0], class[0])
			set := 0
			for i, q := range r.quantifiers {
				e.vars[q.variable.slot] = 1
				truth := r.bodyValues[i](e)
				if truth != 0 && truth != 1 {
					return false
				}
				set |= boolInt((truth == 1) == (q.op == "exists")) << i
			}
			w.sets[anchor], w.matters = w.sets[anchor]|1<<set, w.matters || set != 0
			for larger := range r.sets {
				factor[(anchor*r.sets+larger)*size+outcome] = truthOf(larger&set == set)
			}
		}
	}
	class, isNew := r.byFactors.lookup(factor)
	if r.classes = append(r.classes, int32(class)); isNew {
		r.witnesses, r.out.Factors = append(r.witnesses, w), append(r.out.Factors, factor)
	}
	return true
}

// leadOf tabulates lead(S) = Σ over sets T ⊇ S of (−1)^|T∖S| · score(T) for the grounding in e.
func (r *production) leadOf(e *env) int32 {
	if len(r.head.inputs) == 0 && len(r.failing) > 1 {
		return 1
	}
	number, isNew := r.byHeadInputs.lookup(r.head.readInputs(e))
	if !isNew {
		return int32(number + 1)
	}
	if e.sites = []int32{0}; r.token != nil {
		e.sites[0] = int32(e.vars[r.token.slot])
	}
	size := len(r.merge.Classes)
	lead, failing := make([]float64, r.out.Terms*size), make([]family, r.anchors)
	r.limitScores(len(r.out.Leads) * len(lead))
	for r.found = range r.sets {
		for outcome, score := range r.tabulate(r.headValue, e) {
			anchor := outcome % r.anchors
			failing[anchor] |= family(boolInt(score != 0)) << r.found
			for set := range r.sets {
				if r.found&set == set {
					sign := 1 - 2*(bits.OnesCount(uint(r.found^set))%2)
					lead[(anchor*r.sets+set)*size+outcome] += float64(sign) * score
				}
			}
		}
	}
	r.out.Leads, r.failing = append(r.out.Leads, lead), append(r.failing, failing)
	return int32(number + 1)
}

// dropUnusedTerms keeps the terms that some grounding has.
func (r *production) dropUnusedTerms() {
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
