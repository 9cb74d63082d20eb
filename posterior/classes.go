package posterior

import (
	"encoding/binary"
	"math"
	"slices"

	"github.com/regbayes/regbayes/fol"
)

// A Class is the sites that the rules treat alike, so that they can be one [Group].
type Class struct {
	Sites int
	// Scores holds each rule's score on each of the model's outcomes.
	Scores []Term
}

// Classify sorts sites into classes by their unary scores. Class 0 holds those that no rule touches;
// classOf is nil if that is all of them.
func Classify(features []fol.Feature, sites int) (classOf []int32, classes []Class) {
	classes = []Class{{Sites: sites}}
	for l, f := range features {
		if classOf == nil && len(f.Unary.Sites) > 0 {
			classOf = make([]int32, sites)
		}
		split := map[[2]int32]int32{}
		last, to := [2]int32{-1}, int32(0)
		for _, g := range f.Unary.Sites {
			from := classOf[g.Site]
			if key := [2]int32{from, g.Table}; key != last {
				if last, to = key, split[key]; to == 0 {
					to, split[key] = int32(len(classes)), int32(len(classes))
					classes = append(classes, Class{Scores: append(slices.Clip(classes[from].Scores), Term{l, f.Unary.Tables[g.Table]})})
				}
			}
			classOf[g.Site] = to
			classes[from].Sites--
			classes[to].Sites++
		}
	}
	return classOf, classes
}

// Merged returns an empty group for the class, in which outcomes that no rule tells apart are one,
// and the group's outcome for each of the model's. A seed rule needs two, however many topics there are.
func (c Class) Merged() (group Group, outcomeOf []int) {
	group.Terms = make([]Term, len(c.Scores))
	outcomeOf = make([]int, len(c.Scores[0].Values))
	byScores := map[string]int{}
	var key []byte
	for k := range outcomeOf {
		key = key[:0]
		for _, t := range c.Scores {
			key = binary.LittleEndian.AppendUint64(key, math.Float64bits(t.Values[k]))
		}
		outcome, ok := byScores[string(key)]
		if !ok {
			outcome, byScores[string(key)] = group.Outcomes, group.Outcomes
			group.Outcomes++
			for i, t := range c.Scores {
				group.Terms[i] = Term{t.Rule, append(group.Terms[i].Values, t.Values[k])}
			}
		}
		outcomeOf[k] = outcome
	}
	return group, outcomeOf
}
