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
	uses      []uses   // by type
	previous  []int32  // by token: the one before it of the same type
	common    []string // spellings, commonest first, once a suggestion has needed them
}

// uses counts a type's tokens, and knows the last.
type uses struct{ count, last int32 }

func newLexicon(docs *corpus.Corpus, asWritten bool) *lexicon {
	x := &lexicon{docs: docs, asWritten: asWritten, types: docs.Words()}
	if asWritten {
		x.types, x.byForm = docs.Forms(), map[string]int32{}
		for t, form := range x.types {
			x.byForm[form] = int32(t)
		}
	}
	x.uses, x.previous = make([]uses, len(x.types)), make([]int32, len(docs.Tokens()))
	for i := range x.previous {
		u := &x.uses[x.typeOf(i)]
		x.previous[i], u.last = u.last, int32(i)
		u.count++
	}
	return x
}

func (x *lexicon) typeOf(token int) int32 {
	if x.asWritten {
		return int32(x.docs.Form(token))
	}
	return int32(x.docs.Tokens()[token])
}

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
	anchor, fewest := 0, len(x.previous)+1
	for i, s := range slots {
		n := 0
		for _, t := range s.types {
			n += int(x.uses[t].count)
		}
		if n < fewest {
			anchor, fewest = i, n
		}
	}
	for _, t := range slots[anchor].types {
		for left, token := x.uses[t].count, x.uses[t].last; left > 0; left, token = left-1, x.previous[token] {
			start := int(token) - anchor
			if len(slots) == 1 || x.fills(start, int(token), slots) {
				found = append(found, span{start, start + len(slots)})
			}
		}
	}
	return found
}

func (x *lexicon) fills(start, anchor int, slots []slot) bool {
	if start < 0 || start+len(slots) > len(x.previous) {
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
			return cmp.Or(cmp.Compare(x.uses[b].count, x.uses[a].count), cmp.Compare(a, b))
		})
		for _, t := range order {
			x.common = append(x.common, spellings[t])
		}
	}
	return suggest.Nearest(strings.ReplaceAll(text, "*", ""), x.common, 3)
}
