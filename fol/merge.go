package fol

import "slices"

// distinguish records that the formula can tell apart outcomes whose values differ.
func (c *compiler) distinguish(values []float64) {
	type split struct {
		class int
		value float64
	}
	if c.classOf == nil {
		c.classOf = make([]int, len(values))
	}
	classes := map[split]int{}
	for k, value := range values {
		c.classOf[k] = intern(classes, split{c.classOf[k], value})
	}
}

func (c *compiler) merge() (m Merge) {
	for k, class := range c.classOf {
		if class == len(m.Classes) {
			m.Classes = append(m.Classes, nil)
		}
		m.Classes[class] = append(m.Classes[class], k)
	}
	slices.SortStableFunc(m.Classes, func(a, b []int) int { return len(b) - len(a) })
	return m
}

func unmerged(outcomes int) (m Merge) {
	all := make([]int, outcomes)
	m.Classes = make([][]int, outcomes)
	for k := range all {
		all[k], m.Classes[k] = k, all[k:k+1]
	}
	return m
}

// sparse keeps only the scores that differ from the commonest.
func (m Merge) sparse(scores []float64, sites int) *Table {
	t, counts := &Table{}, map[float64]int{}
	for _, score := range scores {
		if counts[score]++; counts[score] > counts[t.Usual] {
			t.Usual = score
		}
	}
	for i, score := range scores {
		if score == t.Usual {
			continue
		}
		t.Extras, t.Outcomes = append(t.Extras, score-t.Usual), append(t.Outcomes, make([]int32, sites)...)
		for site, rest := 1, i; site <= sites; site, rest = site+1, rest/len(m.Classes) {
			t.Outcomes[len(t.Outcomes)-site] = int32(rest % len(m.Classes))
		}
	}
	return t
}

// dense spreads the scores of one or two sites over the model's own outcomes.
func (m Merge) dense(scores []float64, sites, outcomes int) []float64 {
	if sites == 1 {
		row := make([]float64, outcomes)
		for i, class := range m.Classes {
			for _, k := range class {
				row[k] = scores[i]
			}
		}
		return row
	}
	table := make([]float64, outcomes*outcomes)
	for i, class := range m.Classes {
		row := m.dense(scores[i*len(m.Classes):], 1, outcomes)
		for _, k := range class {
			copy(table[k*outcomes:], row)
		}
	}
	return table
}
