package project

import (
	"math"

	"github.com/regbayes/regbayes/internal/tagging"
)

// Scores compare predictions with the labelled rows. One that does not apply is NaN.
type Scores struct {
	Accuracy float64
	F1       float64 // of exact spans, for tags such as B-PER
}

// A tally counts what [Scores] are made of, batch by batch.
type tally struct {
	right, labelled float64
	spans           tagging.Counts
}

// score adds a batch to a tally, and returns the scores so far.
func (m *model) score(t *tally, predicted, truth []int32) Scores {
	if m.unknownLabel != nil {
		return Scores{math.NaN(), math.NaN()}
	}
	for row, k := range truth {
		if k != unlabelled {
			if t.labelled++; predicted[row] == k {
				t.right++
			}
		}
	}
	spans := m.countSpans(predicted, truth)
	t.spans = tagging.Counts{Wanted: t.spans.Wanted + spans.Wanted, Found: t.spans.Found + spans.Found, Right: t.spans.Right + spans.Right}
	s := Scores{t.right / t.labelled, t.spans.F1()}
	if t.spans.Found+t.spans.Wanted == 0 {
		s.F1 = math.NaN()
	}
	return s
}
