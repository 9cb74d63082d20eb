package fol

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
	"gonum.org/v1/gonum/floats"

	"github.com/regbayes/regbayes/corpus"
)

func testCorpus(t testing.TB, o corpus.Options) *corpus.Corpus {
	t.Helper()
	docs, err := corpus.New([]string{
		"Ray tracing draws polygons. The JPEG didn't load, but the GIF did.",
		"",
		"Apple sells a Quadra. It is not very fast. Ray",
		"tracing the fast apple",
	}, map[string][]string{
		"group": {"Graphics", "", "mac ", "mac"},
		"stars": {"5", "", "2,5", "1.0"},
		"trust": {"0.25", "", "yes", "0"},
		"tags":  {`["a","b"]`, "", `["b"]`, "[]"},
	}, o)
	require.NoError(t, err)
	return docs
}

func contentOnly(docs *corpus.Corpus) func(int) bool {
	return func(token int) bool { return docs.IsContent(docs.Tokens()[token]) }
}

func ground(rules *Rules, docs *corpus.Corpus, domain Domain) (*Program, []Feature, error) {
	program, err := Bind(rules, docs, domain)
	if err != nil {
		return nil, nil, err
	}
	features, err := program.Ground(nil)
	return program, features, err
}

// run grounds rule text on the test corpus, with three topics.
func run(t testing.TB, text string) (*Program, []Feature, error) {
	t.Helper()
	rules, err := Parse("t.rules", text)
	if err != nil {
		return nil, nil, err
	}
	return ground(rules, testCorpus(t, corpus.Options{}), Domain{Topics: 3})
}

// describe lists groundings as their words, with the truths wherever those change.
func describe(docs *corpus.Corpus, f Feature) string {
	var parts []string
	for i, g := range f.Unary.Sites {
		if i == 0 || g.Table != f.Unary.Sites[i-1].Table {
			truths := slices.Clone(f.Unary.Tables[g.Table])
			floats.AddConst(f.Base/float64(f.Groundings), truths)
			parts = append(parts, fmt.Sprint(truths))
		}
		parts = append(parts, docs.Forms()[docs.Form(int(g.Site))])
	}
	return strings.Join(parts, " ")
}

func writeFile(t testing.TB, folder, name, text string) string {
	t.Helper()
	path := filepath.Join(folder, name)
	require.NoError(t, os.WriteFile(path, []byte(text), 0o600))
	return path
}
