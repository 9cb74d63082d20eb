package main

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"gonum.org/v1/gonum/stat"

	"github.com/regbayes/regbayes/corpus"
	"github.com/regbayes/regbayes/fol"
	"github.com/regbayes/regbayes/internal/table"
	"github.com/regbayes/regbayes/models/lda"
)

// compSeeds names a topic after each comp.* newsgroup, so that evaluation finds the accuracy.
func compSeeds() *fol.Rules {
	var seeds []fol.Seed
	for _, list := range []string{
		"comp.graphics graphics image jpeg gif polygon",
		"comp.os.ms-windows.misc windows dos microsoft ini",
		"comp.sys.ibm.pc.hardware ide controller bios isa motherboard",
		"comp.sys.mac.hardware mac apple quadra centris powerbook",
		"comp.windows.x motif xterm widget xlib server",
	} {
		words := strings.Fields(list)
		for _, word := range words[1:] {
			seeds = append(seeds, fol.Seed{Topic: words[0], Word: word})
		}
	}
	return fol.Seeds(seeds...)
}

func seededTopics(ctx context.Context, s settings) error {
	err := withBench(s, "comp", func(b *bench) error {
		if err := b.seededQuality(ctx); err != nil {
			return err
		}
		fmt.Println("\n| corpus | sweeps | seconds | with the seeds | on two threads | same bytes |")
		fmt.Println("| --- | --- | --- | --- | --- | --- |")
		return errors.Join(b.costs(ctx, 20, 40, 8*s.seeds), b.costs(ctx, 20, 0, 8*s.seeds))
	})
	if err != nil {
		return err
	}
	return withBench(s, "20ng", func(b *bench) error { return b.costs(ctx, 100, 0, s.seeds) })
}

func (b *bench) seededQuality(ctx context.Context) error {
	test, err := b.labelledTest()
	if err != nil {
		return err
	}
	fmt.Println("| priors | seconds | perplexity | NPMI | least share | accuracy (range) |")
	fmt.Println("| --- | --- | --- | --- | --- | --- |")
	for _, cfg := range []lda.Config{{Alpha: benchAlpha, Beta: benchBeta, Threads: 1}, {Threads: 1}} {
		least, accuracies := 1.0, []float64(nil)
		mean, err := b.meanScore(ctx, compSeeds(), cfg, func(m *lda.Model) error {
			for _, r := range m.Rules() {
				least = min(least, r.After)
			}
			e, err := m.Evaluate(ctx, test, lda.Options{})
			if err == nil {
				accuracies = append(accuracies, e.Accuracy)
			}
			return err
		})
		if err != nil {
			return err
		}
		fmt.Printf("| %s | %.3f | %.0f | %.3f | %.4f | %.3f (%.3f to %.3f) |\n", map[bool]string{true: "learned", false: "fixed"}[cfg.Alpha == 0],
			mean.Seconds, mean.Perplexity, mean.NPMI, least, stat.Mean(accuracies, nil), slices.Min(accuracies), slices.Max(accuracies))
	}
	return nil
}

func (b *bench) labelledTest() (*corpus.Corpus, error) {
	texts, err := table.Read(b.file("test.txt.gz"), table.Options{})
	if err != nil {
		return nil, err
	}
	labels, err := table.ReadList(b.file("test.labels"), "")
	if err != nil {
		return nil, err
	}
	return corpus.New(texts.Cells[0], map[string][]string{"label": labels}, tokenized)
}

// costs times a plain fit, a seeded one and a two-thread one in turn, so that the machine's moods
// fall on all alike, and prints the medians.
func (b *bench) costs(ctx context.Context, topics, sweeps, repeats int) error {
	variants := []struct {
		rules   *fol.Rules
		threads int
		seconds []float64
		saved   bytes.Buffer
	}{{threads: 1}, {rules: compSeeds(), threads: 1}, {threads: 2}}
	for repeat := range repeats {
		for i := range variants {
			v := &variants[i]
			cfg := lda.Config{Topics: topics, Sweeps: sweeps, Alpha: benchAlpha, Beta: benchBeta, Threads: v.threads, Seed: uint64(1 + repeat%b.seeds)}
			model, seconds, err := b.fit(ctx, v.rules, cfg)
			if err != nil {
				return err
			}
			v.seconds = append(v.seconds, seconds)
			if err := model.Write(&v.saved); err != nil {
				return err
			}
		}
	}
	median := func(i int) float64 { return slices.Sorted(slices.Values(variants[i].seconds))[repeats/2] }
	fmt.Printf("| %s, K=%d | %s | %.3f | %+.0f%% | %.2f times as fast | %t |\n", b.name, topics,
		map[bool]string{true: "until converged", false: fmt.Sprint(sweeps)}[sweeps == 0],
		median(0), 100*(median(1)/median(0)-1), median(0)/median(2), bytes.Equal(variants[0].saved.Bytes(), variants[2].saved.Bytes()))
	return nil
}
