package lda_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/regbayes/regbayes/corpus"
	"github.com/regbayes/regbayes/fol"
	"github.com/regbayes/regbayes/models/lda"
	"github.com/regbayes/regbayes/posterior"
	"github.com/regbayes/regbayes/robust"
)

func TestAnIgnoredRuleLeavesTheFitAsIfItWereAbsent(t *testing.T) {
	docs, err := corpus.Read("../../examples/topics/requests.csv", corpus.Options{})
	require.NoError(t, err)
	fit := func(text string, verdicts ...robust.Verdict) *lda.Model {
		rules, err := fol.Parse("test.rules", text)
		require.NoError(t, err)
		model, err := lda.Fit(t.Context(), docs, rules.WithBeliefs(verdicts), lda.Config{Topics: 5})
		require.NoError(t, err)
		return model
	}
	const sound = `rule sound: seed(1, {"bus", "tram"})`
	absent := fit(sound)
	ignored := fit(`rule odd: seed(2, {"the", "water", "bus"}) `+sound, robust.Verdict{Rule: "odd", Answers: 9, Consensus: 0.9, Reliability: 0.1})

	assert.Equal(t, absent.Vocabulary(), ignored.Vocabulary())
	assert.Equal(t, absent.Training().Documents, ignored.Training().Documents)
	accounts := ignored.Rules()
	require.Len(t, accounts, 2)
	assert.Equal(t, posterior.Ignored, accounts[0].Status)
	assert.Less(t, accounts[0].After, 0.9)
	assert.InDelta(t, absent.Rules()[0].Before, accounts[1].Before, 0)
}

func TestAnIgnoredLinkIsReportedAsIgnored(t *testing.T) {
	docs, err := corpus.Read("../../examples/topics/requests.csv", corpus.Options{})
	require.NoError(t, err)
	rules, err := fol.Parse("test.rules", `rule odd: must_link({"water", "bus"})`)
	require.NoError(t, err)
	doubted := rules.WithBeliefs([]robust.Verdict{{Rule: "odd", Answers: 9, Consensus: 0.9, Reliability: 0.1}})
	model, err := lda.Fit(t.Context(), docs, doubted, lda.Config{Topics: 5})
	require.NoError(t, err)
	assert.Equal(t, posterior.Ignored, model.Rules()[0].Status)

	e, err := model.Evaluate(t.Context(), docs, lda.Options{})
	require.NoError(t, err)
	assert.Equal(t, posterior.Ignored, e.Rules[0].Status)
}
