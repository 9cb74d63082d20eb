package cli

import (
	"github.com/spf13/pflag"

	"github.com/regbayes/regbayes/internal/table"
	"github.com/regbayes/regbayes/robust/survey"
)

// beliefs are the flags that say what raters think of the rules.
type beliefs struct {
	paths []string
	scale survey.Scale
}

func (b *beliefs) addFlags(flags *pflag.FlagSet) {
	flags.StringArrayVar(&b.paths, "beliefs", nil, "a table `file` of raters' beliefs in the rules, or a folder of them; may be repeated")
	addScaleFlag(flags, &b.scale)
}

func addScaleFlag(flags *pflag.FlagSet, scale *survey.Scale) {
	flags.TextVar(scale, "scale", survey.Scale{}, "the `range` of the beliefs, from never to always, as in 1..5")
}

func (b *beliefs) files() []string {
	files, _ := table.Files(b.paths) // reading them reports a folder that cannot be read
	return files
}
