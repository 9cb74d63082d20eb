package main

import (
	"context"
	"errors"
	"fmt"
	"math"
	"path/filepath"
	"slices"
	"strings"

	"gonum.org/v1/gonum/stat"

	"github.com/regbayes/regbayes/corpus"
	"github.com/regbayes/regbayes/fol"
	"github.com/regbayes/regbayes/internal/table"
	"github.com/regbayes/regbayes/models/lda"
	"github.com/regbayes/regbayes/models/slda"
	"github.com/regbayes/regbayes/robust/survey"
)

// The aspects of the bundled rule file, each with its column of ratings. Topics count from 0.
var (
	aspects = []struct {
		column string
		topics []int
	}{{"value", []int{0, 1}}, {"location", []int{2}}, {"service", []int{3, 4, 5}}, {"rooms", []int{6, 7, 8, 9}}}
	positiveTopics = []int{0, 2, 4, 6, 8}
)

// positiveWords is a model-written lexicon, with none of the words that the rules send to the positive topics.
var positiveWords = strings.Fields(`affordable attentive awesome bargain beautifully bright brilliant calm charming cheerful clean comfy
	convenient courteous cozy delicious delight delighted delightful efficient elegant enjoyable exceptional fabulous favorite fun generous
	glad gorgeous gracious happy heaven helpful ideal immaculate impeccable impressed impressive incredible love loved luxurious modern
	outstanding paradise peaceful pleasant pleased pleasure polite professional quiet reasonable recommended relaxing safe spacious
	spectacular spotless stunning stylish superb tasty terrific thank warm welcoming`)

// hotelStudy fits to one half of the reviews, with the study's rules and without, and scores on the other.
func hotelStudy(ctx context.Context, s settings) error {
	reviews, err := halveReviews(filepath.Join(s.data, "data", "hotel", "balanced.csv"))
	rules, rulesErr := fol.ParseFile("examples/hotel/hotel.rules")
	if err := errors.Join(err, rulesErr); err != nil {
		return err
	}
	if rules, err = rules.ReadBeliefs(ctx, []string{"examples/hotel/beliefs.csv"}, survey.Options{}); err != nil {
		return err
	}
	t, statuses := tally{}, map[string][]string{}
	var m *slda.Model
	for seed := range s.seeds {
		cfg := slda.Config{Config: lda.Config{Topics: 15, Seed: uint64(seed + 1), NoBaseline: true}, Column: "rating"}
		for i, rules := range []*fol.Rules{nil, rules} {
			if m, err = slda.Fit(ctx, reviews.train, rules, cfg); err != nil {
				return err
			}
			e, err := m.Evaluate(ctx, reviews.test, lda.Options{})
			if err != nil {
				return err
			}
			t.add([]string{"free", "ruled"}[i], e.R2)
		}
		for _, r := range m.Topics().Rules() {
			t.add(r.Name, r.After)
			statuses[r.Name] = append(statuses[r.Name], fmt.Sprint(r.Status))
		}
		t.addPositiveMass(m.Topics())
		if err := t.addTracking(ctx, m, reviews.test); err != nil {
			return err
		}
	}
	fmt.Printf("R² without rules %v, with them %v\n", t["free"], t["ruled"])
	fmt.Printf("positive words' mass in the positive topics %v, in the others %v\n", t["mass true"], t["mass false"])
	for _, r := range m.Topics().Rules() {
		fmt.Println(r.Name, t[r.Name], statuses[r.Name])
	}
	fmt.Println("\n| topics | value | location | service | rooms |\n| --- | --- | --- | --- | --- |")
	for _, topics := range aspects {
		fmt.Print("| ", topics.column)
		for _, rated := range aspects {
			pair := topics.column + " " + rated.column
			fmt.Printf(" | %.2f, %.2f", t[pair].mean(), t[pair+" partial"].mean())
		}
		fmt.Println(" |")
	}
	return nil
}

func halveReviews(path string) (s split, err error) {
	all, err := corpus.Read(path, corpus.Options{})
	if err != nil {
		return s, err
	}
	part := func(start, end int) (*corpus.Corpus, error) {
		columns := map[string][]string{}
		for _, name := range all.Columns() {
			cells, _ := all.Column(name)
			columns[name] = cells[start:end]
		}
		return corpus.New(columns["text"], columns, corpus.Options{})
	}
	if s.train, err = part(0, all.Len()/2); err == nil {
		s.test, err = part(all.Len()/2, all.Len())
	}
	return s, err
}

func (t tally) addPositiveMass(m *lda.Model) {
	masses := tally{}
	for k := range m.Names() {
		mass := 0.0
		for _, w := range m.TopWords(k, 0) {
			if slices.Contains(positiveWords, w.Word) {
				mass += float64(w.Probability)
			}
		}
		masses.add(fmt.Sprint("mass ", slices.Contains(positiveTopics, k)), mass)
	}
	for name, mass := range masses {
		t.add(name, mass.mean())
	}
}

// addTracking correlates what each aspect's topics contribute with each aspect's rating, outright and
// with the overall rating held fixed.
func (t tally) addTracking(ctx context.Context, m *slda.Model, docs *corpus.Corpus) error {
	p, err := m.Predict(ctx, docs, lda.Options{})
	if err != nil {
		return err
	}
	ratings := func(column string) []float64 {
		cells, _ := docs.Column(column)
		values, _ := table.ParseNumbers(cells)
		return values
	}
	overall := ratings("rating")
	for _, aspect := range aspects {
		contributed := make([]float64, docs.Len())
		for d := range contributed {
			for _, c := range p.Contributions(d) {
				if slices.Contains(aspect.topics, c.Topic) {
					contributed[d] += c.Amount
				}
			}
		}
		for _, rated := range aspects {
			pair, own := aspect.column+" "+rated.column, ratings(rated.column)
			r, a, b := stat.Correlation(contributed, own, nil), stat.Correlation(contributed, overall, nil), stat.Correlation(own, overall, nil)
			t.add(pair, r)
			t.add(pair+" partial", (r-a*b)/math.Sqrt((1-a*a)*(1-b*b)))
		}
	}
	return nil
}
