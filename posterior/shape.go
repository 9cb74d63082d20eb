package posterior

import (
	"encoding/binary"
	"math"
	"slices"

	"github.com/regbayes/regbayes/fol"
)

// maxShapeSites is the size beyond which a cluster is not compared with others.
const maxShapeSites = 32

// A shape is what clusters share if they differ only in their probabilities. It has an outcome for
// each choice of its sites' outcomes, and the first site's changes fastest.
type shape struct {
	choices [][]int32 // the outcomes that each site's p allows
	tariff  *tariff   // nil until it is enumerated
}

// assign calls visit with each site's place in the shape and its part of a joint outcome.
func (h *shape) assign(outcome int, visit func(i int, outcome int32)) {
	for i, choices := range h.choices {
		visit(i, choices[outcome%len(choices)])
		outcome /= len(choices)
	}
}

// enumerate fills in a cluster's shape, with every rule's score on each of its outcomes.
func (s *solver) enumerate(h *shape, c *cluster, field *Field, memberOf []int32) {
	for _, site := range c.sites {
		var choices []int32
		for k, p := range s.row(s.P, site) {
			if p > 0 {
				choices = append(choices, int32(k))
			}
		}
		h.choices = append(h.choices, choices)
	}

	outcomes, scores := int(c.outcomes), make([][]float64, len(s.features))
	add := func(rule, outcome int, score float64) {
		if scores[rule] == nil {
			scores[rule] = make([]float64, outcomes)
		}
		scores[rule][outcome] += score
	}
	for outcome := range outcomes {
		h.assign(outcome, func(i int, k int32) {
			site := c.sites[i]
			if s.Best[site] != k && memberOf[site] >= 0 { // Best holds what the field was last told
				s.fix(field, memberOf[site], k)
			}
			s.Best[site] = k
			for _, term := range s.unary[site].terms {
				add(term.Rule, outcome, term.Values[k])
			}
			if s.tied(site) {
				for _, term := range s.steps[site].terms {
					add(term.Rule, outcome, term.Values[int(s.Best[site-1])*s.Outcomes+int(k)])
				}
			}
		})
		for _, part := range c.parts {
			add(part.rule, outcome, field.PartScore(part.rule, part.part))
		}
	}

	var terms []Term
	for l, values := range scores {
		if values != nil {
			terms = append(terms, Term{l, values})
		}
	}
	h.tariff = s.newTariff(terms, outcomes)
}

// shapes finds the clusters that have one shape, by a key that spells out all that enumerate reads.
type shapes struct {
	*solver
	field    *Field
	memberOf []int32
	byKey    map[string]*shape
	numbers  map[any]int // of tariffs and tables
	key      []byte
}

func newShapes(s *solver, field *Field, memberOf []int32) *shapes {
	return &shapes{solver: s, field: field, memberOf: memberOf, byKey: map[string]*shape{}, numbers: map[any]int{}}
}

func (s *shapes) of(c *cluster) *shape {
	if len(c.sites) > maxShapeSites || c.work() > maxJointWork {
		return new(shape)
	}
	s.key = s.key[:0]
	for _, site := range c.sites {
		for k, p := range s.row(s.P, site) {
			if p == 0 {
				s.write(k)
			}
		}
		s.write(-1, s.number(s.unary[site]))
		if s.tied(site) {
			s.write(s.number(s.steps[site]))
		}
		s.write(-1)
		if member := s.memberOf[site]; member >= 0 {
			for _, tie := range s.field.Ties(int(member)) {
				s.writeTie(c, tie)
			}
		}
		s.write(-1)
	}
	h := s.byKey[string(s.key)]
	if h == nil {
		h = new(shape)
		s.byKey[string(s.key)] = h
	}
	return h
}

func (s *shapes) writeTie(c *cluster, tie Tie) {
	part := s.field.Part(tie)
	s.write(int(tie.Rule), slices.Index(c.parts, rulePart{int(tie.Rule), part}))
	switch rule := s.field.couplings[tie.Rule].(type) {
	case *pairs:
		s.write(int(rule.Kinds[tie.member]))
	case *products:
		s.write(int(rule.FactorOf[tie.member]), int(rule.LeadOf[tie.member]))
		s.writeFloats(rule.Constants[part*rule.Terms:][:rule.Terms]...)
	case *links:
		s.write(len(rule.byMember[tie.member]))
		for _, i := range rule.byMember[tie.member] {
			s.writeLink(c, rule.Links, &rule.Links.Links[i])
		}
	}
}

func (s *shapes) writeLink(c *cluster, rule *fol.Links, link *fol.Link) {
	var score any = link.Table
	if link.Table == nil {
		score = link // like no other
	}
	s.write(s.number(score), len(link.Members))
	s.writeFloats(link.Weight)
	for _, member := range link.Members {
		s.write(slices.Index(c.sites, rule.Sites[member]))
	}
}

func (s *shapes) number(pointer any) int {
	n, ok := s.numbers[pointer]
	if !ok {
		n = len(s.numbers)
		s.numbers[pointer] = n
	}
	return n
}

func (s *shapes) write(numbers ...int) {
	for _, n := range numbers {
		s.key = binary.AppendVarint(s.key, int64(n))
	}
}

func (s *shapes) writeFloats(numbers ...float64) {
	for _, x := range numbers {
		s.key = binary.LittleEndian.AppendUint64(s.key, math.Float64bits(x))
	}
}
