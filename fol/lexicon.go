package fol

import (
	"cmp"
	"slices"
	"strings"

	"github.com/regbayes/regbayes/corpus"
	"github.com/regbayes/regbayes/internal/suggest"
)

// A lexicon indexes a corpus's tokens by type: by word, or by form as written.
type lexicon struct {
	docs      *corpus.Corpus
	asWritten bool
	types     []string
	byForm    map[string]int32
	starts    []int32 // type t's tokens are postings[starts[t]:starts[t+1]]
	postings  []int32
	common    []string // spellings, commonest first, once a suggestion has needed them
}

func newLexicon(docs *corpus.Corpus, asWritten bool) *lexicon {
	x := &lexicon{docs: docs, asWritten: asWritten, types: docs.Words()}
	if asWritten {
		x.types, x.byForm = docs.Forms(), map[string]int32{}
		for t, form := range x.types {
			x.byForm[form] = int32(t)
		}
	}
	x.starts = make([]int32, len(x.types)+2)
	x.postings = make([]int32, len(docs.Tokens()))
	for i := range x.postings {
		x.starts[x.typeOf(i)+2]++
	}
	for t := range x.types {
		x.starts[t+2] += x.starts[t+1]
	}
	for i := range x.postings {
		next := &x.starts[x.typeOf(i)+1]
		x.postings[*next] = int32(i)
		*next++
	}
	return x
}

func (x *lexicon) typeOf(token int) int32 {
	if x.asWritten {
		return int32(x.docs.Form(token))
	}
	return int32(x.docs.Tokens()[token])
}

func (x *lexicon) tokens(t int32) []int32 { return x.postings[x.starts[t]:x.starts[t+1]] }

// A slot is one token of an entry: the types that may stand there, in ascending order.
type slot struct {
	text     string
	types    []int32
	wildcard bool
}

// slots reads an entry, which is a word, a wildcard, or several of them in a row.
func (x *lexicon) slots(entry string) []slot {
	var slots []slot
	for field := range strings.FieldsSeq(entry) {
		switch {
		case strings.Contains(field, "*"):
			slots = append(slots, slot{field, x.glob(field), true})
		case x.asWritten:
			for _, form := range x.docs.Split(field) {
				t, ok := x.byForm[form]
				slots = append(slots, literalSlot(form, t, ok))
			}
		default:
			for _, word := range x.docs.Normalize(field) {
				t, ok := x.docs.Lookup(word)
				slots = append(slots, literalSlot(word, int32(t), ok))
			}
		}
	}
	return slots
}

func literalSlot(text string, t int32, occurs bool) slot {
	if !occurs {
		return slot{text: text}
	}
	return slot{text: text, types: []int32{t}}
}

// glob finds the types that fit a pattern. A stem also fits if a word with that stem does, since
// "computer*" is written for words, not for "comput".
func (x *lexicon) glob(pattern string) (types []int32) {
	if !x.asWritten {
		pattern = x.docs.Fold(pattern)
	}
	pieces := strings.Split(pattern, "*")
	for t, text := range x.types {
		if fits(text, pieces) {
			types = append(types, int32(t))
		}
	}
	if !x.asWritten && x.docs.Settings().Stem {
		for form, text := range x.docs.Forms() {
			if fits(x.docs.Fold(text), pieces) {
				types = append(types, int32(x.docs.WordOf(form)))
			}
		}
		slices.Sort(types)
	}
	return slices.Compact(types)
}

// fits reports whether text is the pieces in order, with anything between them.
func fits(text string, pieces []string) bool {
	text, ok := strings.CutPrefix(text, pieces[0])
	for _, piece := range pieces[1 : len(pieces)-1] {
		if ok {
			_, text, ok = strings.Cut(text, piece)
		}
	}
	return ok && strings.HasSuffix(text, pieces[len(pieces)-1])
}

// find appends each run of tokens that fills the slots, searching outwards from the rarest slot.
func (x *lexicon) find(found []span, slots []slot) []span {
	if len(slots) == 0 {
		return found
	}
	anchor, fewest := 0, len(x.postings)+1
	for i, s := range slots {
		n := 0
		for _, t := range s.types {
			n += len(x.tokens(t))
		}
		if n < fewest {
			anchor, fewest = i, n
		}
	}
	for _, t := range slots[anchor].types {
		for _, token := range x.tokens(t) {
			start := int(token) - anchor
			if len(slots) == 1 || x.fills(start, int(token), slots) {
				found = append(found, span{start, start + len(slots)})
			}
		}
	}
	return found
}

func (x *lexicon) fills(start, anchor int, slots []slot) bool {
	if start < 0 || start+len(slots) > len(x.postings) {
		return false
	}
	for i, s := range slots {
		if _, ok := slices.BinarySearch(s.types, x.typeOf(start+i)); !ok {
			return false
		}
	}
	first, end := x.docs.Span(x.docs.DocumentOf(anchor))
	return first <= start && start+len(slots) <= end
}

// nearest returns words of the corpus that are close to text, the commoner first among equals.
func (x *lexicon) nearest(text string) []string {
	if x.common == nil {
		spellings, order := x.types, make([]int32, len(x.types))
		if !x.asWritten {
			spellings = x.docs.Spellings()
		}
		for t := range order {
			order[t] = int32(t)
		}
		slices.SortFunc(order, func(a, b int32) int {
			return cmp.Or(cmp.Compare(len(x.tokens(b)), len(x.tokens(a))), cmp.Compare(a, b))
		})
		for _, t := range order {
			x.common = append(x.common, spellings[t])
		}
	}
	return suggest.Nearest(strings.ReplaceAll(text, "*", ""), x.common, 3)
}
