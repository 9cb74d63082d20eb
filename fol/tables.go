package fol

import (
	"encoding/binary"
	"math"
)

// intern numbers keys in order of first occurrence.
func intern[K comparable](numbers map[K]int, key K) int {
	n, ok := numbers[key]
	if !ok {
		n, numbers[key] = len(numbers), len(numbers)
	}
	return n
}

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

// limitScores refuses a rule whose tables hold too many scores in all.
func (p *plan) limitScores(scores int) {
	const maxScores = 1 << 25
	if scores > maxScores {
		p.at.fail("rule %s needs more than %d distinct scores; round the numbers that it reads, or narrow it", p.Name, maxScores)
	}
}
