package table

import (
	"archive/zip"
	"bytes"
	"cmp"
	"io"
	"math"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/parquet-go/parquet-go"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/xuri/excelize/v2"
)

func copyTable(w io.Writer, table *Table, format Format) error {
	var columns []Typed
	for i := range table.Columns {
		columns = append(columns, table.Typed(i))
	}
	out := NewWriter(w, format, table.Columns)
	err := out.Rows(table.Len(), func(w *Writer, row int) {
		for _, column := range columns {
			w.Copy(column, row)
		}
	})
	return cmp.Or(out.Flush(), err)
}

// convert reads a file and writes its cells as they came.
func convert(t *testing.T, path string, o Options, format Format) string {
	t.Helper()
	table, err := Read(path, o)
	require.NoError(t, err)
	var out strings.Builder
	require.NoError(t, copyTable(&out, table, format))
	return out.String()
}

// sameText compares to the letter, since the order of keys and the spelling of numbers matter.
func sameText(t *testing.T, want, got string) {
	t.Helper()
	assert.Equal(t, want, got)
}

func fixture(t testing.TB, name string) string {
	t.Helper()
	content, err := os.ReadFile("testdata/" + name)
	require.NoError(t, err)
	return string(content)
}

func TestWorkbookAsPeopleKeepIt(t *testing.T) {
	const path = "testdata/survey.xlsx"
	sameText(t, `{"ID":"007","Text":"a clean room\nand\u001b_x0041_","hotel":"Harbour","day":"2024-05-01","share":0.125,"total":1234.5,"ok":true}
{"ID":"8","Text":"noisy","hotel":"Harbour","day":"2024-05-02 13:30:00","share":null,"total":"#DIV/0!","ok":null}
{"ID":9,"Text":null,"hotel":null,"day":null,"share":null,"total":null,"ok":null}
`, convert(t, path, expectText, JSONL))
	assert.Equal(t, "topic,word,word2\nroom,bed,sheets\nroom,pillow,\n", convert(t, path, Options{Expect: []string{"topic", "word"}}, CSV))
	assert.Equal(t, "text\noutdated\n", convert(t, path+"#old", expectText, CSV))

	table, err := piped(t, gzipped(t, fixture(t, "survey.xlsx")), expectText)
	require.NoError(t, err)
	assert.Equal(t, "stdin#Answers:8", table.Place(2))

	words, err := ReadList(path+"#Stop", "")
	require.NoError(t, err)
	assert.Equal(t, []string{"hotel", "night stay"}, words)

	_, err = Read(path, Options{})
	require.ErrorContains(t, err, `the sheets "Answers", "Seeds" each`)
	require.ErrorContains(t, err, `as in "testdata/survey.xlsx#Answers"`)
	_, err = Read(path+"#Answer", Options{})
	require.ErrorContains(t, err, `no sheet is named "Answer"`)
}

func TestWorkbookOfOtherPrograms(t *testing.T) {
	const strict = "http://purl.oclc.org/ooxml/"
	const names = ` xmlns:x="` + strict + `spreadsheetml/main" xmlns:r="` + strict + `officeDocument/relationships"`
	relation := func(id, kind, target string) string {
		return `<Relationship Id="` + id + `" Type="` + strict + `officeDocument/relationships/` + kind + `" Target="` + target + `"/>`
	}
	parts := map[string]string{
		workbookPart: `<x:workbook` + names + ` conformance="strict"><x:workbookPr date1904="1"/><x:sheets>` +
			`<x:sheet name="old" sheetId="2" state="veryHidden" r:id="a"/><x:sheet name="new" sheetId="1" r:id="a"/></x:sheets></x:workbook>`,
		relationsPart: `<Relationships>` + relation("a", "worksheet", "a.xml") + relation("b", "sharedStrings", "b.xml") + relation("c", "styles", "c.xml") + `</Relationships>`,
		"xl/a.xml": `<x:worksheet` + names + `><x:sheetData>
			<x:row><x:c t="inlineStr"><x:is><x:r><x:t>te</x:t></x:r><x:r><x:rPr><x:b/></x:rPr><x:t>xt</x:t></x:r></x:is></x:c><x:c t="str"><x:v>day</x:v></x:c></x:row>
			<x:row><x:c t="s"><x:v>0</x:v></x:c><x:c s="1"><x:v>366</x:v></x:c></x:row>
			<x:row><x:c/><x:c t="d" s="1"><x:v>2024-05-01T13:30:00.000Z</x:v></x:c></x:row>
			<x:row r="7"><x:c r="B7" t="d" s="1"><x:v>2024-05-01T00:00:00</x:v></x:c></x:row>
			<x:row><x:c t="s"><x:v>1</x:v></x:c><x:c t="d" s="1"><x:v>13:29:59.99999999999</x:v></x:c></x:row></x:sheetData></x:worksheet>`,
		"xl/b.xml": `<sst><si><t>東京</t><rPh sb="0" eb="2"><t>トウキョウ</t></rPh><phoneticPr fontId="1"/></si><si><t>_xD83D__xDE00__x0021_</t></si></sst>`,
		"xl/c.xml": `<styleSheet><cellXfs><xf numFmtId="0"/><xf numFmtId="14"/></cellXfs></styleSheet>`,
	}
	assert.Equal(t, "text,day\n東京,1905-01-01\n,2024-05-01 13:30:00\n,2024-05-01\n😀!,13:30:00\n", convert(t, save(t, "a.xlsx", zipped(t, parts)), expectText, CSV))

	parts[workbookPart] = strings.Replace(parts[workbookPart], `sheetId="1"`, `state="hidden"`, 1)
	_, err := Read(save(t, "a.xlsx", zipped(t, parts)), expectText)
	require.ErrorContains(t, err, `a.xlsx: its visible sheets are empty; name a hidden one, as in "`)
	require.ErrorContains(t, err, `a.xlsx#old"`)
}

// workbookOf wraps the XML of a sheet.
func workbookOf(t testing.TB, sheet string) string {
	t.Helper()
	return zipped(t, map[string]string{
		workbookPart:  `<workbook><sheets><sheet name="a" id="1"/></sheets></workbook>`,
		relationsPart: `<Relationships><Relationship Id="1" Target="/xl/a.xml"/></Relationships>`,
		"xl/a.xml":    sheet,
	})
}

func zipped(t testing.TB, parts map[string]string) string {
	t.Helper()
	var out strings.Builder
	archive := zip.NewWriter(&out)
	for name, content := range parts {
		part, err := archive.Create(name)
		require.NoError(t, err)
		_, err = io.WriteString(part, content)
		require.NoError(t, err)
	}
	require.NoError(t, archive.Close())
	return out.String()
}

func TestFaultyWorkbooksLoseNoRowSilently(t *testing.T) {
	const header = `<worksheet><row><c t="str"><v>text</v></c></row>`
	for sheet, want := range map[string]string{
		header + `<row><c><v>1</v></c></row>`:                                     "damaged or cut short",
		header + `<row><c r="A2" t="s"><v>5</v></c></row></worksheet>`:            "cell A2 has lost its text",
		header + `<row r="3"><c r="A3"><f>1+1</f><v/></c></row></worksheet>`:      "a.xlsx:3: the formula in cell A3 has no saved value",
		strings.Repeat(`<row><c r="XFD1"><v>1</v></c></row>`, 2000):               "200 times its size",
		`<row><c r="XFD1"><v>1</v></c></row>` + strings.Repeat(header[11:], 2000): "200 times its size",
		strings.Repeat(" ", smallBytes+1):                                         "200 times its size",
	} {
		_, err := Read(save(t, "a.xlsx", workbookOf(t, sheet)), expectText)
		require.ErrorContains(t, err, want)
	}
	_, err := Read(save(t, "a.xlsx", fixture(t, "survey.xlsx")[:900]), expectText)
	require.ErrorContains(t, err, "damaged or cut short")
}

func TestParquetTypes(t *testing.T) {
	sameText(t, `{"text":"café","label":"good","big":18446744073709551615,"p":0.1,"ok":true,"price":-1.50,"day":"2024-05-01","moment":"2024-05-02 13:30:00.25",`+
		`"tags":["a",null],"grid":[[1,2],[],[3]],"meta":{"n":1,"tags":["x"]},"counts":[{"key":"k","value":2}]}
{"text":null,"label":null,"big":null,"p":null,"ok":null,"price":null,"day":null,"moment":null,"tags":[],"grid":null,"meta":null,"counts":null}
`, convert(t, "testdata/types.parquet", Options{}, JSONL))
}

func TestParquetBytesPassThroughUnlessTheyAreTheText(t *testing.T) {
	type image struct {
		Bytes []byte `parquet:"bytes"`
	}
	type row struct {
		Text  string `parquet:"text"`
		Raw   []byte `parquet:"raw"`
		Image image  `parquet:"image"`
	}
	var out strings.Builder
	require.NoError(t, parquet.Write(&out, []row{{"a cat", []byte("caf\xe9"), image{[]byte("\x89PNG")}}}))
	path := save(t, "a.parquet", out.String())
	sameText(t, `{"text":"a cat","raw":"data:;base64,Y2Fm6Q==","image":{"bytes":"data:;base64,iVBORw=="}}`+"\n", convert(t, path, expectText, JSONL))
	_, err := Read(path, Options{Expect: []string{"Raw"}})
	require.ErrorContains(t, err, `a.parquet:1: column "raw" holds bytes that are not UTF-8`)
}

func TestParquetBombIsRefusedByItsFooter(t *testing.T) {
	type row struct {
		Text []byte `parquet:"text,zstd"`
	}
	var out strings.Builder
	require.NoError(t, parquet.Write(&out, []row{{make([]byte, smallBytes)}}, parquet.SkipPageBounds("text"), parquet.SkipPageStatistics("text")))
	_, err := Read(save(t, "a.parquet", out.String()), Options{})
	require.ErrorContains(t, err, "200 times its size")
}

func TestParquetDictionaryCountsAsUnpacked(t *testing.T) {
	type row struct {
		Text string `parquet:"text,dict,zstd"`
	}
	var out strings.Builder
	require.NoError(t, parquet.Write(&out, slices.Repeat([]row{{strings.Repeat("a", 1<<16)}}, 1100), parquet.SkipPageBounds("text"), parquet.SkipPageStatistics("text")))
	_, err := Read(save(t, "a.parquet", out.String()), Options{})
	require.ErrorContains(t, err, "200 times its size")
}

func TestTypesSurviveEveryTypedFormat(t *testing.T) {
	const rows = `{"text":"=1+1","code":"007","n":-3,"x":0.30000000000000004,"ok":true}` + "\n" + `{"text":" \"é\"\n_x0041_","code":"12","n":null,"x":2,"ok":false}` + "\n"
	for name, format := range map[string]Format{"a.jsonl": JSONL, "a.xlsx": XLSX, "a.parquet": Parquet} {
		written := convert(t, save(t, "in.jsonl", rows), Options{}, format)
		sameText(t, rows, convert(t, save(t, name, written), Options{}, JSONL))
	}

	const nested = `{"id":12345678901234567890,"tags":["a",1]}` + "\n"
	sameText(t, nested, convert(t, save(t, "in.jsonl", nested), Options{}, JSONL))
	for name, c := range map[string]struct {
		format Format
		want   string
	}{
		"a.parquet": {Parquet, `{"id":"12345678901234567890","tags":["a",1]}`},
		"a.xlsx":    {XLSX, `{"id":"12345678901234567890","tags":"[\"a\",1]"}`},
	} {
		written := convert(t, save(t, "in.jsonl", nested), Options{}, c.format)
		assert.Equal(t, c.want+"\n", convert(t, save(t, name, written), Options{}, JSONL))
	}
}

func TestOnlyPlainNumbersInCSVBecomeNumbers(t *testing.T) {
	path := save(t, "a.csv", "n,x,zip,phone,hash,long,mixed\n1,1.50,007,+49,12e45,1234567890123456,1\n,1e-3,12,12,12,12,a\n")
	sameText(t, `{"n":1,"x":1.50,"zip":"007","phone":"+49","hash":"12e45","long":"1234567890123456","mixed":"1"}
{"n":null,"x":1e-3,"zip":"12","phone":"12","hash":"12","long":"12","mixed":"a"}
`, convert(t, path, Options{}, JSONL))
}

func TestCellNames(t *testing.T) {
	for column := range maxSheetColumns {
		name, err := excelize.CoordinatesToCellName(column+1, 7)
		require.NoError(t, err)
		found, row, err := coordinates(name)
		require.NoError(t, err)
		require.Equal(t, []any{name, column + 1, 7}, []any{columnName(column) + "7", found, row})
	}
}

func TestWrittenWorkbookHoldsNoFormula(t *testing.T) {
	var out bytes.Buffer
	w := NewWriter(&out, XLSX, []string{"text", "p", "none"})
	w.Text("=1+1 <&\x1b\r_x0041_x0042_ ")
	w.Float32(0.1)
	w.Float(math.NaN())
	w.EndRow()
	require.NoError(t, w.Flush())
	book, err := excelize.OpenReader(&out)
	require.NoError(t, err)
	rows, err := book.GetRows("Sheet1", excelize.Options{RawCellValue: true})
	require.NoError(t, err)
	assert.Equal(t, [][]string{{"text", "p", "none"}, {"=1+1 <&\x1b\r_x0041_x0042_ ", "0.1"}}, rows)
	formula, err := book.GetCellFormula("Sheet1", "A2")
	require.NoError(t, err)
	assert.Empty(t, formula)

	w = NewWriter(io.Discard, XLSX, []string{"text"})
	w.Text(strings.Repeat("a", 32768))
	w.EndRow()
	require.ErrorContains(t, w.Flush(), `32767 characters in a cell, and column "text" has more in row 2`)
}

func TestParquetWriterHoldsFewLongRows(t *testing.T) {
	var out bytes.Buffer
	w, megabyte := NewWriter(&out, Parquet, []string{"text"}), strings.Repeat("a", 1<<20)
	require.NoError(t, w.Rows(40, func(w *Writer, _ int) { w.Text(megabyte) }))
	require.NoError(t, w.Flush())
	file, err := parquet.OpenFile(bytes.NewReader(out.Bytes()), int64(out.Len()))
	require.NoError(t, err)
	assert.Len(t, file.RowGroups(), 2)
}
