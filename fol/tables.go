package fol

import (
	"encoding/binary"
	"math"
)

// A memo numbers the distinct rows of values that it is shown. Rows come in runs, so it tries the
// last one first.
type memo struct {
	numbers map[string]int
	last    []float64
	number  int
	key     []byte
}

func (m *memo) lookup(row []float64) (number int, isNew bool) {
	same := m.numbers != nil && len(row) == len(m.last)
	for i := 0; same && i < len(row); i++ {
		same = row[i] == m.last[i]
	}
	if same {
		return m.number, false
	}
	if m.numbers == nil {
		m.numbers = map[string]int{}
	}
	m.key, m.last = m.key[:0], append(m.last[:0], row...)
	for _, x := range row {
		m.key = binary.LittleEndian.AppendUint64(m.key, math.Float64bits(x))
	}
	number, seen := m.numbers[string(m.key)]
	if !seen {
		number = len(m.numbers)
		m.numbers[string(m.key)] = number
	}
	m.number = number
	return number, !seen
}

// readInputs computes the observed parts of a formula into e.inputs.
func (c *compiler) readInputs(e *env) []float64 {
	e.inputs = e.inputs[:0]
	for _, input := range c.inputs {
		e.inputs = append(e.inputs, input.value(e))
	}
	return e.inputs
}

// tabulate scores every choice of merged outcomes for e.sites, the last site's changing fastest.
func (p *plan) tabulate(value numberFunc, e *env) (scores []float64) {
	e.outcomes = append(e.outcomes[:0], make([]int, len(e.sites))...)
	var choose func(site int)
	choose = func(site int) {
		if site == len(e.sites) {
			scores = append(scores, p.score(value(e)))
			return
		}
		for _, class := range p.merge.Classes {
			e.outcomes[site] = class[0]
			choose(site + 1)
		}
	}
	choose(0)
	return scores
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
