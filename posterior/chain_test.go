package posterior

import (
	"encoding/json"
	"math"
	"math/rand/v2"
	"os"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"
	"gonum.org/v1/gonum/floats"
)

func chainOf(rows [][]float64, stepLogs []float64) *chain {
	c, step := new(chain), new(transition)
	step.set(stepLogs, len(rows[0]))
	c.reset(len(rows), len(rows[0]))
	copy(c.weights, slices.Concat(rows...))
	for t := 1; t < len(rows); t++ {
		c.steps[t] = step
	}
	return c
}

func TestChainMatchesReference(t *testing.T) {
	data, err := os.ReadFile("../testdata/reference/chain.json")
	require.NoError(t, err)
	var cases []struct {
		Name         string
		P, Marginals [][]float64
		Start, End   []*float64
		Transition   [][]*float64
		LogZ         float64 `json:"log_z"`
		BestPath     []int32 `json:"best_path"`
		BestPathProb float64 `json:"best_path_prob"`
	}
	require.NoError(t, json.Unmarshal(data, &cases))
	require.NotEmpty(t, cases)
	logsOf := func(penalties []*float64) (logs []float64) {
		for _, penalty := range penalties {
			if logs = append(logs, -inf); penalty != nil {
				logs[len(logs)-1] = -*penalty
			}
		}
		return logs
	}
	for _, want := range cases {
		for k := range want.Start {
			want.P[0][k] *= math.Exp(logsOf(want.Start)[k])
			want.P[len(want.P)-1][k] *= math.Exp(logsOf(want.End)[k])
		}
		for _, inLogs := range []bool{false, true} {
			c := chainOf(want.P, logsOf(slices.Concat(want.Transition...)))
			c.steps[1].steep = inLogs
			q, path := make([]float64, len(c.weights)), make([]int32, len(want.P))
			require.InDelta(t, want.LogZ, c.marginals(q), 1e-9, want.Name)
			require.Equal(t, inLogs, c.inLogs, want.Name)
			require.InDeltaSlice(t, slices.Concat(want.Marginals...), q, 1e-9, want.Name)
			logWeight, _ := c.bestPath(path)
			require.Equal(t, want.BestPath, path, want.Name)
			require.InDelta(t, want.BestPathProb, math.Exp(logWeight-want.LogZ), 1e-9, want.Name)
		}
	}
}

// No tag may change, and each of the two is ahead by 1e-600 on half of the chain.
func TestChainSurvivesUnderflow(t *testing.T) {
	rows := slices.Concat([][]float64{{0.75, 0.25}}, slices.Repeat([][]float64{{1, 1e-6}}, 100), slices.Repeat([][]float64{{1e-6, 1}}, 100))
	q := make([]float64, 2*len(rows))
	require.InDelta(t, 100*math.Log(1e-6), chainOf(rows, []float64{0, -inf, -inf, 0}).marginals(q), 1e-9)
	require.InDeltaSlice(t, slices.Repeat([]float64{0.75, 0.25}, len(rows)), q, 1e-9)
}

func TestChainWithNoPath(t *testing.T) {
	c := chainOf([][]float64{{1, 0}, {1, 1}, {0, 1}, {1, 1}}, []float64{0, -inf, 0, 0})
	require.True(t, math.IsInf(c.marginals(make([]float64, 8)), -1))
	_, reach := c.bestPath(make([]int32, 4))
	require.Equal(t, 2, reach)
}

func BenchmarkChain(b *testing.B) {
	const tokens, tags = 46_000, 17
	rng := rand.New(rand.NewPCG(1, 2))
	c := chainOf(slices.Collect(slices.Chunk(positives(rng, tokens*tags), tags)), floats.ScaleTo(make([]float64, tags*tags), -1, positives(rng, tags*tags)))
	q := make([]float64, tokens*tags)
	for b.Loop() {
		c.marginals(q)
	}
}
