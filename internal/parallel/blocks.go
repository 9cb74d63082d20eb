package parallel

import "sync/atomic"

// Light is a block size for items that take some nanoseconds each, such as cells.
const Light = 1 << 13

// Blocks cuts the items 0 to n-1 into blocks of the given size, works on them on all cores, and returns
// the results in order. The blocks do not depend on the cores, so neither does a sum of the results.
// Only GOMAXPROCS bounds it: work that a Threads option covers needs a [Team].
func Blocks[T any](n, size int, work func(start, end int) T) []T {
	if n <= size {
		return []T{work(0, n)}
	}
	results := make([]T, (n+size-1)/size)
	team := NewTeam(0)
	defer team.Close()
	team.Each(len(results), func(_, i int) { results[i] = work(i*size, min((i+1)*size, n)) })
	return results
}

// For is [Blocks] for work without a result.
func For(n, size int, work func(start, end int)) {
	Blocks(n, size, func(start, end int) (none struct{}) {
		work(start, end)
		return none
	})
}

// Any reports whether the test holds of any of the items 0 to n-1. It may try more than it has to.
func Any(n int, test func(item int) bool) bool {
	var found atomic.Bool
	For(n, Light, func(start, end int) {
		for i := start; i < end && !found.Load(); i++ {
			if test(i) {
				found.Store(true)
			}
		}
	})
	return found.Load()
}
