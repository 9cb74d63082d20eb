package table

import (
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"
)

// Options settle what a file cannot say for itself. The zero value reads UTF-8 with a header.
type Options struct {
	Encoding string   // of a file without a byte-order mark; default UTF-8
	Columns  []string // names for a table without a header
	Expect   []string // names the header may hold, to tell it from a title; none is required
	Tabular  bool     // the file is a table whatever its name, never one document a line
	Comments bool     // in CSV, TSV and xlsx, a line that starts with # is no row
	Tagged   bool     // a file that looks like CoNLL is CoNLL, whatever its name
	Threads  int      // that parse rows; default all

	// Cut, if set, says how many of the rows at hand [Batches] may yield, where more follow. The others start
	// the next batch. By default a batch may end at any row.
	Cut func(t *Table) (rows int)

	each                   func(*Table) bool // if set, a reader may hand it all but the last of the rows, in batches
	batchBytes, batchLines int
}

// A reader makes a Table from one kind of file.
type reader func(s *Source, o Options) (*Table, error)

// A parser makes a Table from decoded text.
type parser func(path, text string, o Options) (*Table, error)

// readers holds the formats by extension. Any other file is text with one document a line.
var readers = map[string]reader{
	".csv":     textual(parseCSV),
	".tsv":     textual(parseTSV),
	".tab":     textual(parseTSV),
	".json":    textual(parseJSON),
	".jsonl":   textual(parseJSON),
	".ndjson":  textual(parseJSON),
	".xlsx":    falseWorkbook,
	".xlsm":    falseWorkbook,
	".xls":     oldWorkbook,
	".xlsb":    oldWorkbook,
	".numbers": unsupported("a Numbers spreadsheet", "export it as .xlsx or CSV"),
	".ods":     unsupported("an OpenDocument spreadsheet", "save it as .xlsx or CSV"),
	".doc":     unsupported("a Word document", "save it as plain text"),
	".docx":    unsupported("a Word document", "save it as plain text"),
	".pdf":     unsupported("a PDF file", "save it as plain text"),
	".parquet": readParquet,
	".pq":      readParquet,
	".zip":     unsupported("a zip archive", "unpack it first"),
}

// A true workbook is known by its first bytes.
var falseWorkbook = unsupported("a file that is a workbook only by its name", "if it is a table in text, rename it to .csv, and otherwise save it again")

var oldWorkbook = unsupported("an old, binary or password-protected Office file", "save it as .xlsx or CSV, without a password")

// Read reads a file in the format of its extension, standard input, or a folder of text files.
func Read(path string, o Options) (*Table, error) {
	if info, err := Stat(path); err == nil && info.IsDir() {
		return readFolder(path, o)
	}
	s, err := Open(path)
	if err != nil {
		return nil, err
	}
	defer s.Close()
	return s.reader()(s, o)
}

// reader goes by a file's first bytes where they settle its format, and otherwise by its name.
func (s *Source) reader() reader {
	if read := s.binaryReader(); read != nil {
		return read
	}
	if slices.Contains([]string{".conll", ".conllu", ".iob", ".iob2", ".bio"}, extension(s.Name)) {
		return readCoNLL
	}
	if read, ok := readers[extension(s.Name)]; ok {
		return read
	}
	return textual(parseLines)
}

// binaryReader returns nil for text.
func (s *Source) binaryReader() reader {
	switch {
	case s.startsWith(oldOfficeMagic):
		return oldWorkbook
	case s.startsWith(zipMagic) && !slices.Contains([]string{".ods", ".docx", ".xlsb", ".numbers"}, extension(s.Name)):
		return readWorkbook
	case s.startsWith(parquetMagic):
		return readParquet
	}
	return nil
}

// IsTable reports whether a path's extension names a kind of table.
func IsTable(path string) bool { return readers[extension(path)] != nil }

func extension(path string) string {
	file, _ := cutSheet(path)
	return strings.ToLower(filepath.Ext(Unpacked(file)))
}

func textual(parse parser) reader {
	return func(s *Source, o Options) (*Table, error) {
		return readText(s, parse, func(top string) bool { return o.Tagged && isCoNLL(s.Name, top, o) }, o)
	}
}

func readCoNLL(s *Source, o Options) (*Table, error) {
	return readText(s, nil, func(string) bool { return true }, o)
}

// readText reads a text with parse, unless its top shows that it holds tokens.
func readText(s *Source, parse parser, holdsTokens func(top string) bool, o Options) (*Table, error) {
	if o.each != nil {
		return readBatches(s, parse, holdsTokens, o)
	}
	text, err := s.text(o.Encoding)
	if err != nil {
		return nil, err
	}
	if text = withLineFeeds(text); holdsTokens(text) {
		parse = conllTop{}.parse
	}
	return parse(s.Name, text, o)
}

// withLineFeeds mends text from Excel for Mac, which ends lines with a bare CR.
func withLineFeeds(text string) string {
	if strings.Contains(text, "\n") {
		return text
	}
	return strings.ReplaceAll(text, "\r", "\n")
}

func unsupported(kind, cure string) reader {
	return func(s *Source, _ Options) (*Table, error) {
		return nil, fmt.Errorf("%s: %s cannot be read; %s", s.Name, kind, cure)
	}
}

// fileError reports err as "path: cause", without the name of the system call.
func fileError(path string, err error) error {
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		err = pathErr.Err
	}
	return fmt.Errorf("%s: %w", path, err)
}
