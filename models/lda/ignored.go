package lda

import (
	"context"

	"github.com/regbayes/regbayes/internal/parallel"
	"github.com/regbayes/regbayes/posterior"
)

// measureIgnored adds the accounts of the rules that raters disagree on. They are measured on the
// finished topics: even an idle rule would reorder a sweep's tokens, and so change the fit.
func (m *Model) measureIgnored(ctx context.Context, t text, team *parallel.Team) error {
	measured, err := m.foldInRuled(ctx, t, m.rules, true, team)
	if err != nil {
		return err
	}
	followed := m.accounts
	m.accounts = measured.Rules
	for l, a := range m.accounts {
		if a.Status != posterior.Ignored {
			m.accounts[l], followed = followed[0], followed[1:]
		}
	}
	return nil
}
