package check

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/regbayes/regbayes/corpus"
	"github.com/regbayes/regbayes/fol"
	"github.com/regbayes/regbayes/internal/suggest"
	"github.com/regbayes/regbayes/internal/table"
	"github.com/regbayes/regbayes/internal/tagging"
	"github.com/regbayes/regbayes/models/project"
	"github.com/regbayes/regbayes/models/reweight"
	"github.com/regbayes/regbayes/robust/survey"
)

// Paths name the files of a check: rules, seeds or both, and any data.
type Paths struct {
	Rules, Seeds string
	Beliefs      []string
	Scale        survey.Scale // of the beliefs
	Data         []string
}

// Files is [Rules] on files. The formulas decide how the data is read. An error in one file or
// declaration hides none in the others.
func Files(ctx context.Context, paths Paths, cfg Config) (*Report, error) {
	var rules, seeds *fol.Rules
	var ruleErr, seedErr error
	if paths.Rules != "" {
		if rules, ruleErr = fol.ParseEncodedFile(paths.Rules, cfg.Encoding); rules == nil {
			return nil, ruleErr
		}
	}
	if paths.Seeds != "" {
		if seeds, seedErr = fol.ReadSeeds(paths.Seeds, cfg.Encoding); seedErr != nil {
			return nil, inOrder(ruleErr, seedErr) // the rules may need its topics
		}
	}
	rules = fol.Join(rules, seeds)
	if ruleErr == nil { // or a faulty rule's beliefs would seem to be about no rule
		if rules, ruleErr = rules.ReadBeliefs(ctx, paths.Beliefs, survey.Options{Scale: paths.Scale, Encoding: cfg.Encoding}); ruleErr != nil {
			return nil, ruleErr
		}
	}
	var r *Report
	data, err := read(paths.Data, rules.Outline().Unknown, cfg)
	if err == nil {
		r, err = Rules(ctx, rules, data, cfg)
	}
	if _, inRules := errors.AsType[*fol.Error](err); err != nil && !inRules && ctx.Err() == nil {
		_, withoutData := Rules(ctx, rules, Data{}, cfg)
		err = errors.Join(err, withoutData)
	}
	faults := flatten(ruleErr, err)
	if ruleErr != nil {
		faults = slices.DeleteFunc(faults, func(err error) bool { return errors.Is(err, errNoRules) })
	}
	if len(faults) > 0 {
		return nil, inOrder(faults...)
	}
	return r, nil
}

// inOrder joins errors, with the faults of a rule file first and in the order of its lines.
func inOrder(errs ...error) error {
	faults := flatten(errs...)
	slices.SortStableFunc(faults, func(a, b error) int {
		x, placed := errors.AsType[*fol.Error](a)
		y, alsoPlaced := errors.AsType[*fol.Error](b)
		switch {
		case placed && alsoPlaced:
			return cmp.Or(cmp.Compare(x.File, y.File), cmp.Compare(x.Line, y.Line))
		case placed:
			return -1
		case alsoPlaced:
			return 1
		}
		return 0
	})
	return errors.Join(slices.CompactFunc(faults, func(a, b error) bool { return a.Error() == b.Error() })...)
}

func flatten(errs ...error) (flat []error) {
	for _, err := range errs {
		if joined, ok := err.(interface{ Unwrap() []error }); ok {
			flat = append(flat, flatten(joined.Unwrap()...)...)
		} else if err != nil {
			flat = append(flat, err)
		}
	}
	return flat
}

func read(paths []string, unknown fol.Unknown, cfg Config) (Data, error) {
	switch {
	case len(paths) == 0:
		return Data{}, nil
	case unknown == fol.UnknownTopics:
		docs, err := corpus.ReadAll(paths, cfg.Options)
		return Data{Docs: docs}, err
	case unknown == fol.UnknownDraws:
		draws, err := reweight.Read(paths, reweight.ReadOptions{Weights: cfg.Weights, Encoding: cfg.Encoding, Columns: cfg.Columns})
		if err != nil {
			return Data{}, err
		}
		return Data{Draws: &draws.Draws}, nil
	case unknown == fol.UnknownTags && cfg.Sequence == "":
		cfg.Tagged = true
		docs, err := corpus.ReadAll(paths, cfg.Options)
		if err != nil {
			return Data{}, err
		}
		if rows, ok := docs.TokenRows(); ok {
			if tags, ok := docs.TokenColumn(corpus.TagColumn); ok && table.Index(rows.Columns, "label") < 0 {
				if docs.IsCoNLL() && cfg.Scheme == "" && len(cfg.Classes) == 0 {
					tags = asLearned(docs, tags)
				}
				rows.Columns, rows.Cells = append(slices.Clip(rows.Columns), "label"), append(slices.Clip(rows.Cells), tags)
			}
			return Data{Table: &project.Input{Rows: rows}}, nil
		}
	}
	rows, err := readRows(paths, cfg)
	return Data{Table: &project.Input{Rows: rows}}, err
}

// asLearned returns tags as a tagger's rules see them, or as they are if a tagger would refuse them.
func asLearned(docs *corpus.Corpus, tags []string) []string {
	var sentences [][]string
	for start, end := 0, 0; start < len(tags); start = end {
		_, end = docs.Sentence(start)
		sentences = append(sentences, tags[start:end])
	}
	scheme, learned := tagging.Detect(sentences), make([]string, 0, len(tags))
	for _, names := range sentences {
		converted, _, err := scheme.Convert(names, scheme.Training())
		if err != nil {
			return tags
		}
		learned = append(learned, converted...)
	}
	return learned
}

// readRows joins tables that have the first one's columns.
func readRows(paths []string, cfg Config) (corpus.Rows, error) {
	rows := corpus.Rows{Sequence: cfg.Sequence, Document: cfg.Document}
	expect := []string{cmp.Or(cfg.TextColumn, "text"), cmp.Or(cfg.IDColumn, "id"), cmp.Or(cfg.LabelColumn, "label")}
	var tables []*table.Table
	for _, path := range paths {
		t, err := table.Read(path, table.Options{Encoding: cfg.Encoding, Columns: cfg.Columns, Expect: expect, Threads: cfg.Threads})
		if err != nil {
			return rows, err
		}
		if tables = append(tables, t); len(tables) == 1 {
			rows.Len, rows.Columns, rows.Cells = t.Len(), t.Columns, t.Cells
			continue
		}
		for c, name := range rows.Columns {
			cells, ok := t.Column(name)
			if !ok {
				return rows, fmt.Errorf("%s: lacks the column %q of %s, so check it on its own; its columns are %s", t.Path, name, tables[0].Path, suggest.List(t.Columns))
			}
			rows.Cells[c] = slices.Concat(rows.Cells[c], cells)
		}
		rows.Len += t.Len()
	}
	if rows.Len == 0 {
		return rows, fmt.Errorf("%s: there are no rows", table.Name(paths...))
	}
	rows.Place, rows.Numeric = table.Places(tables), table.Numerics(tables)
	return rows, nil
}
