package table

import "strings"

// ReadList reads a file of words or phrases, one a line. Blank lines and "# comments" are skipped,
// and so is what a spreadsheet puts round a lone cell: quotes and trailing separators.
func ReadList(path, encoding string) ([]string, error) {
	text, err := ReadText(path, encoding)
	if err != nil {
		return nil, err
	}
	var entries []string
	for line := range strings.FieldsFuncSeq(text, func(r rune) bool { return r == '\n' || r == '\r' }) {
		entry := strings.TrimSpace(line)
		if cell := strings.TrimRight(entry, ",;\t "); cell != "" {
			entry = cell
		}
		if len(entry) > 2 && entry[0] == '"' && entry[len(entry)-1] == '"' {
			entry = strings.ReplaceAll(entry[1:len(entry)-1], `""`, `"`)
		}
		if entry != "" && !strings.HasPrefix(entry, "# ") {
			entries = append(entries, entry)
		}
	}
	return entries, nil
}
