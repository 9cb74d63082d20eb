// Package corpus turns files or strings into documents, sentences, tokens, columns and a vocabulary.
//
// Every token is kept, stop words, numbers and punctuation included, so that rules can see them.
// Tokens are numbered across the whole corpus. A model picks the words it uses with
// [Corpus.Vocabulary].
package corpus

import (
	"slices"
	"sort"
	"strconv"
	"sync"

	"github.com/regbayes/regbayes/internal/interner"
	"github.com/regbayes/regbayes/internal/table"
)

// Text says how text becomes words. Model files save it, so that new text is read the same way.
type Text struct {
	// Language picks the stop list and the stemmer: an ISO 639 code or an English name in any letter
	// case, or "none" for neither. The default is English.
	Language string `json:"language"`
	// Stem reduces words to their stems.
	Stem bool `json:"stem"`
	// Tokenized splits on white space and changes nothing.
	Tokenized bool `json:"tokenized"`
}

// Options say how to read a corpus. The zero value reads English from the column "text".
type Options struct {
	Text
	TextColumn  string // default "text", or a table's only column
	IDColumn    string // default "id", if there is one
	LabelColumn string // default "label", if there is one
	// Tagged reads a file as tokens, with their tags in the [TagColumn], where it looks like CoNLL, has
	// a token a row, or has a list of tokens a row. Raw text is read as ever.
	Tagged bool
	// Fitted names the columns that a model was fitted on. Each is the default where a table has it.
	Fitted   Roles
	Encoding string   // of files without a byte-order mark; default UTF-8
	Columns  []string // names for a table without a header
	// Threads, by default all, parse rows and split text; the result does not depend on them. Shorter steps
	// may use every core. To bound those too, set [runtime.GOMAXPROCS].
	Threads int
}

// Roles names the columns that have a part of their own. A name is empty where there is no such column.
type Roles struct {
	Text  string `json:"column"`
	ID    string `json:"id_column,omitempty"`
	Label string `json:"label_column,omitempty"`
}

// A Word is an index into [Corpus.Words].
type Word int32

// A Corpus is read-only and safe for concurrent use. The slices that its methods return are shared
// and must not be modified.
type Corpus struct {
	documents
	tokenRows  *documents     // nil unless each token came as a row
	tokenFiles []*table.Table // those that the token rows were read from
	analyzer   *analyzer
	threads    int

	starts     []int32 // each document's first token, then the number of tokens
	tokenWords []Word
	tokenForms []int32
	forms      []string
	formWords  []Word
	words      []string
	wordIndex  interner.Table

	spellings      func() []string
	sentenceStarts func() []int32 // like starts
	counterparts   func() []int32
}

func build(docs documents, a *analyzer, threads int) *Corpus {
	c := &Corpus{documents: docs, analyzer: a, threads: threads}
	c.tokenize()
	c.spellings = sync.OnceValue(c.findSpellings)
	c.sentenceStarts = sync.OnceValue(c.findSentences)
	c.counterparts = sync.OnceValue(c.findCounterparts)
	return c
}

// Len returns the number of documents, empty ones included.
func (c *Corpus) Len() int { return len(c.texts) }

// Settings returns how the text was read, with Language as an ISO code or "none".
func (c *Corpus) Settings() Text { return c.analyzer.Text }

// ID returns a document's cell in the id column or, without that column, its row number from 1.
func (c *Corpus) ID(d int) string {
	if c.ids != nil {
		return c.ids[d]
	}
	return strconv.Itoa(c.before + d + 1)
}

// NumericIDs returns the ids as numbers if all are whole ones, and nil if any is text such as "007" or
// its file says that it is.
func (c *Corpus) NumericIDs() []int {
	ids := make([]int, c.Len())
	for d := range ids {
		if ids[d], _ = strconv.Atoi(c.ID(d)); c.textIDs || strconv.Itoa(ids[d]) != c.ID(d) {
			return nil
		}
	}
	return ids
}

// Warnings returns what had to be assumed in reading.
func (c *Corpus) Warnings() []string { return slices.Clip(c.warnings) }

// Place returns where a document came from, for messages: "file:line", or "document 7" after [New].
func (c *Corpus) Place(d int) string { return c.place(d) }

// Document returns a document's text as read.
func (c *Corpus) Document(d int) string { return c.texts[d] }

// Span returns a document's tokens, from start up to but not including end.
func (c *Corpus) Span(d int) (start, end int) { return int(c.starts[d]), int(c.starts[d+1]) }

// DocumentOf returns the document that holds a token.
func (c *Corpus) DocumentOf(token int) int { return spanOf(c.starts, token) }

// Sentence returns the tokens of the sentence that holds a token. The first call finds all sentences.
func (c *Corpus) Sentence(token int) (start, end int) {
	starts := c.sentenceStarts()
	s := spanOf(starts, token)
	return int(starts[s]), int(starts[s+1])
}

// spanOf returns the last span that starts at or before token, which skips empty spans.
func spanOf(starts []int32, token int) int {
	return sort.Search(len(starts), func(i int) bool { return int(starts[i]) > token }) - 1
}

// Tokens returns every token's word.
func (c *Corpus) Tokens() []Word { return c.tokenWords }

// Words returns the distinct normalised tokens, in order of first occurrence.
func (c *Corpus) Words() []string { return c.words }

// Lookup finds a word that is already normalised, as by [Corpus.Normalize].
func (c *Corpus) Lookup(normalised string) (Word, bool) {
	id, ok := c.wordIndex.Find(normalised)
	return Word(id), ok
}

// Forms returns the distinct tokens as written, in order of first occurrence.
func (c *Corpus) Forms() []string { return c.forms }

// Form returns a token's index into [Corpus.Forms].
func (c *Corpus) Form(token int) int { return int(c.tokenForms[token]) }

// Spellings returns what to show people for each Word: the commonest lower-cased form of a stem or
// of a Greek word, and otherwise the word itself.
func (c *Corpus) Spellings() []string { return c.spellings() }

// WordOf returns the word that a form is normalised to.
func (c *Corpus) WordOf(form int) Word { return c.formWords[form] }

// Split cuts a word or phrase into tokens exactly as the documents were, and leaves them as written.
func (c *Corpus) Split(entry string) []string { return c.analyzer.splitFields(nil, entry) }

// Normalize splits and normalises a word or phrase exactly as the documents were.
func (c *Corpus) Normalize(entry string) []string {
	tokens := c.Split(entry)
	for i, token := range tokens {
		tokens[i] = c.analyzer.normalize(token)
	}
	return tokens
}

// Fold normalises letter case and Unicode form without splitting or stemming, as a wildcard pattern
// needs. Under Tokenized it changes nothing.
func (c *Corpus) Fold(s string) string { return c.analyzer.fold(s) }
