package posterior

import (
	"math"
	"slices"
)

// A support stands for all the factors of a group that allow the same outcomes.
type support struct {
	row    []float64 // one of those factors
	weight compensated
}

// survey finds the group's supports, of which there is usually one, and
// returns the weighted sum of the logarithms of the rows' totals.
func (g *tiltedGroup) survey() (logTotal float64) {
	g.supports = nil
	index := map[string]int{} // into supports, by the outcomes allowed
	allowed := make([]byte, g.Outcomes)
	current, largest, logs := -1, 1.0, newLogSum()
	for i := range g.factors() {
		row, weight := g.row(i), g.weight(i)
		var total compensated
		for k, p := range row {
			total = total.plus(p)
			if (p > 0) != (allowed[k] == 1) {
				allowed[k] ^= 1
				current = -1
			}
		}
		if total.value() > largest {
			largest = total.value()
		}
		if weight == 0 {
			continue
		}
		logs.add(total.value(), weight)
		if current < 0 {
			var seen bool
			if current, seen = index[string(allowed)]; !seen {
				current = len(g.supports)
				index[string(allowed)] = current
				g.supports = append(g.supports, support{row: row})
			}
		}
		g.supports[current].weight = g.supports[current].weight.plus(weight)
	}
	g.minTotal = underflowMargin * largest
	return logs.value()
}

// extremes returns the least and greatest of values on the outcomes that row allows.
func extremes(values, row []float64) (least, greatest float64) {
	least, greatest = math.Inf(1), math.Inf(-1)
	for k, p := range row {
		if p > 0 {
			least, greatest = min(least, values[k]), max(greatest, values[k])
		}
	}
	return least, greatest
}

// keepExtreme deletes from each factor the outcomes on which values is not at
// its greatest, for a positive sign, or its least. It works on a copy of P.
func (g *tiltedGroup) keepExtreme(values []float64, sign float64) {
	g.P = slices.Clone(g.P)
	for i := range g.factors() {
		row := g.row(i)
		extreme, greatest := extremes(values, row)
		if sign > 0 {
			extreme = greatest
		}
		for k, value := range values {
			if value != extreme {
				row[k] = 0
			}
		}
	}
	g.survey()
}
