package table

import (
	"bufio"
	"cmp"
	"fmt"
	"io"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// The names that the columns of a table of tokens go by, the likeliest first.
var (
	WordColumns     = []string{"word", "token", "tokens", "words", "form", "text"}
	TagColumns      = []string{"tag", "tags", "ner_tags", "ner_tag", "ner", "label", "labels", "upos"}
	SentenceColumns = []string{"sentence_id", "sent_id", "sentence #", "sentence", "sent"}
	DocumentColumns = []string{"document_id", "doc_id", "document", "doc"}
)

// A CoNLL holds what a CoNLL file has beside its rows, which are tokens.
type CoNLL struct {
	Documents []int // the rows that follow a -DOCSTART- line
	Sentences []int // the rows that begin a sentence
	Above     int   // the lines of the file that earlier batches hold

	text   string
	header int // its line, or 0
}

const docStart = "-DOCSTART-"

var (
	metadata   = regexp.MustCompile(`^# ?(new(doc|par)\b|\S+ = )`)
	subtokenID = regexp.MustCompile(`^\d+[-.]\d+$`) // CoNLL-U's contractions and empty nodes
	conlluHead = []string{"index", "word", "lemma", "upos", "xpos", "feats", "head", "deprel", "deps", "misc"}
)

// parse reads a token a line, with a blank line after each sentence, in the text that follows the top.
func (top conllTop) parse(path, text string, o Options) (*Table, error) {
	if err := checkShape(path, lineAt(text, len(text)), 1); err != nil {
		return nil, err
	}
	records, width := conllRecords(text, top.lines)
	t := &Table{Path: path, CoNLL: &CoNLL{text: text, Above: top.lines}, Cells: make([][]string, width)}
	header, newSentence, newDocument := o.Columns, true, false
	if len(header) > 0 && len(header) != width && width > 0 {
		return nil, fmt.Errorf("%s: has %d columns, but --columns names %d", path, width, len(header))
	}
	if top.header && width == len(top.columns) {
		header = top.columns
	}
	for _, r := range records {
		switch line := strings.Join(r.cells[:min(len(r.cells), 4)], " "); {
		case len(r.cells) == 0:
			newSentence = true
		case r.cells[0] == docStart || newSentence && strings.HasPrefix(line, "# newdoc"):
			newSentence, newDocument = true, true
		case newSentence && (metadata.MatchString(line) || strings.HasPrefix(line, "# ") && len(r.cells) != width):
		case len(r.cells) != width:
			return nil, fmt.Errorf("%s:%d: has %d columns, but the other tokens have %d; give each token a line with all its columns", path, r.line, len(r.cells), width)
		case top.lines+t.Len() == 0 && t.CoNLL.header == 0 && namesTokens(r.cells, o):
			if t.CoNLL.header = r.line; len(header) == 0 {
				header = r.cells
			}
		case width == len(conlluHead) && subtokenID.MatchString(r.cells[0]):
		default:
			if newSentence {
				t.CoNLL.Sentences = append(t.CoNLL.Sentences, t.Len())
			}
			if newDocument {
				t.CoNLL.Documents = append(t.CoNLL.Documents, t.Len())
			}
			for c, cell := range r.cells {
				t.Cells[c] = append(t.Cells[c], cell)
			}
			t.lines, newSentence, newDocument = append(t.lines, r.line), false, false
		}
	}
	if t.Len() == 0 {
		return &Table{Path: path}, nil
	}
	if len(header) == 0 {
		header = conllNames(t.Cells)
	}
	if _, err := t.named(header, o); err != nil {
		return nil, err
	}
	return t, top.check(t)
}

// conllRecords splits every line, and returns the commonest width. Spaces part columns as tabs do,
// unless that leaves the file ragged: then a token before a tab may hold spaces.
func conllRecords(text string, above int) (records []record, width int) {
	for _, tabsOnly := range []bool{false, true} {
		records = records[:0]
		widths := map[int]int{}
		for line := range strings.Lines(text) {
			line = strings.Trim(line, " \t\r\n")
			spaces := !tabsOnly || !strings.Contains(line, "\t")
			cells := strings.FieldsFunc(line, func(c rune) bool { return c == '\t' || spaces && c == ' ' })
			records = append(records, record{cells: cells, line: above + len(records) + 1})
			if n := len(cells); n > 0 && cells[0] != "#" && cells[0] != docStart {
				if widths[n]++; widths[n] > widths[width] {
					width = n
				}
			}
		}
		if len(widths) <= 1 || !strings.Contains(text, "\t") {
			break
		}
	}
	return records, width
}

func namesTokens(cells []string, o Options) bool {
	return len(cells) > 1 && (countNamed(cells, o.Columns) == len(cells) || countNamed(cells, WordColumns) > 0 && countNamed(cells, TagColumns) > 0)
}

// conllNames names columns after those of CoNLL-2003, or of CoNLL-U. The first may number the tokens.
func conllNames(columns [][]string) (names []string) {
	isWord := func(cell string) bool { return strings.Trim(cell, "0123456789") != "" }
	if len(columns) > 2 && !slices.ContainsFunc(columns[0], isWord) {
		if len(columns) == len(conlluHead) {
			return conlluHead
		}
		names = []string{"index"}
	}
	names = append(names, "word", "pos", "chunk")
	for len(names) < len(columns) {
		names = append(names, "column"+strconv.Itoa(len(names)+1))
	}
	if len(columns) > 1 {
		names[len(columns)-1] = "tag"
	}
	return names[:len(columns)]
}

var likeTag = regexp.MustCompile(`^([Oo]|[BIESLUbieslu]([-_].+)?|[A-Z][^\p{Ll}]+)$`)

const conllSampleBytes = 1 << 14

// isCoNLL tells tokens from raw text and from tables, in a file whose name leaves that open.
func isCoNLL(path, text string, o Options) bool {
	if slices.Contains([]string{".csv", ".json", ".jsonl", ".ndjson"}, extension(path)) {
		return false
	}
	const manyRows = 20
	text = text[:min(len(text), conllSampleBytes)]
	records, width := conllRecords(text, 0)
	var rows, regular, tagged, sentences int
	for i, r := range records {
		switch {
		case len(r.cells) == 0 || r.cells[0] == "#":
			continue
		case r.cells[0] == docStart:
			return true
		case rows == 0 && headsOtherFormat(r.cells, o):
			return false
		case i == 0 || len(records[i-1].cells) == 0:
			sentences++
		}
		if rows++; len(r.cells) == width && !strings.Contains(r.cells[0], " ") {
			regular++
		}
		if likeTag.MatchString(r.cells[len(r.cells)-1]) {
			tagged++
		}
	}
	inSentences := sentences > 1 && rows >= 2*sentences && (rows >= manyRows || strings.Contains(text, "\t"))
	return rows > 1 && 3*regular >= 2*rows && (width == 1 || 2*tagged > rows || inSentences || width == len(conlluHead) && metadata.MatchString(text))
}

// headsOtherFormat reports whether a first line is JSON, or the header of a CSV file or of numbered sentences.
func headsOtherFormat(cells []string, o Options) bool {
	line := strings.Join(cells, " ")
	commas := strings.FieldsFunc(line, func(c rune) bool { return c == ',' || c == ';' })
	return strings.HasPrefix(line, `{"`) || len(commas) > 1 && countNamed(commas, WordColumns) > 0 ||
		countNamed(o.Columns, SentenceColumns) > 0 || countNamed(cells, SentenceColumns) > 0 && countNamed(cells, WordColumns) > 0
}

// WriteCoNLL gives back the CoNLL file that t was read from, line for line, with a cell appended to each row.
func (t *Table) WriteCoNLL(w *bufio.Writer, cells []string) {
	number, row := t.CoNLL.Above, 0
	for line := range strings.Lines(t.CoNLL.text) {
		content, added := trimLineEnd(line), ""
		switch number++; {
		case row < t.Len() && t.lines[row] == number:
			added, row = cells[row], row+1
		case number == t.CoNLL.header:
			added = "predicted"
		case strings.HasPrefix(line, docStart) && len(strings.Fields(line)) == len(t.Columns):
			added = "O" // the CoNLL scorer wants every line as wide as the others
		}
		end := cmp.Or(line[len(content):], "\n")
		if added != "" {
			separator := " "
			if content = strings.TrimRight(content, " \t"); strings.Contains(content, "\t") {
				separator = "\t"
			}
			content += separator + added
		}
		_, _ = io.WriteString(w, content+end) // w keeps the error for Flush
	}
}
