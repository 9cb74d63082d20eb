package slda

import (
	"cmp"
	"context"
	"math"
	"slices"

	"github.com/regbayes/regbayes/corpus"
	"github.com/regbayes/regbayes/models/lda"
)

// A Prediction is the topic proportions of documents, and the response that follows from them.
type Prediction struct {
	*lda.Prediction
	model *Model
}

// Predict folds documents in as [lda.Model.Predict] does. It never looks at their response.
func (m *Model) Predict(ctx context.Context, docs *corpus.Corpus, o lda.Options) (*Prediction, error) {
	p, err := m.topics.Predict(ctx, docs, o)
	if err != nil {
		return nil, err
	}
	return &Prediction{p, m}, nil
}

// Number returns a document's predicted number, or the score of its predicted class.
func (p *Prediction) Number(d int) float64 {
	_, score := p.best(d)
	return score
}

// Class returns a document's predicted class, or "" if the response is a number.
func (p *Prediction) Class(d int) string {
	if p.model.classes == nil {
		return ""
	}
	class, _ := p.best(d)
	return p.model.classes[class]
}

func (p *Prediction) best(d int) (head int, top float64) {
	for h, eta := range p.model.heads {
		score := 0.0
		for k, x := range p.Row(d) {
			score += eta[k] * float64(x)
		}
		if h == 0 || score > top {
			head, top = h, score
		}
	}
	return head, top
}

// A Contribution is how far one topic moves a document's [Prediction.Number] from the training documents' mean.
type Contribution struct {
	Topic  int
	Amount float64
}

// Contributions returns every topic's, the greatest first: in size for a number, and in favour of the
// predicted class otherwise.
func (p *Prediction) Contributions(d int) []Contribution {
	head, _ := p.best(d)
	all := make([]Contribution, len(p.Row(d)))
	for k, x := range p.Row(d) {
		all[k] = Contribution{k, float64(x) * (p.model.heads[head][k] - p.model.means[head])}
	}
	slices.SortStableFunc(all, func(a, b Contribution) int {
		if p.model.classes == nil {
			return cmp.Compare(math.Abs(b.Amount), math.Abs(a.Amount))
		}
		return cmp.Compare(b.Amount, a.Amount)
	})
	return all
}
