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
	effectsFile   = "effects.csv"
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
	for _, file := range filesOfFit(folder) {
		if err := in.protect(file, others...); err != nil {
			return err
		}
	}
	for _, data := range others {
		if inside, err := filepath.Rel(absolute(data), absolute(folder)); data != "" && err == nil && filepath.IsLocal(inside) && isFolder(data) {
			return fmt.Errorf("%s: is inside %s, so the next fit would read it as documents; give -o a folder outside", folder, data)
		}
	}
	return safefile.Probe(folder)
}

func filesOfFit(folder string) (paths []string) {
	for _, name := range []string{modelfile.Name, rulesFile, topicsFile, documentsFile, effectsFile, reportFile} {
		paths = append(paths, filepath.Join(folder, name))
	}
	return paths
}

func absolute(path string) string {
	if full, err := filepath.Abs(path); err == nil {
		return full
	}
	return path
}

func isFolder(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.IsDir()
}
