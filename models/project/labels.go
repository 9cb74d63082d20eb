package project

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/regbayes/regbayes/corpus"
	"github.com/regbayes/regbayes/fol"
	"github.com/regbayes/regbayes/internal/gather"
	"github.com/regbayes/regbayes/internal/suggest"
	"github.com/regbayes/regbayes/internal/table"
)

const unlabelled = -1

// labels returns each row's true class, or nil if no row has one or a label is no class.
func (m *model) labels() ([]int32, error) {
	column := m.docs.Column
	if m.Sequence != "" {
		column = m.docs.TokenColumn
	}
	cells, _ := column("label")
	classOf, err := m.classesOf(cells)
	if err != nil || !slices.ContainsFunc(cells, func(cell string) bool { return classOf[cell] != unlabelled }) {
		return nil, err
	}
	truth := make([]int32, len(cells))
	for row, cell := range cells {
		truth[row] = classOf[cell]
	}
	return truth, nil
}

// classesOf returns the class of each distinct label.
func (m *model) classesOf(labels []string) (map[string]int32, error) {
	classOf := map[string]int32{}
	var strangers []int // the first row of each label that is no class
	for row, label := range labels {
		if _, seen := classOf[label]; seen {
			continue
		}
		k, ok := m.classOf(label)
		if classOf[label], m.named = k, m.named || ok && k == 0; ok {
			continue
		}
		if !m.negation {
			return nil, m.noClass(row, label)
		}
		classOf[label], strangers = 1, append(strangers, row)
	}
	if m.named {
		return classOf, nil
	}
	// Beside p_spam alone, labels that never say "spam" may say whether it is.
	for _, row := range strangers {
		if yes, ok := indicates(labels[row], m.Classes[0]); yes {
			classOf[labels[row]] = 0
		} else if !ok && len(strangers) > 1 {
			return nil, m.noClass(row, labels[row])
		}
	}
	return classOf, nil
}

func (m *model) noClass(row int, label string) error {
	return fmt.Errorf("%s: the label %.60q is not a class; %s", m.place(row), label, suggest.Hint(label, "classes", m.Classes))
}

// classOf reads a label. R writes a missing one as NA, and pandas writes 1 as 1.0 beside missing ones.
func (m *model) classOf(label string) (class int32, ok bool) {
	k := table.Index(m.Classes, label)
	if number, ok := table.ParseNumber(label); k < 0 && ok {
		k = slices.IndexFunc(m.Classes, func(class string) bool {
			other, ok := table.ParseNumber(class)
			return ok && other == number
		})
	}
	if k >= 0 {
		return int32(k), true
	}
	return unlabelled, label == "" || label == "NA" || strings.EqualFold(label, "nan")
}

// answers holds the labels that say whether a row is of a binary model's class.
var answers = map[string]bool{"1": true, "1.0": true, "true": true, "yes": true, "0": false, "0.0": false, "false": false, "no": false}

// indicates reports whether a label such as 1 or False stands for a class, and whether it is of that kind.
func indicates(label, class string) (yes, ok bool) {
	yes, ok = answers[strings.ToLower(label)]
	if own, isAnswer := answers[strings.ToLower(class)]; isAnswer {
		return ok && yes == own, ok
	}
	_, numbered := table.ParseNumber(class) // beside p_2, the label 1 is just another class
	return yes && !numbered, ok
}

// learn fills in the features' learned shares and weights, from the labelled rows alone.
func (m *model) learn(ctx context.Context, rules *fol.Rules, features []fol.Feature, truth []int32, first fol.Rule) (warnings []string, err error) {
	rows := m.labelledRows(truth)
	if len(rows) == 0 {
		unit := "row"
		if m.Sequence != "" {
			unit = "whole sentence"
		}
		return nil, first.Errorf(`rule %s learns from labels, but no %s has any; name their column with --label-column, or put a number in place of "learned"`, first.Name, unit)
	}
	sample, err := m.subset(rows)
	if err != nil {
		return nil, err
	}
	sampleFeatures, _, err := sample.ground(rules)
	if err != nil {
		return nil, err
	}
	learned, warnings, err := sample.table().Learn(ctx, sampleFeatures, gather.At(truth, rows))
	for l, rule := range learned {
		features[l].Rule = rule
	}
	return warnings, err
}

// labelledRows leaves out a sentence that is labelled only in part.
func (m *model) labelledRows(truth []int32) (rows []int) {
	for start := 0; start < len(truth); {
		end := start + 1
		if m.Sequence != "" {
			_, end = m.docs.Sentence(start)
		}
		if !slices.Contains(truth[start:end], unlabelled) {
			for row := start; row < end; row++ {
				rows = append(rows, row)
			}
		}
		start = end
	}
	return rows
}

func (m *model) subset(rows []int) (sample *model, err error) {
	sample = &model{Input: m.Input, Config: m.Config, history: &history{}}
	sample.Len, sample.P, sample.Cells = len(rows), nil, nil
	sample.Place = func(row int) string { return m.place(rows[row]) }
	sample.Numeric = func(column string) []bool {
		if m.Numeric != nil {
			if all := m.Numeric(column); all != nil {
				return gather.At(all, rows)
			}
		}
		return nil
	}
	for _, row := range rows {
		sample.P = append(sample.P, m.row(row)...)
	}
	for _, cells := range m.Cells {
		sample.Cells = append(sample.Cells, gather.At(cells, rows))
	}
	if column := table.Index(m.Rows.Columns, m.Document); m.Document != "" { // a blank may stand for a cell that was left out
		for i, row := range rows {
			first, _ := m.docs.Span(m.docs.DocumentOf(row))
			sample.Cells[column][i] = m.Cells[column][first]
		}
	}
	sample.docs, err = corpus.FromRows(sample.Rows, m.Options)
	return sample, err
}
