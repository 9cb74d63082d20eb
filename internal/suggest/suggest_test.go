package suggest

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestNearestRanksByEdits(t *testing.T) {
	assert.Equal(t, []string{"Graphics", "graphic"}, Nearest("grahpics", []string{"mac", "graphic", "Graphics"}, 3))
	assert.Equal(t, []string{"bible", "libel"}, Nearest("bibel", []string{"libel", "bible"}, 3))
	assert.Empty(t, Nearest("x", []string{"y"}, 3), "replacing a whole word is no misspelling")
}

func TestHintFallsBackToTheChoices(t *testing.T) {
	assert.Equal(t, `did you mean "text"?`, Hint("txet", "columns", []string{"id", "text"}))
	assert.Equal(t, `the columns are "id", "text"`, Hint("review", "columns", []string{"id", "text"}))
	assert.Equal(t, "there are no columns", Hint("review", "columns", nil))
	assert.Contains(t, List(strings.Split("abcdefghijklmn", "")), `"l" and 2 more`)
}
