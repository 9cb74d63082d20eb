package corpus

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestSelectReadsAsASubsetDoes(t *testing.T) {
	whole, err := New([]string{"One cat. Two dogs.", "", "A bird", "Dogs bark. Cats purr."}, map[string][]string{"id": {"a", "b", "c", "d"}}, Options{})
	require.NoError(t, err)
	chosen := []int{3, 1, 0}
	want, err := whole.Subset(chosen)
	require.NoError(t, err)
	got := whole.Select(chosen)

	assert.Equal(t, whole.Words(), got.Words())
	assert.Equal(t, want.starts, got.starts)
	assert.Equal(t, want.sentenceStarts(), got.sentenceStarts())
	for token, w := range want.Tokens() {
		assert.Equal(t, want.Words()[w], got.Words()[got.Tokens()[token]])
		assert.Equal(t, want.Forms()[want.Form(token)], got.Forms()[got.Form(token)])
	}
	assert.Equal(t, []string{"d", "document 4"}, []string{got.ID(0), got.Place(0)})
}
