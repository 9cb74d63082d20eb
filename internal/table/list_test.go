package table

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestReadListAsPeopleSaveIt(t *testing.T) {
	path := filepath.Join(t.TempDir(), "words.txt")
	require.NoError(t, os.WriteFile(path, []byte("\ufeff# my words\ngood \r\n\r\n\"ray tracing\"\r\nbad;;\r#tag\n,\n"), 0o600))
	entries, err := ReadList(path, "")
	require.NoError(t, err)
	assert.Equal(t, []string{"good", "ray tracing", "bad", "#tag", ","}, entries)
}
