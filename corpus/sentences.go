package corpus

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/clipperhouse/uax29/v2/sentences"
)

// findSentences returns each sentence's first token, then the number of tokens.
func (c *Corpus) findSentences() []int32 {
	blocks := cut(c.texts, c.threads)
	starts := make([][]int32, len(blocks), len(blocks)+1)
	inParallel(blocks, func(i int, b block) {
		p := passage{analyzer: c.analyzer}
		for d := b.start; d < b.end; d++ {
			p.load(c, d)
			for j := range p.tokens {
				if p.startsSentence(j) {
					starts[i] = append(starts[i], c.starts[d]+int32(j))
				}
			}
		}
	})
	return slices.Concat(append(starts, c.starts[c.Len():])...)
}

// A passage is one document, prepared for finding its sentences.
type passage struct {
	analyzer *analyzer
	tokens   []placedToken
	unwrap   []byte // the text on one line, since UAX #29 would end a sentence at every line break
}

type placedToken struct {
	text      string
	offset    int32 // in unwrap
	spaced    bool  // white space or the start of the document precedes it
	paragraph bool  // a blank line or the start of the document precedes it
	boundary  bool  // UAX #29 starts a sentence here
}

func (p *passage) load(c *Corpus, d int) {
	p.tokens, p.unwrap = p.tokens[:0], p.unwrap[:0]
	rest := c.texts[d]
	for j, form := range c.tokenForms[c.starts[d]:c.starts[d+1]] {
		var gap string
		gap, rest, _ = strings.Cut(rest, c.forms[form])
		if gap != "" {
			p.unwrap = append(p.unwrap, ' ')
		}
		p.tokens = append(p.tokens, placedToken{
			text:      c.forms[form],
			offset:    int32(len(p.unwrap)),
			spaced:    j == 0 || gap != "",
			paragraph: j == 0 || len(gap) > 1 && (strings.Count(gap, "\n") > 1 || strings.Contains(gap, "\u2029")),
		})
		p.unwrap = append(p.unwrap, c.forms[form]...)
	}

	j := 0
	for segments := sentences.FromBytes(p.unwrap); segments.Next(); {
		for j < len(p.tokens) && int(p.tokens[j].offset) < segments.Start() {
			j++
		}
		if j < len(p.tokens) && int(p.tokens[j].offset) == segments.Start() {
			p.tokens[j].boundary = true
		}
	}
}

// startsSentence amends UAX #29, which needs a space and a capital after a full stop and knows no
// abbreviations.
func (p *passage) startsSentence(j int) bool {
	token := p.tokens[j]
	switch {
	case token.paragraph:
		return true
	case isTerminator(token.text) || isCloser(token.text):
		return false
	case token.spaced && p.followsLoneTerminator(j):
		return true
	case p.followsAbbreviation(j):
		return token.boundary && p.tokens[j-1].text != "." && p.analyzer.isStopWord(p.analyzer.fold(token.text))
	}
	return token.boundary || p.tokens[j-1].text == "." && !token.spaced && startsUpper(token.text)
}

// followsLoneTerminator finds the end of tokenised text's "nays ." and "( really ! )".
func (p *passage) followsLoneTerminator(j int) bool {
	for j--; j > 0 && isCloser(p.tokens[j].text); {
		j--
	}
	return p.tokens[j].spaced && isTerminator(p.tokens[j].text)
}

// titles are abbreviations that a name follows.
var titles = []string{"mr", "mrs", "ms", "dr", "prof", "st", "mt", "rep", "sen", "gov", "rev", "vs", "mme", "mlle", "sr", "sra"}

// followsAbbreviation finds "U.S.", "Dr." and the initial in "J. Smith".
func (p *passage) followsAbbreviation(j int) bool {
	word, dotted := strings.CutSuffix(p.tokens[j-1].text, ".")
	if !dotted {
		return false
	}
	if word == "" && j > 1 && !p.tokens[j-1].spaced {
		word = p.tokens[j-2].text
	}
	isInitial := utf8.RuneCountInString(word) == 1 && startsUpper(word) && word != "I"
	return isInitial || containsFold(titles, word) || isDottedAbbreviation(word)
}

func isTerminator(token string) bool {
	return (token[0] == '.' || token[0] == '!' || token[0] == '?') && strings.Trim(token, ".!?") == ""
}

func isCloser(token string) bool {
	return token == ")" || token == "]" || token == "”" || token == "''" || token == "-rrb-"
}

func startsUpper(token string) bool {
	first, _ := utf8.DecodeRuneInString(token)
	return unicode.IsUpper(first)
}
