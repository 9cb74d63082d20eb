package cnn

import (
	"math"
	"slices"

	"github.com/regbayes/regbayes/models/neural/internal/layers"
)

// An emphasis lets a common word stress or mute the words before it, and those after it. A plain
// network pools its filters over the whole text, so it cannot learn a rule about one side of a word.
//
//	o(t) = Σ over u > t of fade^(u−t−1)·before[word u] + Σ over u < t of fade^(t−u−1)·after[word u]
//	scale(t) = 1 + o(t) / (1 + |o(t)|)
//
// The zero value scales nothing.
type emphasis struct{ *layers.Tensor } // a row for before and one for after, by symbol

const fade = 0.97

func newEmphasis(w *layers.Weights, words int) emphasis {
	const commonWords = 128
	return emphasis{w.Declare("emphasis", 2, min(words, commonWords))}
}

// columnAt returns the column for the word at a place, and 1; or 0 and 0 if it has no emphasis. The words
// lie in the middle of the places. About half are common, so there is no branch on that to guess.
func (e emphasis) columnAt(place, places int, words []int32) (column int32, counts float32) {
	i := place - (places-len(words))>>1
	if uint(i) >= uint(len(words)) {
		return 0, 0
	}
	common := (words[i] - int32(e.Cols)) >> 31
	return words[i] & common, float32(-common)
}

// forward sets the scale of each place.
func (e emphasis) forward(scales []float32, words []int32) {
	if e.Tensor == nil {
		for t := range scales {
			scales[t] = 1
		}
		return
	}
	before, after, sum := e.Row(0), e.Row(1), float32(0)
	for t := len(scales) - 1; t >= 0; t-- {
		column, counts := e.columnAt(t, len(scales), words)
		scales[t], sum = sum, fadeAndAdd(sum, counts*before[column])
	}
	sum = 0
	for t, o := range scales {
		column, counts := e.columnAt(t, len(scales), words)
		o += sum
		scales[t], sum = 1+o/(1+abs(o)), fadeAndAdd(sum, counts*after[column])
	}
}

// backward adds to the gradients of before and after, given that of each scale's logarithm, which it overwrites.
func (e emphasis) backward(dBefore, dAfter, dLogScales, scales []float32, words []int32) {
	dO, sum := dLogScales, float32(0)
	for t, scale := range scales {
		column, counts := e.columnAt(t, len(scales), words)
		dBefore[column] += counts * sum
		slope := 1 - abs(scale-1)
		dO[t] *= slope * slope / scale
		sum = fadeAndAdd(sum, dO[t])
	}
	sum = 0
	for t, d := range slices.Backward(dO) {
		column, counts := e.columnAt(t, len(scales), words)
		dAfter[column] += counts * sum
		sum = fadeAndAdd(sum, d)
	}
}

func fadeAndAdd(sum, term float32) float32 {
	const least = 1e-18 // a long text would otherwise take the sum through the denormal numbers
	return fade*sum + (term + least)
}

func abs(x float32) float32 { return math.Float32frombits(math.Float32bits(x) & math.MaxInt32) }
