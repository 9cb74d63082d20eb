package cli

import (
	"bytes"
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/regbayes/regbayes/internal/table"
	"github.com/regbayes/regbayes/models/neural"
	"github.com/regbayes/regbayes/models/neural/cnn"
)

func TestBatchesChangeNoResult(t *testing.T) {
	t.Chdir(t.TempDir())
	write := func(name, head string, row func(i int) string) {
		for i := range 200 {
			head += row(i) + "\n"
		}
		require.NoError(t, os.WriteFile(name, []byte(head), 0o600))
	}
	text := func(i int) string {
		return []string{"the park has a bench", "", "a pothole in the road", "late bus"}[i%4] + from(i, 190, " zebra")
	}
	write("rows.csv", "id,text,age,label,p_a,p_b\n", func(i int) string {
		return fmt.Sprintf("%d,%s,%d,%s,0.%02d,0.%02d", i, text(i), i/3, []string{"a", "b", ""}[i%3], 1+i%98, 99-i%98)
	})
	write("types.csv", "id,text,age,p_a\n", func(i int) string { return fmt.Sprintf("%d%s,%s,%d,0.4", i, from(i, 150, "x"), text(i), i) })
	write("quotes.tsv", "text\tage\tp_a\n\"park\"\t1\t0.5\n", func(i int) string { return "road" + from(i, 150, `"s`) + "\t1\t0.5" })
	write("late.jsonl", "", func(i int) string {
		return fmt.Sprintf(`{"text":%q,"p_a":0.3%s%s}`, text(i), from(i, 90, `,"age":4`), from(i, 150, `,"id":"x"`))
	})
	write("comma.csv", "text;age;p_a\n", func(i int) string { return "bus;1.234" + from(i, 150, ",5") + ";0,4" })
	write("point.csv", "text;age;p_a\nbus;0,5;0,4\n", func(int) string { return "bus;1.234;0,4" })
	write("logits.csv", "text;age;p_a\nbus;30;0,5\n", func(int) string { return "bus;30;1.234" })
	write("lines.txt", "", text)
	require.NoError(t, os.Mkdir("posts", 0o700))
	for i := range 30 {
		require.NoError(t, os.WriteFile(fmt.Sprint("posts/", i), []byte(text(i)), 0o600))
	}
	require.NoError(t, os.WriteFile("list.txt", []byte("zebra\nlate bus\nunicorn\n"), 0o600))
	require.NoError(t, os.WriteFile("a.rules", []byte(`
		rule minors: forall d: d.age < 18 -> label(d) = "a"  hard
		rule old:    forall d: d.age > 60 -> label(d) = "a"  hard
		rule listed: forall d: has(d, file("list.txt")) -> label(d) != "a"  weight 2
		rule late:   forall d, i in d: word(i) in {"zebra", "gryphon"} -> label(d) = "a"
		rule never:  forall d: d.age = 999 -> label(d) = "a"`), 0o600))
	require.Zero(t, Main(strings.Fields("example hotel hotel -q"), os.Stdout, &bytes.Buffer{}))
	require.Zero(t, Main(strings.Fields("example topics topics -q"), os.Stdout, &bytes.Buffer{}))
	require.NoError(t, os.WriteFile("b.rules", []byte(`
		rule turn: forall d: has(d, "bus") -> agrees(d, after(d, "late"))
		rule late: forall d: has(d, {"zebra", "gryphon"}) -> label(d) = "a"`), 0o600))
	require.NoError(t, os.WriteFile("c.rules", []byte(`
		rule turn: forall d: has(d, "bus") -> agrees(d, after(d, "late"))
		rule most: forall d: label(d) = "a"  share 0.7
		rule road: forall d: has(d, "road") -> label(d) = "b"  weight learned`), 0o600))
	require.Zero(t, Main(strings.Fields("fit classifier rows.csv --rules c.rules --dim 8 --epochs 1 -o network -q"), os.Stdout, &bytes.Buffer{}))
	network, err := cnn.Load("network")
	require.NoError(t, err)
	_, streams := network.Streams(neural.PredictOptions{})
	require.True(t, streams)
	_, streams = network.Streams(neural.PredictOptions{Rules: network.Sources()})
	require.False(t, streams, "their share is met anew")
	require.Zero(t, Main(strings.Fields("project rows.csv --rules a.rules -o rows.parquet -q"), os.Stdout, &bytes.Buffer{}))

	for _, command := range []string{
		"project rows.csv --rules a.rules", "project types.csv --rules a.rules", "project quotes.tsv --rules a.rules", "project late.jsonl --rules a.rules",
		"project comma.csv --rules a.rules", "project point.csv --rules a.rules", "project logits.csv --logits --rules a.rules",
		"predict topics/model rows.csv", "predict hotel/model rows.csv lines.txt", "predict topics/model lines.txt posts",
		"predict topics/model types.csv", "predict topics/model late.jsonl", "predict topics/model lines.txt lines.txt",
		"predict network lines.txt", "predict network lines.txt --rules b.rules", "predict network late.jsonl --rules a.rules",
		"predict network rows.csv --rules a.rules", "predict network lines.txt rows.csv --rules a.rules", "predict network comma.csv --rules a.rules",
		"predict network point.csv --rules a.rules", "project rows.parquet --rules a.rules", "predict topics/model rows.parquet",
	} {
		for _, output := range []string{"out.csv", "out.jsonl", "out.parquet"} {
			sameInBatches(t, command, output)
		}
	}
	streamsRows(t, "predict network rows.csv --rules a.rules")
	streamsRows(t, "project rows.parquet --rules a.rules")

	var screen bytes.Buffer
	defer setBatchLines(16)()
	assert.Equal(t, exitBadInput, Main(strings.Fields("predict topics/model late.jsonl"), &bytes.Buffer{}, &screen))
	assert.Regexp(t, `^late.jsonl:1\d\d: from about here the rows have ids, .* with -o`, screen.String())
}

// numbered repeats a text, with its count in place of #.
func numbered(text string, n int) (all string) {
	for i := range n {
		all += strings.ReplaceAll(text, "#", strconv.Itoa(i))
	}
	return all
}

func writeAll(t *testing.T, files map[string]string) {
	t.Helper()
	for name, content := range files {
		require.NoError(t, os.WriteFile(name, []byte(content), 0o600))
	}
}

func TestBatchesChangeNoTag(t *testing.T) {
	t.Chdir(t.TempDir())
	const sentences = "to O\nNew B-LOC\nYork I-LOC\n\n\" O\nOslo B-LOC\n\n"
	files := map[string]string{
		"tokens.txt":   strings.Repeat(sentences, 10),
		"marked.conll": "word tag\n" + strings.Repeat("-DOCSTART- O\n\n"+sentences+"to O\n\n", 10),
		"column.conll": "word doc tag\n" + numbered("to # O\nYork # O\n\nto # O\n\nOslo # B-LOC\n\n", 10),
		"crlf.conll":   strings.ReplaceAll(strings.Repeat("# id = 1\n"+sentences, 10), "\n", "\r\n"),
		"tokens.csv":   "sentence,word\n" + strings.Repeat("1,to\n1,New\n1,York\n2,to\n2,Oslo\n", 10),
		"blanks.csv":   "document,sentence,word\n" + numbered("a#,1,to\n,,York\n,2,to\nb#,,to\n,2,Oslo\n", 15),
		"gaps.csv":     "word,tag\n" + strings.Repeat("to,O\nNew,B-LOC\nYork,I-LOC\n,\n", 15),
		"lists.jsonl":  numbered(`{"doc":#,"tokens":[]}`+"\n"+`{"doc":#,"tokens":["to","York"]}`+"\n"+`{"doc":#,"tokens":["Oslo"]}`+"\n", 20),
		"lines.txt":    strings.Repeat("We flew to New York. Oslo is near.\n\nto Oslo\n", 15) + strings.Repeat("\n", 40),
	}
	writeAll(t, files)
	writeAll(t, map[string]string{
		"short.csv":  "text,label\n" + strings.Repeat("to Oslo,a\n", 30) + strings.Repeat("Oslo,b\n", 30),
		"late.conll": files["tokens.txt"] + "-DOCSTART- O\n\n" + sentences,
		"a.rules": `rule oslo: forall i: word(i) = "oslo" -> kind(i) = "LOC"  rule few: forall i: tag(i) = "O"  share 0.4
			rule both: forall d, i in d: has(d, "york") and word(i) = "to" -> kind(i) = "LOC"`,
	})
	require.Zero(t, Main(strings.Fields("fit tagger tokens.txt --rules a.rules --dim 8 --epochs 1 -o tagger -q"), os.Stdout, &bytes.Buffer{}))
	for data := range files {
		streamsRows(t, "predict tagger "+data)
	}
	for _, data := range slices.AppendSeq([]string{"short.csv", "late.conll", "tokens.txt marked.conll", "tokens.csv tokens.txt", "tokens.txt tokens.csv"}, maps.Keys(files)) {
		sameInBatches(t, "predict tagger "+data, "out.csv")
		sameInBatches(t, "predict tagger "+data, "out.conll")
	}

	var screen bytes.Buffer
	defer setBatchLines(16)()
	assert.Equal(t, exitBadInput, Main(strings.Fields("predict tagger short.csv"), &bytes.Buffer{}, &screen))
	assert.Regexp(t, `^short.csv:\d\d: from about here the rows look like tokens`, screen.String())
}

func TestBatchesChangeNoSequence(t *testing.T) {
	t.Chdir(t.TempDir())
	const (
		head = "doc,sentence,text,label,p_O,p_B-LOC,p_I-LOC\n"
		iob2 = "#,1,to,O,0.8,0.1,0.1\n,,New,B-LOC,0.5,0.4,0.1\n#,1,York,I-LOC,0.2,0.1,0.7\n#,2,to,O,0.6,0.3,0.1\n#,2,Oslo,B-LOC,0.1,0.3,0.6\n"
	)
	writeAll(t, map[string]string{
		"tags.csv":    head + numbered(iob2, 20),
		"iob1.csv":    head + numbered(iob2, 5) + numbered(strings.ReplaceAll(iob2, "B-LOC", "I-LOC"), 20),
		"unknown.csv": head + numbered(iob2, 20) + "x,1,to,B-PER,0.8,0.1,0.1\n",
		"a.rules": `rule scheme: valid_tags()
			rule both: forall d, i in d: has(d, "york") and word(i) = "to" -> kind(i) = "LOC"  weight 1`,
	})
	for _, flags := range []string{"--sequence sentence", "--sequence sentence --document doc"} {
		streamsRows(t, "project tags.csv --rules a.rules "+flags)
		for _, data := range []string{"tags.csv", "iob1.csv", "unknown.csv"} {
			sameInBatches(t, "project "+data+" --rules a.rules "+flags, "out.csv")
		}
	}
}

func sameInBatches(t *testing.T, command, output string) {
	t.Helper()
	wantFile, want := runInBatches(t, 1<<20, command, output)
	gotFile, got := runInBatches(t, 16, command, output)
	assert.Equal(t, wantFile, gotFile, "%s -o %s", command, output)
	assert.Equal(t, want, got, "%s -o %s", command, output)
}

// writeCounter counts calls, of which each batch makes one or more.
type writeCounter int

func (n *writeCounter) Write(p []byte) (int, error) {
	if len(p) > 0 {
		*n++
	}
	return len(p), nil
}

// streamsRows writes to stdout, where a command cannot start again.
func streamsRows(t *testing.T, command string) {
	t.Helper()
	defer setBatchLines(16)()
	var writes writeCounter
	var stderr bytes.Buffer
	require.Zero(t, Main(strings.Fields(command), &writes, &stderr), stderr.String())
	assert.Greater(t, int(writes), 2, command)
}

func from(i, first int, text string) string {
	if i < first {
		return ""
	}
	return text
}

func setBatchLines(lines int) (restore func()) {
	usual := table.BatchLines
	table.BatchLines = lines
	return func() { table.BatchLines = usual }
}

// runInBatches returns the output, and the JSON without its times or the last digits of its sums.
func runInBatches(t *testing.T, lines int, command, output string) (file, summary string) {
	t.Helper()
	defer setBatchLines(lines)()
	var stdout, stderr bytes.Buffer
	require.Zero(t, Main(append(strings.Fields(command), "--json", "-o", output), &stdout, &stderr), stderr.String())
	var result struct {
		Rows, Changed, Documents int
		Warnings                 []string
		Metrics                  map[string]float64
		Rules                    []struct {
			Name, Status                          string
			Groundings, Before, After, Multiplier float64
		}
	}
	require.NoError(t, json.Unmarshal(stdout.Bytes(), &result))
	for i, warning := range result.Warnings {
		result.Warnings[i], _, _ = strings.Cut(warning, ";") // hints come from the first batch
	}
	written, err := os.ReadFile(output)
	require.NoError(t, err)
	metrics := fmt.Sprintf("%.9g", []float64{result.Metrics["kl"], result.Metrics["accuracy"], result.Metrics["accuracy_before"], result.Metrics["f1"]})
	return string(written), fmt.Sprintf("%d %d %d %q %s %+.9v", result.Rows, result.Changed, result.Documents, result.Warnings, metrics, result.Rules)
}
