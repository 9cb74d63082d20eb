package posterior

import (
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/regbayes/regbayes/dual"
)

func TestTrackSettlesOnTheProjection(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		p := problems(mildBoxes).Draw(t, "problem")
		tracker := NewTracker(p.groups, p.constraints)
		mu := make([]float64, len(p.constraints))
		tolerances := slices.Repeat([]float64{1e-9}, len(mu))
		// Cycling crawls along collinear rules.
		for range 100_000 {
			before := slices.Clone(mu)
			if tracker.Track(mu, tolerances); slices.Equal(before, mu) {
				break
			}
		}
		for l, want := range mustProject(t, p, dual.Settings{}).Expectations {
			got, _ := tracker.family.RuleMoments(mu, l)
			require.InDelta(t, want, got, 1e-4)
		}
	})
}

func TestTrackFollowsChangesToP(t *testing.T) {
	p := seedRules(2, 50)
	tracker := NewTracker(p.groups, p.constraints)
	mu, tight, loose := make([]float64, 2), []float64{1e-12, 1e-12}, []float64{1e-12, 0.05}
	tracker.Track(mu, tight)
	before := slices.Clone(mu)

	p.groups[0].P[0] *= 3
	p.groups[1].P[0] *= 3
	want := mustProject(t, p, dual.Settings{}).Multipliers
	tracker.Track(mu, loose)
	assert.InDeltaSlice(t, []float64{want[0], before[1]}, mu, 1e-8, "a rule within tolerance is left alone")
	tracker.Track(mu, tight)
	assert.InDeltaSlice(t, want, mu, 1e-8)
}

func TestTrackCapsAHardRuleThatCannotHold(t *testing.T) {
	g := Group{Outcomes: 2, P: []float64{1, 0, 1, 1}, Terms: []Term{{0, []float64{0, 0.5}}}}
	tracker := NewTracker([]Group{g}, []dual.Constraint{hardAtLeast(1)})
	mu := []float64{0}
	for range 2 {
		tracker.Track(mu, []float64{1e-6})
		assert.Equal(t, []float64{2 * maxTrackedTilt}, mu)
	}
}

func TestTrackDoesNotAllocate(t *testing.T) {
	p := seedRules(3, 10).chained()
	p.groups = append(p.groups, Group{Outcomes: 3, P: []float64{1, 2, 3}, Terms: []Term{{0, []float64{0, 0.1, 0}}}})
	tracker := NewTracker(p.groups, p.constraints)
	mu, tolerances := make([]float64, 3), make([]float64, 3)
	assert.Zero(t, testing.AllocsPerRun(10, func() {
		clear(mu)
		tracker.Track(mu, tolerances)
	}))
}
