package slda

import (
	"context"
	"math"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"github.com/regbayes/regbayes/corpus"
	"github.com/regbayes/regbayes/models/lda"
)

// An Evaluation scores predictions against the documents that have a response. A score that does not
// apply is NaN.
type Evaluation struct {
	Scored            int     // documents
	R2, MAE           float64 // of a number
	Accuracy, MacroF1 float64 // of classes; the mean is over those that occur or are predicted
	// Effects are estimated afresh from these documents, whose responses did not shape the topics. They
	// are nil unless there are more documents than topics.
	Effects []Effect
}

// Evaluate scores what [Model.Predict] gives for held-out documents. To score the topics themselves,
// evaluate [Model.Topics].
func (m *Model) Evaluate(ctx context.Context, docs *corpus.Corpus, o lda.Options) (*Evaluation, error) {
	c, err := findColumn(docs, m.column)
	if err != nil {
		return nil, err
	}
	var y *response
	if m.classes != nil {
		y = c.classes(m.classes)
	} else if y, err = c.numbers(""); err != nil {
		return nil, err
	}
	p, err := m.Predict(ctx, docs, o)
	if err != nil {
		return nil, err
	}
	var truth, numbers, classes []float64
	for d, value := range y.values {
		if isKnown(value) {
			class, number := p.best(d)
			truth, numbers, classes = append(truth, value), append(numbers, number), append(classes, float64(class))
		}
	}
	e := &Evaluation{Scored: len(truth), R2: math.NaN(), MAE: math.NaN(), Accuracy: math.NaN(), MacroF1: math.NaN()}
	if m.classes == nil {
		e.R2, e.MAE = stat.RSquaredFrom(numbers, truth, nil), floats.Distance(numbers, truth, 1)/float64(len(truth))
	} else {
		e.Accuracy, e.MacroF1 = scoreClasses(classes, truth, len(y.classes))
		y.classes = m.classes // those that the model never saw have no effects
	}
	if s := newSample(p.Mixtures, y); len(s.docs) > s.topics {
		_, e.Effects = s.regress(m.topics.Names())
	}
	return e, nil
}

func scoreClasses(predicted, truth []float64, classes int) (accuracy, macroF1 float64) {
	hits, mentions := make([]float64, classes), make([]float64, classes)
	for i, class := range truth {
		mentions[int(class)]++
		if mentions[int(predicted[i])]++; predicted[i] == class {
			hits[int(class)]++
		}
	}
	var scores []float64
	for class, n := range mentions {
		if n > 0 {
			scores = append(scores, 2*hits[class]/n)
		}
	}
	return floats.Sum(hits) / float64(len(truth)), stat.Mean(scores, nil)
}
