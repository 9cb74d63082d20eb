package cli

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/regbayes/regbayes/internal/modelfile"
	"github.com/regbayes/regbayes/internal/safefile"
)

// The files of a fit, besides the model.
const (
	rulesFile     = "rules.csv"
	topicsFile    = "topics.csv"
	documentsFile = "documents.csv"
	reportFile    = "report.html"
)

// checkFolder makes sure, before any work is done, that a fit may write to a folder: one that is
// new, empty, or an earlier fit's.
func (in *inputs) checkFolder(folder string, others ...string) error {
	entries, _ := os.ReadDir(folder) // Probe reports a folder that cannot be used
	visible := slices.ContainsFunc(entries, func(e os.DirEntry) bool { return !strings.HasPrefix(e.Name(), ".") })
	if visible && !modelfile.IsModel(filepath.Join(folder, modelfile.Name)) {
		return fmt.Errorf("%s: holds files that regbayes fit did not write; give -o a new or empty folder", folder)
	}
	for _, name := range []string{modelfile.Name, rulesFile, topicsFile, documentsFile, reportFile} {
		if err := in.protect(filepath.Join(folder, name), others...); err != nil {
			return err
		}
	}
	return safefile.Probe(folder)
}
