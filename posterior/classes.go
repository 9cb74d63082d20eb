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
	// Truths holds each rule's truth on each of the model's outcomes.
	Truths []Term
}

// Classify sorts the sites of features into classes. Class 0 holds those that no rule touches;
// classOf is nil if that is all of them.
func Classify(features []fol.Feature, sites int) (classOf []int32, classes []Class) {
	classes = []Class{{Sites: sites}}
	for l, f := range features {
		if classOf == nil && len(f.Groundings) > 0 {
			classOf = make([]int32, sites)
		}
		split := map[[2]int32]int32{}
		last, to := [2]int32{-1}, int32(0)
		for _, g := range f.Groundings {
			from := classOf[g.Site]
			if key := [2]int32{from, g.Truth}; key != last {
				if last, to = key, split[key]; to == 0 {
					to, split[key] = int32(len(classes)), int32(len(classes))
					classes = append(classes, Class{Truths: append(slices.Clip(classes[from].Truths), Term{l, f.Truths[g.Truth]})})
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
	group.Terms = make([]Term, len(c.Truths))
	outcomeOf = make([]int, len(c.Truths[0].Values))
	byTruths := map[string]int{}
	var key []byte
	for k := range outcomeOf {
		key = key[:0]
		for _, t := range c.Truths {
			key = binary.LittleEndian.AppendUint64(key, math.Float64bits(t.Values[k]))
		}
		outcome, ok := byTruths[string(key)]
		if !ok {
			outcome, byTruths[string(key)] = group.Outcomes, group.Outcomes
			group.Outcomes++
			for i, t := range c.Truths {
				group.Terms[i] = Term{t.Rule, append(group.Terms[i].Values, t.Values[k])}
			}
		}
		outcomeOf[k] = outcome
	}
	return group, outcomeOf
}
