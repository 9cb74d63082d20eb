package fol

import (
	"github.com/regbayes/regbayes/corpus"
)

// A world is the data that rules are read against, with the indexes that they have needed so far.
type world struct {
	docs     *corpus.Corpus
	topics   *topicNames
	lexicons map[bool]*lexicon // by whether tokens are taken as written
	matches  map[matchKey]*matches
	columns  map[string]*column
	warnings []string
	warned   map[string]bool
	foreign  bool // the rules were written for other data, so what is absent from this is no surprise
}

func newWorld(docs *corpus.Corpus, topics *topicNames) *world {
	return &world{
		docs: docs, topics: topics, lexicons: map[bool]*lexicon{},
		matches: map[matchKey]*matches{}, columns: map[string]*column{}, warned: map[string]bool{},
	}
}

func (w *world) lexicon(asWritten bool) *lexicon {
	if w.lexicons[asWritten] == nil {
		w.lexicons[asWritten] = newLexicon(w.docs, asWritten)
	}
	return w.lexicons[asWritten]
}

func (w *world) warn(at place, format string, args ...any) {
	if warning := at.errorf(format, args...).headline(); !w.warned[warning] {
		w.warned[warning], w.warnings = true, append(w.warnings, warning)
	}
}

// warnAbsent warns of a word or value that the data lacks.
func (w *world) warnAbsent(at place, describe func() string) {
	if !w.foreign {
		w.warn(at, "%s", describe())
	}
}

// nowhere is the token past the edge of a sentence, and its sentence and document.
const nowhere = -1

// extent returns the tokens of a token, of a sentence (known by its first token) or of a document.
func (w *world) extent(sort kind, at int) span {
	var s span
	switch {
	case at == nowhere:
	case sort == tokenSort:
		s = span{at, at + 1}
	case sort == sentenceSort:
		s.start, s.end = w.docs.Sentence(at)
	default:
		s.start, s.end = w.docs.Span(at)
	}
	return s
}

// holder returns the sentence or document that holds a token, or the token itself.
func (w *world) holder(sort kind, token int) int {
	switch {
	case token == nowhere || sort == tokenSort:
		return token
	case sort == sentenceSort:
		return w.extent(sort, token).start
	}
	return w.docs.DocumentOf(token)
}
