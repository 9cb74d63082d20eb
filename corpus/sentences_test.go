package corpus

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
)

// showSentences writes the tokens with a bar between sentences.
func showSentences(c *Corpus) string {
	var shown []string
	for token := range c.Tokens() {
		if start, _ := c.Sentence(token); start == token && token > 0 {
			shown = append(shown, "|")
		}
		shown = append(shown, c.Forms()[c.Form(token)])
	}
	return strings.Join(shown, " ")
}

func TestSentences(t *testing.T) {
	for text, want := range map[string]string{
		"It works. Does it? Yes!":          "It works . | Does it ? | Yes !",
		"A line that\nWraps.\r\nNext one":  "A line that Wraps . | Next one",
		"A title\r\n\r\nthe body":          "A title | the body",
		"the nays . the next . . . ends":   "the nays . | the next . . . | ends",
		"( so good ! ) then mr. chairman":  "( so good ! ) | then mr . chairman",
		"a dirty room.The staff left":      "a dirty room . | The staff left",
		`He said "Go." She went.`:          `He said " Go . " | She went .`,
		"Dr. J. Doe paid 3.5 e.g. in cash": "Dr . J . Doe paid 3.5 e.g. in cash",
		"the U.S. House of the U.S. It is": "the U.S. House of the U.S. | It is",
		"好。好":                              "好 。 | 好",
	} {
		assert.Equal(t, want, showSentences(mustNew(t, Text{}, text)))
	}
	assert.Equal(t, "nays . | mr. chairman a!B", showSentences(mustNew(t, Text{Tokenized: true}, "nays . mr. chairman a!B")))
}

func TestSentencesStayInTheirDocument(t *testing.T) {
	c := mustNew(t, Text{}, "no full stop", "", ") here", "")
	assert.Equal(t, "no full stop | ) here", showSentences(c))
	start, end := c.Sentence(4)
	assert.Equal(t, []int{3, 5}, []int{start, end})
}
