package table

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
)

// Options settle what a file cannot say for itself. The zero value reads UTF-8 with a header.
type Options struct {
	Encoding string   // of a file without a byte-order mark; default UTF-8
	Columns  []string // names for a table without a header
	Expect   []string // names the header may hold, to tell it from a title; none is required
	Comments bool     // in CSV and TSV, a line that starts with # is no row
	Threads  int      // default all
}

// A reader makes a Table from one kind of file.
type reader func(path string, o Options) (*Table, error)

// readers holds the formats by extension. Any other file is text with one document a line.
var readers = map[string]reader{
	".csv":     textual(parseCSV),
	".tsv":     textual(parseTSV),
	".tab":     textual(parseTSV),
	".json":    textual(parseJSON),
	".jsonl":   textual(parseJSON),
	".ndjson":  textual(parseJSON),
	".xlsx":    unsupported("an Excel workbook", "save the sheet as CSV UTF-8"),
	".xls":     unsupported("an Excel workbook", "save the sheet as CSV UTF-8"),
	".ods":     unsupported("an OpenDocument spreadsheet", "save the sheet as CSV"),
	".doc":     unsupported("a Word document", "save it as plain text"),
	".docx":    unsupported("a Word document", "save it as plain text"),
	".pdf":     unsupported("a PDF file", "save it as plain text"),
	".parquet": unsupported("a Parquet file", "save it as CSV or JSON Lines"),
	".zst":     unsupported("a zstd file", "unpack it, or save it with gzip"),
	".zstd":    unsupported("a zstd file", "unpack it, or save it with gzip"),
	".zip":     unsupported("a zip archive", "unpack it first"),
	".conll":   unsupported("a CoNLL file", "save it as TSV with a header"),
	".conllu":  unsupported("a CoNLL file", "save it as TSV with a header"),
}

// Read reads a file, gzipped or not, in the format of its extension, or a folder of text files.
func Read(path string, o Options) (*Table, error) {
	if path == "-" {
		return nil, errors.New("standard input cannot be read; save the data as a .csv, .tsv, .jsonl or .txt file")
	}
	info, err := os.Stat(path)
	if err != nil {
		return nil, fileError(path, err)
	}
	if info.IsDir() {
		return readFolder(path, o)
	}
	read, ok := readers[extension(path)]
	if !ok {
		read = textual(parseLines)
	}
	return read(path, o)
}

func extension(path string) string {
	return filepath.Ext(strings.TrimSuffix(strings.ToLower(path), ".gz"))
}

// textual makes a reader from a parser of decoded text.
func textual(parse func(path, text string, o Options) (*Table, error)) reader {
	return func(path string, o Options) (*Table, error) {
		text, err := ReadText(path, o.Encoding)
		if err != nil {
			return nil, err
		}
		if !strings.Contains(text, "\n") { // Excel for Mac ends lines with a bare CR
			text = strings.ReplaceAll(text, "\r", "\n")
		}
		return parse(path, text, o)
	}
}

func unsupported(kind, cure string) reader {
	return func(path string, _ Options) (*Table, error) {
		return nil, fmt.Errorf("%s: %s cannot be read; %s", path, kind, cure)
	}
}

// fileError reports err as "path: cause", without the name of the system call.
func fileError(path string, err error) error {
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		err = pathErr.Err
	}
	return fmt.Errorf("%s: %w", path, err)
}
