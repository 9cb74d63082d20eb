package main

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"runtime/debug"
	"time"

	"github.com/regbayes/regbayes/corpus"
	"github.com/regbayes/regbayes/fol"
	"github.com/regbayes/regbayes/internal/report"
	"github.com/regbayes/regbayes/internal/safefile"
	"github.com/regbayes/regbayes/models/lda"
)

// The priors at which every tool is compared.
const benchAlpha, benchBeta = 0.1, 0.01

var tokenized = corpus.Options{Text: corpus.Text{Tokenized: true}}

// A bench is one tokenised corpus, with the scripts that score any tool on it.
type bench struct {
	settings
	name, table string // table is a scratch file
	train       *corpus.Corpus
}

func withBench(s settings, name string, use func(*bench) error) error {
	scratch, err := os.MkdirTemp("", "regbayes-bench")
	if err != nil {
		return err
	}
	defer func() { _ = os.RemoveAll(scratch) }() // a leftover scratch folder spoils no result
	b := &bench{settings: s, name: name, table: filepath.Join(scratch, "topics.csv")}
	if b.train, err = corpus.Read(b.file("train.txt.gz"), tokenized); err != nil {
		return err
	}
	return use(b)
}

func (b *bench) file(name string) string { return filepath.Join(b.data, b.name, name) }

// A score is what the scripts print.
type score struct{ Seconds, Perplexity, NPMI float64 }

func (b *bench) script(ctx context.Context, into *score, name string, args ...string) error {
	command := exec.CommandContext(ctx, "python3", append([]string{filepath.Join(b.data, name)}, args...)...)
	command.Stderr = os.Stderr
	output, err := command.Output()
	if err != nil {
		return fmt.Errorf("%s: %w; it needs python3 with numpy, and mallet, on PATH", name, err)
	}
	return json.Unmarshal(output, into)
}

func (b *bench) scoreTable(ctx context.Context, into *score) error {
	return b.script(ctx, into, "score_topics.py", b.table, b.file("train.txt.gz"), b.file("test.txt.gz"))
}

// fit times one fit, with the collector confined to the fit's own threads and no memory to reuse.
func (b *bench) fit(ctx context.Context, rules *fol.Rules, cfg lda.Config) (*lda.Model, float64, error) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(cfg.Threads))
	debug.FreeOSMemory()
	cfg.NoBaseline = true
	start := time.Now()
	model, err := lda.Fit(ctx, b.train, rules, cfg)
	return model, time.Since(start).Seconds(), err
}

// meanScore fits once for each seed, shows each model to inspect, and averages the scripts' scores.
func (b *bench) meanScore(ctx context.Context, rules *fol.Rules, cfg lda.Config, inspect func(*lda.Model) error) (mean score, err error) {
	for seed := range b.seeds {
		var s score
		var model *lda.Model
		cfg.Seed = uint64(seed + 1)
		if model, s.Seconds, err = b.fit(ctx, rules, cfg); err != nil {
			return mean, err
		}
		if err := safefile.Write(b.table, func(w io.Writer) error { return report.WriteTopics(w, model, 0) }); err != nil {
			return mean, err
		}
		if err := errors.Join(b.scoreTable(ctx, &s), inspect(model)); err != nil {
			return mean, err
		}
		n := float64(b.seeds)
		mean = score{mean.Seconds + s.Seconds/n, mean.Perplexity + s.Perplexity/n, mean.NPMI + s.NPMI/n}
	}
	return mean, nil
}
