package parallel

// Blocks cuts the items 0 to n-1 into blocks of the given size, works on them on all cores, and returns
// the results in order. The blocks do not depend on the cores, so neither does a sum of the results.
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
