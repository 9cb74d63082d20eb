package table

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"
)

// placedRows gives each row as its place and its cells that are not empty.
func placedRows(t *Table) (rows []map[string]string) {
	for row := range t.Len() {
		cells := map[string]string{"": t.Place(row)}
		for c, name := range t.Columns {
			if t.Cells[c][row] != "" {
				cells[name] = t.Cells[c][row]
			}
		}
		rows = append(rows, cells)
	}
	return rows
}

func TestBatchesHoldWhatReadDoes(t *testing.T) {
	defer func(bytes, lines int) { BatchBytes, BatchLines = bytes, lines }(BatchBytes, BatchLines)
	commaRows := []string{"1,a,b", `2,"a, b",c`, "3,\"two\nlines, \"\"quoted\"\"\n\",é", "", ",,", "5,x,y\r"}
	files := []struct {
		name, top    string
		rows, faults []string
	}{
		{"a.csv", "id,text,note\n", commaRows, []string{"6,a,b,c", "7,broken\nrow,b", "8,\xff,b", "9,\x00,b"}},
		{"b.csv", "\ufeffsep=,\nA title\n\nid,text,note\n", commaRows, []string{"6,a,b,c"}},
		{"c.csv", "id,text,note\n", []string{"1,a,b", `2,a 5" pipe,b`, ""}, nil},
		{"a.tsv", "id\ttext\tnote\n0\ta 5\" pipe\tb\n", []string{"1\ta\tb", "2\t\"opens\tb", "3\t\"both\"\tb", "4\tcloses\"\tb"}, []string{"6\ta\tb\tc"}},
		{"a.jsonl", "", []string{`{"id":1,"text":"a"}`, `{"Text":"\"b, \""}`, `{"note":[1],"id":2}`, ""}, []string{`{"id":`}},
		{"a.conll", "word tag\n", []string{"a O", `" O`, "b\tB-X", "", ""}, []string{"\xff O"}},
		{"b.conll", "-DOCSTART- O\n", []string{"a O", "", "\n# id = 1", "-DOCSTART- O"}, nil},
		{"a.txt", "a first line\n", []string{"a", "", `he said: "b`}, []string{"\xff"}},
	}
	folder, cut := t.TempDir(), 0
	rapid.Check(t, func(t *rapid.T) {
		for _, f := range files {
			rows := rapid.SliceOfN(rapid.SampledFrom(f.rows), 20, 80).Draw(t, "rows")
			if f.faults != nil && rapid.Bool().Draw(t, "faulty") {
				rows[rapid.IntRange(0, len(rows)-1).Draw(t, "at")] = rapid.SampledFrom(f.faults).Draw(t, "fault")
			}
			text := f.top + strings.Repeat(f.rows[0]+"\n", 3) + strings.Join(rows, "\n")
			path, o := filepath.Join(folder, f.name), Options{Expect: []string{"id", "text"}}
			require.NoError(t, os.WriteFile(path, []byte(text), 0o600))
			BatchBytes, BatchLines = rapid.IntRange(70, 200).Draw(t, "bytes"), rapid.IntRange(8, 30).Draw(t, "lines")
			if rapid.Bool().Draw(t, "holds back") && extension(path) != ".conll" {
				o.Cut = func(t *Table) int { return LastRun(t.Cells[0], nil) }
			}

			whole, wholeErr := Read(path, o)
			var got []map[string]string
			var failure error
			for batch, err := range Batches(path, o) {
				if failure = err; err == nil {
					got, cut = append(got, placedRows(batch)...), cut+1
				}
			}
			if wholeErr != nil {
				require.EqualError(t, failure, wholeErr.Error())
			} else {
				require.NoError(t, failure)
				require.Equal(t, placedRows(whole), got)
			}
		}
	})
	require.Greater(t, cut, 200) // -short runs a fifth of the cases
}
