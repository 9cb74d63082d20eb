package reweight

import (
	"sort"
	"strconv"
	"strings"

	"github.com/regbayes/regbayes/internal/table"
)

// leadingRows returns how many rows at the top of a CmdStan file are not draws from the posterior.
func leadingRows(t *table.Table) int {
	settings := map[string]string{}
	for _, c := range t.Comments {
		if strings.HasPrefix(c.Text, "Adaptation terminated") {
			return sort.Search(t.Len(), func(row int) bool { return t.Line(row) > c.Line })
		}
		if key, value, ok := strings.Cut(strings.TrimSuffix(c.Text, "(Default)"), "="); ok {
			settings[strings.TrimSpace(key)] = strings.TrimSpace(value)
		}
	}
	if settings["method"] == "variational" {
		return min(1, t.Len()) // the approximation's mean
	}
	// The run did not adapt, or was stopped before it had.
	saved, _ := strconv.ParseBool(settings["save_warmup"])
	warmup, err := strconv.Atoi(settings["num_warmup"])
	if !saved || err != nil || warmup <= 0 || settings["algorithm"] == "fixed_param" {
		return 0
	}
	thin, _ := strconv.Atoi(settings["thin"])
	return min((warmup-1)/max(thin, 1)+1, t.Len())
}
