package reweight

import (
	"fmt"
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// read saves the texts as 1.csv, 2.csv and so on, and reads them.
func read(t *testing.T, o ReadOptions, texts ...string) (*Table, error) {
	folder, paths := t.TempDir(), make([]string, len(texts))
	for i, text := range texts {
		paths[i] = filepath.Join(folder, fmt.Sprint(i+1, ".csv"))
		require.NoError(t, os.WriteFile(paths[i], []byte(text), 0o600))
	}
	return Read(paths, o)
}

func TestOnlyPosteriorDrawsAreRead(t *testing.T) {
	for name, text := range map[string]string{
		"no warm-up":     "# save_warmup = 0 (Default)\n# num_warmup = 2\nx,y\n# Adaptation terminated\n# 1, 1, 1\n1.5,0\n2,0\n# \n#  Elapsed",
		"warm-up":        "# save_warmup = true\nx,y\n9,9\n9,9\n# Adaptation terminated\n1.5,0\n2,0\n",
		"no adaptation":  "# num_warmup = 3\n# save_warmup = 1\n# thin = 2\nx,y\n9,9\n9,9\n1.5,0\n2,0\n",
		"fixed_param":    "# num_warmup = 3\n# save_warmup = 1\n# algorithm = fixed_param\nx,y\n1.5,0\n2,0\n",
		"variational":    "# method = variational\nx,y\n# Stepsize adaptation complete.\n9,9\n1.5,0\n2,0\n",
		"a spreadsheet":  "# save_warmup = 1;\r\nx;y\r\n9;9\r\n# Adaptation terminated;\r\n1,5;0\r\n#;\r\n2;0\r\n",
		"number signs":   "#,x\n#1,1.5\n#N/A,2\n",
		"decimal commas": "x;y\n1,5;0,1\n2,0;0,2\n",
	} {
		draws, err := read(t, ReadOptions{}, text)
		require.NoError(t, err, name)
		assert.Equal(t, drawsOf(1.5, 2).Parameters[0], draws.Parameters[0], name)
	}
}

func TestChainsJoinByName(t *testing.T) {
	draws, err := read(t, ReadOptions{Weights: "W"}, "a.1,note,w\n1,hot,3\n", "w,a[1],note\n1,-inf,cold\n2,NA,\n")
	require.NoError(t, err)
	assert.Equal(t, "[{a.1 [1 -Inf NaN]}]", fmt.Sprint(draws.Parameters))
	assert.Equal(t, []float64{3, 1, 2}, draws.Weights)
	assert.Equal(t, Column{Name: "note", Cells: []string{"hot", "cold", ""}}, draws.Columns[1])
	assert.Contains(t, draws.name(2), "2.csv:3")
}

func TestLogWeightsOfR(t *testing.T) {
	draws, err := read(t, ReadOptions{}, "x,.log_weight\n1,-5000\n2,-Inf\n")
	require.NoError(t, err)
	assert.Equal(t, []float64{1, 0}, draws.Weights)
	assert.Len(t, draws.Columns, 1)
}

func TestBadFiles(t *testing.T) {
	for want, texts := range map[string][]string{
		"1.csv: there are no draws":      {"# only\nx,y\n"},
		"1.csv: holds only warm-up":      {"# num_warmup = 9\n# save_warmup = 1\nx,y\n1,2\n"},
		"1.csv: starts with numbers":     {"# x,y\n1.5,2\n3,4\n"},
		`2.csv: has no column "y"`:       {"x,y\n1,2\n", "x,z\n1,2\n"},
		`1.csv: has no column "z"`:       {"x,y\n1,2\n", "x,y,z\n1,2,3\n"},
		`2.csv:3: column "y" holds "2x"`: {"x,y\n1,2\n3,4\n", "#\nx,y\n1,2x\n"},
		"no column holds a parameter":    {"a,b\nx,y\n"},
		"pass --weights weight":          {"x,weight\n1,2\n"},
	} {
		_, err := read(t, ReadOptions{}, texts...)
		assert.ErrorContains(t, err, want)
	}
}
