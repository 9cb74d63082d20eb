package corpus

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func save(t *testing.T, name, content string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), name)
	require.NoError(t, os.WriteFile(path, []byte(content), 0o600))
	return path
}

func column(c *Corpus, name string) []string {
	cells, _ := c.Column(name)
	return cells
}

func TestNamedColumns(t *testing.T) {
	path := save(t, "a.csv", "Title\nKey,Stars,Review\nk1,5 ,Good \nk2,1,\n")
	c, err := Read(path, Options{TextColumn: "review", IDColumn: "key", LabelColumn: "stars"})
	require.NoError(t, err)
	assert.Equal(t, 2, c.Len())
	assert.Equal(t, "Good ", c.Document(0))
	assert.Equal(t, "k2", c.ID(1))
	assert.Equal(t, path+":4", c.Place(1))
	assert.Equal(t, []string{"5", "1"}, column(c, "Label"))
	assert.Equal(t, []string{"5", "1"}, column(c, "STARS"))
	_, ok := c.Column("absent")
	assert.False(t, ok)
}

func TestReadAllUnitesColumns(t *testing.T) {
	paths := []string{
		save(t, "a.csv", "id,text\nx,one\n"),
		save(t, "b.txt", "two\n"),
		save(t, "c.jsonl", `{"TEXT":"three","group":"g","ID":"z"}`),
	}
	c, err := ReadAll(paths, Options{})
	require.NoError(t, err)
	assert.Equal(t, []string{"id", "text", "group"}, c.Columns())
	assert.Equal(t, []string{"one", "two", "three"}, c.Words())
	assert.Equal(t, []string{"", "", "g"}, column(c, "group"))
	assert.Equal(t, []string{"x", "", "z"}, []string{c.ID(0), c.ID(1), c.ID(2)})
	assert.Equal(t, paths[2]+":1", c.Place(2))
}

func TestOnlyColumnIsTheText(t *testing.T) {
	c, err := Read(save(t, "a.csv", "Guest review\nclean, quiet\nnoisy\n"), Options{})
	require.NoError(t, err)
	assert.Equal(t, []string{"clean, quiet", "noisy"}, c.texts)
}

func TestReadErrors(t *testing.T) {
	for _, c := range []struct {
		content string
		options Options
		want    string
	}{
		{"a,b\n1,2\n", Options{}, `the columns are "a", "b"; choose one with --text-column`},
		{"a\n1\n", Options{TextColumn: "b"}, `no column is named "b"`},
		{"The room was very clean\nNoisy\n", Options{}, "may be a header or a document"},
		{"text,stars\na,1\n", Options{LabelColumn: "star"}, `no column is named "star" (--label-column); did you mean "stars"?`},
		{"text\na\n", Options{IDColumn: "key"}, "--id-column"},
		{"text\n", Options{}, "a.csv: there are no documents"},
		{"", Options{}, "a.csv: there are no documents"},
	} {
		_, err := Read(save(t, "a.csv", c.content), c.options)
		require.ErrorContains(t, err, c.want)
	}
}

func TestNew(t *testing.T) {
	texts, groups := []string{"one", "two"}, []string{"a", "b"}
	c, err := New(texts, map[string][]string{"group": groups}, Options{LabelColumn: "group"})
	require.NoError(t, err)
	texts[0], groups[0] = "changed", "changed"
	assert.Equal(t, "one", c.Document(0))
	assert.Equal(t, []string{"a", "b"}, column(c, "label"))
	assert.Equal(t, "document 2", c.Place(1))

	_, err = New(texts, map[string][]string{"group": {"a"}}, Options{})
	require.EqualError(t, err, `column "group" has 1 cells for 2 documents`)
	_, err = New([]string{"\xff"}, nil, Options{})
	require.EqualError(t, err, "document 1 is not valid UTF-8")
	_, err = New(nil, nil, Options{})
	require.EqualError(t, err, "there are no documents")
}

func TestFittedColumnsAreTheDefaults(t *testing.T) {
	path := filepath.Join(t.TempDir(), "t.csv")
	require.NoError(t, os.WriteFile(path, []byte("id,ticket,text,body\n1,,x,y\n"), 0o600))
	c, err := Read(path, Options{Fitted: Roles{Text: "body", ID: "ticket", Label: "absent"}})
	require.NoError(t, err)
	assert.Equal(t, Roles{Text: "body", ID: "ticket"}, c.Roles())
	assert.Empty(t, c.ID(0), "a row number could be another row's id")

	require.NoError(t, os.WriteFile(path, []byte("bad road\nmy bin\n"), 0o600))
	c, err = Read(path, Options{})
	require.NoError(t, err)
	assert.Contains(t, c.Warnings()[0], `"bad road", was taken for a header`)
}
