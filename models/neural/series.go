package neural

import (
	"slices"

	"github.com/regbayes/regbayes/fol"
	"github.com/regbayes/regbayes/posterior"
)

// A Series joins the predictions for one batch of data after another, as from [corpus.Batches], so that
// each has the Rules and Warnings of all so far. The zero value is ready for the first batch.
type Series struct {
	rules    fol.Series
	accounts []posterior.Account
	warnings []string // of the first projection that had any
}

// Streams reports whether the model answers the same for data in batches as for all of it at once.
// If so, it returns the columns that [corpus.Batches] must be told of.
func (m *Model) Streams(o PredictOptions) (columns []string, ok bool) {
	switch {
	case o.Student:
		return nil, true
	case o.Rules != nil:
		return o.Rules.Outline().Columns, o.Rules.RowByRow()
	}
	return m.rules.Outline().Columns, m.rules.Local() // they pay the multipliers of the fit
}

// add takes in a batch's Rules and Warnings, and replaces them with those of all so far.
func (s *Series) add(p *Prediction) {
	for l, a := range p.Rules {
		if l == len(s.accounts) {
			s.accounts = append(s.accounts, a)
		} else {
			s.accounts[l] = s.accounts[l].Pool(a)
		}
	}
	if len(s.warnings) == 0 {
		s.warnings = p.Warnings
	}
	p.Rules, p.Warnings = slices.Clone(s.accounts), slices.Concat(s.rules.Warnings(), s.warnings)
}
