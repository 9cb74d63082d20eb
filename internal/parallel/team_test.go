package parallel

import (
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
)

func TestEachRunsEveryItemOnce(t *testing.T) {
	for _, size := range []int{0, 1, 2, 64} {
		team := NewTeam(size)
		for n := range 200 {
			runs, byWorker := make([]int, n), make([]int, team.Size())
			team.Each(n, func(worker, item int) {
				runs[item]++
				byWorker[worker]++ // the race detector checks that no two goroutines share a number
			})
			require.Equal(t, slices.Repeat([]int{1}, n), runs)
			if n == 100 {
				time.Sleep(2 * patience) // let the helpers fall asleep
			}
		}
		team.Close()
	}
}
