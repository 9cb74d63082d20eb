package fol

import (
	"encoding/binary"
	"math"
	"slices"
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
	count   int
	numbers map[string]int // empty while there is only one
	last    []float64
	number  int
	key     []byte
}

func (m *memo) lookup(row []float64) (number int, isNew bool) {
	if m.count > 0 && slices.Equal(row, m.last) {
		return m.number, false
	}
	if m.number = 0; m.count > 0 {
		if m.numbers == nil {
			m.numbers = map[string]int{string(m.keyOf(m.last)): 0}
		}
		var seen bool
		if m.number, seen = m.numbers[string(m.keyOf(row))]; !seen {
			m.number, m.numbers[string(m.key)] = m.count, m.count
		}
	}
	isNew = m.number == m.count
	m.count, m.last = m.count+boolInt(isNew), append(m.last[:0], row...)
	return m.number, isNew
}

func (m *memo) keyOf(row []float64) []byte {
	m.key = m.key[:0]
	for _, x := range row {
		m.key = binary.LittleEndian.AppendUint64(m.key, math.Float64bits(x+0)) // −0 is 0
	}
	return m.key
}

func (m *memo) forget() { m.count, m.numbers = 0, nil }
