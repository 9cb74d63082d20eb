package table

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/regbayes/regbayes/internal/suggest"
)

// listHeaders name a table's column of words.
var listHeaders = []string{"word", "words", "stopword", "stopwords"}

// ReadList reads words or phrases: one a line, a JSON array of them, a table's only column, or its
// column "word". Blank lines and "# comments" are skipped.
func ReadList(path, encoding string) ([]string, error) {
	s, err := Open(path)
	if err != nil {
		return nil, err
	}
	defer s.Close()
	entries, err := s.list(Options{Encoding: encoding, Expect: listHeaders})
	for i, entry := range entries {
		entries[i] = strings.TrimSpace(entry)
	}
	return slices.DeleteFunc(entries, func(entry string) bool { return entry == "" || strings.HasPrefix(entry, "# ") }), err
}

func (s *Source) list(o Options) (entries []string, err error) {
	if read := s.binaryReader(); read != nil {
		isSheet := s.startsWith(zipMagic)
		t, err := read(s, o)
		if err != nil {
			return nil, err
		}
		if isSheet && len(t.Columns) == 1 && countNamed(t.Columns, listHeaders) == 0 { // it has no header
			return append(t.Columns, t.Cells[0]...), nil
		}
		return wordsOf(t)
	}
	text, err := s.text(o.Encoding)
	if err != nil {
		return nil, err
	}
	text = withLineFeeds(text)
	parse := parseCSV
	switch start := strings.TrimSpace(text); {
	case json.Unmarshal([]byte(text), &entries) == nil && entries != nil:
		return entries, nil
	case strings.HasPrefix(start, `{"`) || startsArray.MatchString(start):
		parse = parseJSON
	case !IsTable(s.Name) || findLayout(text, csvDelimiters, o).named == 0:
		return listLines(text), nil
	}
	t, err := parse(s.Name, text, o)
	if err != nil {
		return nil, err
	}
	return wordsOf(t)
}

func wordsOf(t *Table) ([]string, error) {
	for _, name := range listHeaders {
		if words, ok := t.Column(name); ok {
			return words, nil
		}
	}
	if len(t.Columns) != 1 {
		return nil, fmt.Errorf("%s: a list is one column of words, or a table with the column \"word\"; the columns are %s", t.Path, suggest.List(t.Columns))
	}
	return t.Cells[0], nil
}

// listLines takes off what a spreadsheet puts round a lone cell: quotes and trailing separators.
func listLines(text string) []string {
	entries := make([]string, 0, min(lineAt(text, len(text)), len(text)/8)) // blank lines must not claim memory
	for line := range strings.FieldsFuncSeq(text, func(r rune) bool { return r == '\n' || r == '\r' }) {
		entry := strings.TrimSpace(line)
		if cell := strings.TrimRight(entry, ",;\t "); cell != "" {
			entry = cell
		}
		if len(entry) > 2 && entry[0] == '"' && entry[len(entry)-1] == '"' {
			entry = strings.ReplaceAll(entry[1:len(entry)-1], `""`, `"`)
		}
		entries = append(entries, entry)
	}
	return entries
}
