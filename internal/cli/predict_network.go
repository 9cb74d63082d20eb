package cli

import (
	"context"
	"slices"

	"github.com/regbayes/regbayes/corpus"
	"github.com/regbayes/regbayes/internal/report"
	"github.com/regbayes/regbayes/internal/table"
	"github.com/regbayes/regbayes/models/neural"
)

func (p *predict) runNetwork(ctx context.Context, r *predictResult, kind network, folder string, data []string) error {
	model, options, err := p.loadNetwork(kind, folder)
	if err != nil {
		return err
	}
	options.Student = p.student
	columns, streams := model.Streams(options)
	return p.writeTable(ctx, r, reading{data, model.Options(), streams, columns}, func() predictor {
		options.Series = &neural.Series{}
		return func(ctx context.Context, docs *corpus.Corpus) (predicted, error) {
			answers, err := model.Predict(ctx, docs, options)
			if err != nil {
				return predicted{}, err
			}
			return predicted{p.rowsOf(answers, model.Kind(), docs), answers.Rules, slices.Concat(docs.Warnings(), answers.Warnings)}, nil
		}
	})
}

func (p *predict) rowsOf(answers *neural.Prediction, kind neural.Kind, docs *corpus.Corpus) report.Rows {
	switch _, tokens := docs.TokenRows(); {
	case kind == neural.Classifier:
		return report.Labels(answers)
	case namesCoNLL(p.path) || p.path == "" && docs.IsCoNLL():
		return report.CoNLL(answers, docs)
	case tokens:
		return report.Tokens(answers, docs)
	}
	return report.Entities(answers)
}

// namesCoNLL reports whether an output's name promises no other format. CoNLL files go by any name.
func namesCoNLL(path string) bool {
	return path != "" && !table.IsTable(path) && table.Unpacked(path) == path
}
