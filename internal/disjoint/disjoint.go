// Package disjoint finds which items a set of links connects. It is a union-find.
package disjoint

// Sets holds each item's parent; the least item of a set is its own.
type Sets []int32

// New returns n items, each in a set of its own.
func New(n int) Sets {
	s := make(Sets, n)
	for i := range s {
		s[i] = int32(i)
	}
	return s
}

// First returns the least item of an item's set.
func (s Sets) First(i int) int {
	for int(s[i]) != i {
		s[i] = s[s[i]]
		i = int(s[i])
	}
	return i
}

// Join unites two items' sets.
func (s Sets) Join(i, j int) {
	i, j = s.First(i), s.First(j)
	s[max(i, j)] = int32(min(i, j))
}

// Numbers returns each item's set, numbered in order of first item, and the number of sets.
func (s Sets) Numbers() (numbers []int32, count int) {
	numbers = make([]int32, len(s))
	for i := range s {
		if first := s.First(i); first < i {
			numbers[i] = numbers[first]
		} else {
			numbers[i], count = int32(count), count+1
		}
	}
	return numbers, count
}
