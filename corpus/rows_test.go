package corpus_test

import (
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/regbayes/regbayes/corpus"
)

func TestRowsAsTokens(t *testing.T) {
	rows := corpus.Rows{Len: 5, Columns: []string{"doc", "sentence", "text", "pos"}, Sequence: "sentence", Document: "doc", Cells: [][]string{
		{"a", "a", "a", "b", "b"},
		{"1", "", "2", "2", "2"},
		{"Didn't", "room.The", "", "New York", "didn't"},
		{"V", " N", "X", "P", "V"},
	}}
	c, err := corpus.FromRows(rows, corpus.Options{})
	require.NoError(t, err)
	require.Equal(t, []string{"didn't", "room.the", "", "new york"}, c.Words())
	require.Equal(t, []corpus.Word{0, 1, 2, 3, 0}, c.Tokens())
	require.Equal(t, []string{"didn't", "go"}, c.Normalize("DIDN’T go"))
	require.Equal(t, 2, c.Len())
	for token, want := range [][2]int{{0, 2}, {0, 2}, {2, 3}, {3, 5}, {3, 5}} {
		start, end := c.Sentence(token)
		require.Equal(t, want, [2]int{start, end})
	}
	byToken, _ := c.TokenColumn("POS")
	require.Equal(t, []string{"V", "N", "X", "P", "V"}, byToken)
	byDocument, _ := c.Column("pos")
	require.Equal(t, []string{"V", "P"}, byDocument)
	require.Equal(t, "row 4", c.Place(1))
	require.Equal(t, "row 5", c.TokenPlace(4))

	rows.Sequence = "sentense"
	_, err = corpus.FromRows(rows, corpus.Options{})
	require.ErrorContains(t, err, `did you mean "sentence"`)
}

func TestRowsNeedNoText(t *testing.T) {
	c, err := corpus.FromRows(corpus.Rows{Len: 3}, corpus.Options{})
	require.NoError(t, err)
	require.Equal(t, 3, c.Len())
	require.Empty(t, c.Tokens())
	require.False(t, c.Precut())
}
