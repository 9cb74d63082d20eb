package interner

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestTableTellsApartStringsOfEveryLength(t *testing.T) {
	var in Table
	var all []string
	for length := range 2 * longestKey {
		zeros := make([]byte, length)
		all = append(all, string(zeros))
		for i := range zeros {
			all = append(all, string(zeros[:i])+"a"+string(zeros[i+1:]))
		}
	}
	for _, s := range append(all, all...) {
		in.Add(s)
	}
	assert.Equal(t, all, in.Strings())
	assert.Equal(t, []int32{2, -1, 0}, in.FindAll(nil, []string{"a", "b", ""}))
	for want, got := range in.AddAll(nil, all) {
		assert.EqualValues(t, want, got)
		assert.Equal(t, KeyOf(all[want], len(all[want])), KeyOf(all[want]+" and what follows", len(all[want])))
	}
}
