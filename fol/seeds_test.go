package fol

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestSeedsAsPeopleTypeThem(t *testing.T) {
	for text, want := range map[string]string{
		"topic,word,Word 2,notes\na,x,y,why\nb,z,,\n":            "a:x a:y b:z ",
		",topic,word\n0,a,x\n":                                   "a:x ",
		"topic,word\na,x，y|null\n":                               "a:x a:y a:null ",
		"topic,words\na,\"[\"\"x\"\", \"\"y\"\"]\"\na,null\n":    "a:x a:y a:null ",
		"topic,word\ncafé bar,x\ncafe\u0301  bar.,y\nｃafé bar,z": "café bar:x café bar:y café bar:z ",
		"topic,word\ntopic_3,x\nC,y\nC++,z\n":                    "3:x C:y C++:z ",
		"topic,word,\na,x,y\n":                                   "s.csv: column 3 has cells but no header",
		"":                                                       "s.csv: is empty",
	} {
		path := filepath.Join(t.TempDir(), "s.csv")
		require.NoError(t, os.WriteFile(path, []byte(text), 0o600))
		rules, err := ReadSeeds(path, "")
		if err != nil {
			require.ErrorContains(t, err, want)
			continue
		}
		got := ""
		for _, seed := range rules.parts[0].Seeds {
			got += seed.Topic + ":" + seed.Word + " "
		}
		assert.Equal(t, want, got)
	}
}
