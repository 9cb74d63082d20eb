package fol

import (
	"slices"
	"strings"
	"sync"

	"github.com/regbayes/regbayes/corpus"
)

// A gazetteer is the entries of a file(...), indexed once so that finding them takes time in proportion
// to the corpus and not to the list. It is safe for concurrent use.
type gazetteer struct {
	entries []string
	// plain indexes the entries made of ASCII letters, which most corpora read alike, in lower case.
	plain    func() *phrases
	cellKeys func() map[string]bool

	lock   sync.Mutex
	others map[reading]*phrases
}

// A reading is all that decides how a corpus reads an entry.
type reading struct {
	corpus.Text
	tokenRows, asWritten bool
}

func (r reading) onlyLowersASCII() bool {
	return !r.asWritten && !r.Stem && !r.Tokenized && r.Language != "tr"
}

func newGazetteer(entries []string) *gazetteer {
	g := &gazetteer{entries: entries, others: map[reading]*phrases{}}
	g.plain = sync.OnceValue(func() *phrases {
		p := newPhrases(len(entries))
		var tokens []string
		for i, entry := range entries {
			tokens = slices.AppendSeq(tokens[:0], strings.FieldsSeq(strings.ToLower(entry)))
			if strings.ContainsFunc(entry, func(r rune) bool { return r != ' ' && (r|0x20 < 'a' || r|0x20 > 'z') }) ||
				slices.Contains(tokens, "cannot") { // the one such word that is two tokens
				p.left = append(p.left, int32(i))
			} else {
				p.add(int32(i), tokens)
			}
		}
		return p
	})
	g.cellKeys = sync.OnceValue(func() map[string]bool {
		keys := make(map[string]bool, len(entries))
		for _, entry := range entries {
			keys[valueKey(entry)] = true
		}
		return keys
	})
	return g
}

// find appends every match, and marks the entries that occur.
func (g *gazetteer) find(found []span, x *lexicon, occurs []bool) []span {
	r := reading{x.docs.Settings(), x.docs.Precut(), x.asWritten}
	if r.onlyLowersASCII() {
		found = g.plain().find(found, x, occurs)
	}
	others := g.othersFor(r, x)
	found = others.find(found, x, occurs)
	for _, i := range others.left {
		before := len(found)
		found = x.find(found, x.slots(g.entries[i]))
		occurs[i] = occurs[i] || len(found) > before
	}
	return found
}

// othersFor indexes the entries that plain cannot find, but for those with wildcards.
func (g *gazetteer) othersFor(r reading, x *lexicon) *phrases {
	g.lock.Lock()
	defer g.lock.Unlock()
	if g.others[r] != nil {
		return g.others[r]
	}
	read := x.docs.Normalize
	if r.asWritten {
		read = x.docs.Split
	}
	var entries []int32
	if r.onlyLowersASCII() {
		entries = g.plain().left
	} else {
		for i := range g.entries {
			entries = append(entries, int32(i))
		}
	}
	p := newPhrases(len(entries))
	for _, i := range entries {
		if strings.Contains(g.entries[i], "*") {
			p.left = append(p.left, i)
		} else {
			p.add(i, read(g.entries[i]))
		}
	}
	g.others[r] = p
	return p
}
