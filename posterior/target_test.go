package posterior

import (
	"encoding/json"
	"math"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/regbayes/regbayes/dual"
	"github.com/regbayes/regbayes/fol"
)

func TestGoalsReadTheKnobs(t *testing.T) {
	point := fol.Target{Kind: fol.PointTarget, Low: 0.7, High: 0.7}
	for name, c := range map[string]struct {
		rule  fol.Rule
		start float64
		want  dual.Constraint // for 1000 groundings
	}{
		"aims at 1":         {fol.Rule{}, 0.05, dual.Constraint{Lo: 999, Hi: inf, Box: 20}},
		"starts near 1":     {fol.Rule{}, 0.99, dual.Constraint{Lo: 999.9, Hi: inf, Box: 20}},
		"hard has no slack": {fol.Rule{Weight: fol.Weight{Kind: fol.Hard}}, 0.05, dual.Constraint{Lo: 1000, Hi: inf, Box: inf}},
		"point":             {fol.Rule{Target: point, Weight: fol.Weight{Kind: fol.FixedWeight, Nats: 2}}, 0.05, dual.Constraint{Lo: 699, Hi: 701, Box: 2}},
		"bound":             {fol.Rule{Target: fol.Target{Kind: fol.RangeTarget, Low: -inf, High: 0.2}}, 0.5, dual.Constraint{Lo: -inf, Hi: 200, Box: 20}},
	} {
		got := NewGoal(&fol.Feature{Rule: c.rule, Groundings: 1000}, c.start, 20).Constraint(0)
		assert.InDeltaSlice(t, []float64{c.want.Lo, c.want.Hi, c.want.Box}, []float64{got.Lo, got.Hi, got.Box}, 1e-9, name)
	}
}

func TestVerdicts(t *testing.T) {
	goal := Goal{Groundings: 10, Low: 0.5, High: 0.6}
	assert.Equal(t, Met, goal.Account(0.1, 0.5, 2, 0).Status)
	assert.Equal(t, Met, goal.Account(0.1, 0.55, 0, 0).Status, "absorbed, but not free")
	assert.Equal(t, Slack, goal.Account(0.55, 0.55, 0, 0).Status)
	assert.Equal(t, Slack, goal.Account(math.NaN(), 0.55, 0, 0).Status)
	assert.Equal(t, Limited, goal.Account(0.1, 0.4, 2, 0).Status)

	unused, err := json.Marshal(Goal{High: 1}.Account(math.NaN(), math.NaN(), 0, 0))
	require.NoError(t, err)
	assert.JSONEq(t, `{"name":"","groundings":0,"before":null,"after":null,"low":0,"high":1,"multiplier":0,"reliability":null,"status":"unused"}`, string(unused))
}

func TestClassesGroupSitesAndMergeOutcomes(t *testing.T) {
	classOf, classes := Classify([]fol.Feature{
		{Unary: fol.Scores{Tables: [][]float64{{1, 0, 0, 0}}, Sites: []fol.Scored{{Site: 0}, {Site: 2}, {Site: 3}}}},
		{Unary: fol.Scores{Tables: [][]float64{{1, 0, 0, 1}}, Sites: []fol.Scored{{Site: 2}, {Site: 4}}}},
	}, 5)
	require.Equal(t, []int32{1, 0, 2, 1, 3}, classOf)
	assert.Equal(t, 2, classes[1].Sites)
	group, outcomeOf := classes[2].Merged()
	assert.Equal(t, []int{0, 1, 1, 2}, outcomeOf)
	assert.Equal(t, []Term{{0, []float64{1, 0, 0}}, {1, []float64{1, 0, 1}}}, group.Terms)
}
