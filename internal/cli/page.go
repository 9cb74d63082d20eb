package cli

import (
	"fmt"
	"os"
	"path/filepath"

	"github.com/spf13/pflag"

	"github.com/regbayes/regbayes/internal/report"
	"github.com/regbayes/regbayes/internal/safefile"
)

// A pageFile is where --report puts a page; nowhere, if it is empty.
type pageFile string

func (f *pageFile) addFlag(flags *pflag.FlagSet) {
	flags.StringVar((*string)(f), "report", "", "an HTML `file` to write the summary to")
}

// check makes sure, before any work is done, that the page can be written and harms no other file.
func (f pageFile) check(output string, in *inputs, others ...string) error {
	if f == "" {
		return nil
	}
	if filepath.Clean(string(f)) == filepath.Clean(output) {
		return fmt.Errorf("%s: is named for both the table and the report; choose two files", f)
	}
	return (&destination{path: string(f)}).check(in, others...)
}

func (f pageFile) write(page report.Page) error {
	if f == "" {
		return nil
	}
	if err := os.MkdirAll(filepath.Dir(string(f)), 0o777); err != nil {
		return err
	}
	return safefile.Write(string(f), page.Write)
}
