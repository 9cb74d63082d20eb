package corpus

import (
	"slices"
	"strconv"
	"strings"
	"unicode"
)

// What makes a list, after Hu, Ma, Liu, Hovy and Xing (2016).
const (
	leastItems     = 3
	mostBlockWords = 3
	mostItemTokens = 50 // which keeps the search linear
)

// Counterparts returns, for each token, a key that it shares with the tokens at the matching places
// of its list, or −1.
//
// A list is three or more items in a row in one document, marked "1." "2." "3." or each by "-".
// Every word of an item begins with a capital. Punctuation and numbers part an item into blocks of
// at most three words, and the first tokens of the items' n-th blocks are counterparts.
func (c *Corpus) Counterparts() []int32 { return c.counterparts() }

func (c *Corpus) findCounterparts() []int32 {
	keys, next := slices.Repeat([]int32{-1}, len(c.tokenForms)), int32(0)
	for d := range c.Len() {
		for at, limit := c.Span(d); at < limit; {
			items, end := c.listAt(at, limit)
			if len(items) < leastItems {
				at++
				continue
			}
			first := next
			for _, blocks := range items {
				for n, token := range blocks {
					keys[token] = first + int32(n)
				}
				next = max(next, first+int32(len(blocks)))
			}
			at = end
		}
	}
	return keys
}

func (c *Corpus) form(token int) string { return c.forms[c.tokenForms[token]] }

// A marker starts an item: a number, or dash.
type marker int

const dash marker = -1

func (m marker) next() marker {
	if m == dash {
		return dash
	}
	return m + 1
}

// markerAt reads a marker and returns the token after it. The dot of "1." may be a token of its own.
func (c *Corpus) markerAt(at, limit int) (m marker, end int, ok bool) {
	if at >= limit || c.form(at) == "" {
		return 0, 0, false
	}
	if c.form(at) == "-" {
		return dash, at + 1, true
	}
	digits, dotted := strings.CutSuffix(c.form(at), ".")
	if end = at + 1; !dotted && end < limit && c.form(end) == "." {
		dotted, end = true, end+1
	}
	if !dotted || c.form(at)[0]-'0' > 9 {
		return 0, 0, false
	}
	n, err := strconv.ParseUint(digits, 10, 16)
	return marker(n), end, err == nil
}

// listAt returns the first token of each block of each item that follows in a row, and where they end.
func (c *Corpus) listAt(at, limit int) (items [][]int, end int) {
	m, start, ok := c.markerAt(at, limit)
	for ok && start < limit {
		blocks, itemEnd := c.itemAt(start, limit, m.next())
		if blocks == nil {
			break
		}
		items, end = append(items, blocks), itemEnd
		expected := m.next()
		m, start, ok = c.markerAt(end, limit)
		ok = ok && m == expected
	}
	return items, end
}

// itemAt reads up to the next marker or the end of the sentence. Blocks is nil if that is no item.
func (c *Corpus) itemAt(start, limit int, next marker) (blocks []int, end int) {
	_, sentenceEnd := c.Sentence(start)
	words := 0
	for end = start; end < sentenceEnd; end++ {
		if m, _, ok := c.markerAt(end, limit); ok && m == next {
			break
		}
		form := c.form(end)
		if words++; !strings.ContainsFunc(form, unicode.IsLetter) {
			words = 0
		}
		if words > 0 && !startsUpper(form) || words > mostBlockWords || end-start == mostItemTokens {
			return nil, 0
		}
		if words == 1 {
			blocks = append(blocks, end)
		}
	}
	return blocks, end
}
