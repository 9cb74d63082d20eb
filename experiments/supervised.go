package main

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"path/filepath"
	"runtime"
	"runtime/debug"
	"slices"
	"time"

	"gonum.org/v1/gonum/stat"

	"github.com/regbayes/regbayes/corpus"
	"github.com/regbayes/regbayes/internal/table"
	"github.com/regbayes/regbayes/models/lda"
	"github.com/regbayes/regbayes/models/slda"
)

func supervisedTopics(ctx context.Context, s settings) error {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(1))
	for _, part := range []func(context.Context, settings) error{hotelRatings, hotelStudy, classification} {
		if err := part(ctx, s); err != nil {
			return err
		}
		fmt.Println()
	}
	return nil
}

// A series is one measure over the seeds.
type series []float64

func (s series) mean() float64   { return stat.Mean(s, nil) }
func (s series) median() float64 { return slices.Sorted(slices.Values(s))[len(s)/2] }

func (s series) String() string {
	return fmt.Sprintf("%.3f (%.3f to %.3f)", s.mean(), slices.Min(s), slices.Max(s))
}

// A tally holds series by name.
type tally map[string]series

func (t tally) add(name string, value float64) { t[name] = append(t[name], value) }

func timed(work func() error) (seconds float64, err error) {
	debug.FreeOSMemory()
	start := time.Now()
	err = work()
	return time.Since(start).Seconds(), err
}

// A split is documents to fit to, and documents to score on.
type split struct{ train, test *corpus.Corpus }

// try fits a model and an unsupervised one in turn, so that the machine's moods fall on both alike.
func (s split) try(ctx context.Context, cfg slda.Config, seeds int) (tally, error) {
	t := tally{}
	for seed := range seeds {
		cfg.Seed = uint64(seed + 1)
		var m *slda.Model
		seconds, err := timed(func() (err error) { m, err = slda.Fit(ctx, s.train, nil, cfg); return err })
		plain, plainErr := timed(func() error { _, err := lda.Fit(ctx, s.train, nil, cfg.Config); return err })
		if err := errors.Join(err, plainErr); err != nil {
			return nil, err
		}
		e, err := m.Evaluate(ctx, s.test, lda.Options{})
		topics, topicsErr := m.Topics().Evaluate(ctx, s.test, lda.Options{})
		if err := errors.Join(err, topicsErr); err != nil {
			return nil, err
		}
		for name, value := range map[string]float64{
			"r2": e.R2, "mae": e.MAE, "accuracy": e.Accuracy, "f1": e.MacroF1, "npmi": topics.NPMI, "perplexity": topics.Perplexity,
			"seconds": seconds, "cost": seconds / plain, "training": significant(m.Effects()), "held out": significant(e.Effects),
		} {
			t.add(name, value)
		}
	}
	return t, nil
}

// significant returns the share of intervals that leave out 0.
func significant(effects []slda.Effect) (share float64) {
	for _, e := range effects {
		if e.Low > 0 || e.High < 0 {
			share += 1 / float64(len(effects))
		}
	}
	return share
}

func readRatings(s settings, part string, shuffled bool) (*corpus.Corpus, error) {
	stem := filepath.Join(s.data, "bench", "hotel", part)
	texts, err := table.Read(stem+".txt.gz", table.Options{})
	ratings, ratingsErr := table.ReadList(stem+".labels", "")
	if err := errors.Join(err, ratingsErr); err != nil {
		return nil, err
	}
	if shuffled {
		rand.New(rand.NewPCG(1, 1)).Shuffle(len(ratings), func(i, j int) { ratings[i], ratings[j] = ratings[j], ratings[i] })
	}
	return corpus.New(texts.Cells[0], map[string][]string{"rating": ratings}, tokenized)
}

func hotelRatings(ctx context.Context, s settings) error {
	fmt.Println("| supervision | shuffled | R² | MAE | NPMI | perplexity | seconds | times an unsupervised fit | intervals without 0: fitted, held out |")
	fmt.Println("| --- | --- | --- | --- | --- | --- | --- | --- | --- |")
	for _, shuffled := range []bool{false, true} {
		train, err := readRatings(s, "train", shuffled)
		test, testErr := readRatings(s, "test", shuffled)
		if err := errors.Join(err, testErr); err != nil {
			return err
		}
		for _, kind := range []slda.Supervision{slda.Unsupervised, slda.Gaussian, slda.MaxMargin} {
			t, err := split{train, test}.try(ctx, slda.Config{Config: lda.Config{Topics: 15}, Column: "rating", Supervision: kind}, s.seeds)
			if err != nil {
				return err
			}
			fmt.Printf("| %s | %t | %v | %.2f | %.3f | %.0f | %.2f | %.2f | %.2f, %.2f |\n", kind, shuffled, t["r2"], t["mae"].mean(), t["npmi"].mean(),
				t["perplexity"].mean(), t["seconds"].median(), t["cost"].median(), t["training"].mean(), t["held out"].mean())
		}
	}
	return nil
}

func classification(ctx context.Context, s settings) error {
	fmt.Println("| corpus | K | supervision | accuracy | macro-F1 | NPMI | times an unsupervised fit |")
	fmt.Println("| --- | --- | --- | --- | --- | --- | --- |")
	for _, task := range []struct {
		folder, column string
		topics         int
	}{{"con", "party", 20}, {"20newsgroups", "group", 40}} {
		folder := filepath.Join(s.data, "data", task.folder)
		train, err := corpus.Read(filepath.Join(folder, "train.jsonl.gz"), corpus.Options{})
		test, testErr := corpus.Read(filepath.Join(folder, "test.jsonl.gz"), corpus.Options{})
		if err := errors.Join(err, testErr); err != nil {
			return err
		}
		for _, kind := range []slda.Supervision{slda.Unsupervised, slda.MaxMargin} {
			t, err := split{train, test}.try(ctx, slda.Config{Config: lda.Config{Topics: task.topics}, Column: task.column, Supervision: kind}, s.seeds)
			if err != nil {
				return err
			}
			fmt.Printf("| %s | %d | %s | %v | %.3f | %.3f | %.2f |\n", task.folder, task.topics, kind, t["accuracy"], t["f1"].mean(), t["npmi"].mean(), t["cost"].median())
		}
	}
	return nil
}
