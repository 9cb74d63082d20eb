package speed

import (
	"context"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"sort"
	"strconv"
	"strings"

	"github.com/regbayes/regbayes/experiments/lab"
	"github.com/regbayes/regbayes/internal/safefile"
	"github.com/regbayes/regbayes/models/lda"
	"github.com/regbayes/regbayes/posterior"
)

// Scale fits planted topics under twenty rules, once at each size, and runs the other commands on the same text. The files stay in the cache folder.
func Scale(ctx context.Context, l *lab.Lab) error {
	const recovered = 0.45 // a topic that is merged with another lies at 0.5 or more
	p, folder := newPlanting(lab.Pick(l, 100, 20), lab.Pick(l, 100_000, 3000)), filepath.Join(l.Cache, "scale")
	program, err := buildProgram(ctx, l)
	if err != nil {
		return err
	}
	if err := os.MkdirAll(folder, 0o755); err != nil {
		return err
	}
	if err := safefile.Write(filepath.Join(folder, "planted.rules"), literal(p.rules())); err != nil {
		return err
	}
	t := l.Table("`fit topics` with default settings, on all cores.", "million tokens", "seconds", "CPU seconds", "peak MB",
		"rules met", "worst miss", "must-links over all pairs", "topics recovered", "median distance")
	var others [][]any
	for _, docs := range lab.Pick(l, []int{10_000, 100_000, 1_000_000}, []int{100}) {
		text, millions := fmt.Sprintf("planted-%d.txt", docs), float64(docs*plantedLength)/1e6
		if _, missing := os.Stat(filepath.Join(folder, text)); missing != nil {
			if err := safefile.Write(filepath.Join(folder, text), func(w io.Writer) error { return p.write(w, docs, 1) }); err != nil {
				return err
			}
		}
		r, err := timeCommand(ctx, program, folder, fmt.Sprintf("fit topics %s -k %d --rules planted.rules -o model", text, p.topics))
		if err != nil {
			return err
		}
		m, err := lda.Load(filepath.Join(folder, "model"))
		if err != nil {
			return err
		}
		met, miss := 0, 0.0
		for _, rule := range m.Rules() {
			if rule.Status == posterior.Limited {
				miss = max(miss, rule.Low-rule.After, rule.After-rule.High)
			} else {
				met++
			}
		}
		topics := p.read(m)
		distances := p.distances(topics)
		t.Row(millions, lab.Number(r.wall, 1), lab.Number(r.cpu, 1), lab.Number(r.peak, 0), met, fmt.Sprintf("%.2g", miss),
			fmt.Sprintf("%.3f", mustLinks(topics, m.Sizes())), sort.SearchFloat64s(distances, recovered), lab.Number(distances[p.topics/2], 3))

		for _, command := range []string{"predict model %s -o out.csv", "evaluate model %s", "check planted.rules %s -k " + strconv.Itoa(p.topics)} {
			r, err := timeCommand(ctx, program, folder, fmt.Sprintf(command, text))
			if err != nil {
				return err
			}
			others = append(others, []any{strings.Fields(command)[0], millions, lab.Number(r.wall, 1), lab.Number(r.cpu, 1), lab.Number(r.peak, 0)})
		}
	}
	t = l.Table("The other commands, with that model and those rules.", "command", "million tokens", "seconds", "CPU seconds", "peak MB")
	for _, row := range others {
		t.Row(row...)
	}
	return nil
}
