// Command experiments reruns the measurements that the docs report.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"maps"
	"os"
	"os/signal"
	"slices"
)

// settings are the flags that every experiment takes.
type settings struct {
	data  string
	seeds int
}

type experiment struct {
	about string
	run   func(context.Context, settings) error
}

var experiments = map[string]experiment{
	"beliefs":    {"raters' beliefs: simulated panels, real crowds, and rated rules in topic models", noisyBeliefs},
	"links":      {"rules that link tokens: how closely they land, and what they cost", linkedTopics},
	"mallet":     {"time to MALLET's held-out perplexity, beside MALLET", versusMallet},
	"seeds":      {"the cost and quality of five seed rules, and the gain from a second thread", seededTopics},
	"supervised": {"topics that predict hotel ratings, parties and newsgroups; the hotel study's rules", supervisedTopics},
}

func main() {
	if len(os.Args) < 2 || experiments[os.Args[1]].run == nil {
		fmt.Println("usage: go run ./experiments NAME --data DIR [--seeds N]")
		for _, name := range slices.Sorted(maps.Keys(experiments)) {
			fmt.Printf("  %-10s %s\n", name, experiments[name].about)
		}
		os.Exit(min(len(os.Args)-1, 1) * 2)
	}
	if err := run(experiments[os.Args[1]], os.Args[2:]); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}

func run(e experiment, args []string) error {
	var s settings
	flags := flag.NewFlagSet("experiments", flag.ExitOnError)
	flags.StringVar(&s.data, "data", "", "the folder of corpora and peers' scripts; see docs/performance.md")
	flags.IntVar(&s.seeds, "seeds", 5, "random seeds to average over")
	if err := flags.Parse(args); err != nil {
		return err
	}
	if s.data == "" || s.seeds < 1 {
		return errors.New("give --data DIR, and at least one seed")
	}
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	defer stop()
	return e.run(ctx, s)
}
