package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"github.com/regbayes/regbayes/corpus"
	"github.com/regbayes/regbayes/fol"
	"github.com/regbayes/regbayes/internal/panel"
	"github.com/regbayes/regbayes/internal/table"
	"github.com/regbayes/regbayes/models/lda"
	"github.com/regbayes/regbayes/robust"
)

func noisyBeliefs(ctx context.Context, s settings) error {
	return errors.Join(simulatedPanels(ctx, s), largePanel(ctx), realCrowds(ctx, s), ratedTopicRules(ctx, s))
}

func simulatedPanels(ctx context.Context, s settings) error {
	var right, rightClosed []float64
	ranked := 0
	for seed := range 40 * s.seeds {
		p := panel.Simulate(rand.New(rand.NewPCG(uint64(seed), 0)), 40, 20, 5, 20)
		j, err := robust.Judge(ctx, p.Answers, robust.Config{})
		if err != nil {
			return err
		}
		closed, beliefs := slices.Clone(j.Rules), byRule(p.Answers)
		for l, v := range closed {
			if closed[l], err = robust.ClosedForm(v.Rule, beliefs[v.Rule], robust.Config{}); err != nil {
				return err
			}
		}
		right, rightClosed = append(right, p.RightDecisions(j.Rules)), append(rightClosed, p.RightDecisions(closed))
		if p.RanksCarelessLowest(j.Raters) {
			ranked++
		}
	}
	fmt.Printf("%d panels: right decisions %.3f (worst %.3f, %d under 0.95), closed form %.3f; the careless rank lowest in %d\n",
		len(right), stat.Mean(right, nil), slices.Min(right), floats.Count(func(x float64) bool { return x < 0.95 }, right), stat.Mean(rightClosed, nil), ranked)
	return nil
}

func byRule(answers []robust.Answer) map[string][]float64 {
	beliefs := map[string][]float64{}
	for _, a := range answers {
		beliefs[a.Rule] = append(beliefs[a.Rule], a.Belief)
	}
	return beliefs
}

func largePanel(ctx context.Context) error {
	p := panel.Simulate(rand.New(rand.NewPCG(1, 0)), 10_000, 100, 25, 10)
	start := time.Now()
	j, err := robust.Judge(ctx, p.Answers, robust.Config{Threads: 1})
	if err == nil {
		fmt.Printf("10,000 rules, 100 raters, 10 answers each: %.2f s on one thread, right decisions %.3f\n", time.Since(start).Seconds(), p.RightDecisions(j.Rules))
	}
	return err
}

func realCrowds(ctx context.Context, s settings) error {
	fmt.Println("\n| task | trusted | RMSE: mean | consensus | correlation: mean | consensus |")
	fmt.Println("| --- | --- | --- | --- | --- | --- |")
	for task := range strings.FieldsSeq("anger disgust fear joy sadness surprise valence") {
		answers, golds, err := readCrowd(s, task)
		if err != nil {
			return err
		}
		j, err := robust.Judge(ctx, answers, robust.Config{})
		if err != nil {
			return err
		}
		var gold, mean, consensus []float64
		trusted, beliefs := 0, byRule(answers)
		for _, v := range j.Rules {
			gold, mean, consensus = append(gold, golds[v.Rule]), append(mean, stat.Mean(beliefs[v.Rule], nil)), append(consensus, v.Consensus)
			if v.Trusted() {
				trusted++
			}
		}
		rmse := func(x []float64) float64 { return floats.Distance(x, gold, 2) / math.Sqrt(float64(len(gold))) }
		fmt.Printf("| %s | %d of %d | %.3f | %.3f | %.3f | %.3f |\n", task, trusted, len(gold),
			rmse(mean), rmse(consensus), stat.Correlation(mean, gold, nil), stat.Correlation(consensus, gold, nil))
	}
	return nil
}

// readCrowd takes each item for a rule, and rescales its responses and its gold to 0..1.
func readCrowd(s settings, task string) (answers []robust.Answer, gold map[string]float64, err error) {
	t, err := table.Read(filepath.Join(s.data, "crowd", task+".tsv"), table.Options{})
	if err != nil {
		return nil, nil, err
	}
	if !slices.Equal(t.Columns, []string{"item", "rater", "response", "gold"}) {
		return nil, nil, fmt.Errorf("%s: the columns must be item, rater, response and gold", t.Path)
	}
	low := map[string]float64{"valence": -100}[task]
	responses, _ := table.ParseNumbers(t.Cells[2]) // Judge refuses a NaN
	golds, _ := table.ParseNumbers(t.Cells[3])
	gold = map[string]float64{}
	for row, item := range t.Cells[0] {
		answers = append(answers, robust.Answer{Rule: item, Rater: t.Cells[1][row], Belief: (responses[row] - low) / (100 - low)})
		gold[item] = (golds[row] - low) / (100 - low)
	}
	return answers, gold, nil
}

// ratedTopicRules gives two of Mei's rules the beliefs that they published.
func ratedTopicRules(ctx context.Context, s settings) error {
	fmt.Println("\n| corpus | fit | low | before | after | perplexity | status |")
	fmt.Println("| --- | --- | --- | --- | --- | --- | --- |")
	for _, study := range []ratedStudy{
		{"comp", "20newsgroups", "comp.", 20, `seed(1, {"problem", "windows", "window", "available", "files", "mac", "apple", "system", "im"})`},
		{"hdg", "pubmed", "", 50, `cannot_link({"human"}, {"gene"})`},
	} {
		if err := study.run(ctx, s); err != nil {
			return err
		}
	}
	return nil
}

type ratedStudy struct {
	rule, folder, groups string // groups is a prefix of the newsgroups to keep
	topics               int
	formula              string
}

func (r ratedStudy) run(ctx context.Context, s settings) error {
	train, err := r.read(s, "train")
	if err != nil {
		return err
	}
	test, err := r.read(s, "test")
	if err != nil {
		return err
	}
	answers := panel.Published(r.rule)
	j, err := robust.Judge(ctx, answers, robust.Config{})
	if err != nil {
		return err
	}
	declaration := "rule " + r.rule + ": " + r.formula
	forced, err := fol.Parse(r.rule, declaration)
	if err != nil {
		return err
	}
	atMean, err := fol.Parse(r.rule, fmt.Sprint(declaration, " share ", stat.Mean(byRule(answers)[r.rule], nil)))
	if err != nil {
		return err
	}
	for i, rules := range []*fol.Rules{nil, forced, atMean, forced.WithBeliefs(j.Rules)} {
		var before, after, perplexity []float64
		low := "-"
		var statuses []string
		for seed := range s.seeds {
			model, err := lda.Fit(ctx, train, rules, lda.Config{Topics: r.topics, Seed: uint64(seed + 1)})
			if err != nil {
				return err
			}
			e, err := model.Evaluate(ctx, test, lda.Options{})
			if err != nil {
				return err
			}
			perplexity = append(perplexity, e.Perplexity)
			for _, a := range model.Rules() {
				before, after, low, statuses = append(before, a.Before), append(after, a.After), fmt.Sprintf("%.3f", a.Low), append(statuses, string(a.Status))
			}
		}
		fmt.Printf("| %s | %s | %s | %s | %s | %s | %s |\n", r.folder, []string{"no rule", "forced to 1", "forced to the mean belief", "with beliefs"}[i],
			strings.ReplaceAll(low, "NaN", "-"), spread(before, 3), spread(after, 3), spread(perplexity, 0), cmp.Or(strings.Join(slices.Compact(slices.Sorted(slices.Values(statuses))), ", "), "-"))
	}
	return nil
}

func spread(x []float64, digits int) string {
	if len(x) == 0 {
		return "-"
	}
	return fmt.Sprintf("%.*f (%.*f to %.*f)", digits, stat.Mean(x, nil), digits, slices.Min(x), digits, slices.Max(x))
}

func (r ratedStudy) read(s settings, split string) (*corpus.Corpus, error) {
	t, err := table.Read(filepath.Join(s.data, r.folder, split+".jsonl.gz"), table.Options{})
	if err != nil {
		return nil, err
	}
	texts, err := t.Require("text")
	if err != nil {
		return nil, err
	}
	groups, grouped := t.Column("group")
	if !grouped {
		groups = make([]string, len(texts))
	}
	var kept, keptGroups []string
	for d, text := range texts {
		if strings.HasPrefix(groups[d], r.groups) {
			kept, keptGroups = append(kept, text), append(keptGroups, groups[d])
		}
	}
	return corpus.New(kept, map[string][]string{"group": keptGroups}, corpus.Options{})
}
