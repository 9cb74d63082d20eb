// Package project applies rules to the probabilities of any classifier or tagger, without training it
// again. It finds the distribution nearest to the model's under which the rules hold, q ∝ p·exp(Σ μ·f).
package project

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/regbayes/regbayes/corpus"
	"github.com/regbayes/regbayes/fol"
	"github.com/regbayes/regbayes/internal/parallel"
	"github.com/regbayes/regbayes/internal/suggest"
	"github.com/regbayes/regbayes/internal/table"
	"github.com/regbayes/regbayes/posterior"
)

// An Input is a model's output, and what rules may know about its rows.
type Input struct {
	Classes []string
	// P holds a number for each row and class, row by row. Rows that sum to 1 only roughly are normalised.
	P []float64
	// Rows holds any other columns; its Len may be left out. With a Sequence the classes are tags.
	corpus.Rows

	// negation marks a last class that stands for every label but the first.
	negation bool
	// sources names each class's column, for messages, if P came from a file.
	sources []string
}

// A Config holds the settings. The zero value works.
type Config struct {
	// Options name the text column, which rules may search, and the label column, which holds the
	// true classes of some or all rows. Both are optional.
	corpus.Options
	// Logits says that P holds logits or log probabilities.
	Logits bool
	// Scheme is IOB1, IOB2, BIOES or BILOU, for valid_tags(). By default it is judged from the tags.
	Scheme string
}

// A Result is the model's output under the rules.
type Result struct {
	Q []float64 // laid out as P is
	// Predicted indexes the classes. It is the likeliest choice for all rows together, so it breaks no
	// hard rule without a share even where each row's own likeliest class would.
	Predicted []int32
	Original  []int32 // each row's likeliest class without the rules
	Rules     []posterior.Account

	KL            float64 // KL(q‖p), in nats
	Gap           float64 // the duality gap, in nats; NaN if the result is approximate
	Before, After Scores  // of Original and Predicted against the labels
	Scheme        string  // as given, or as judged between IOB1 and IOB2
	Warnings      []string

	solution *posterior.Solution
}

// Changed reports whether the rules changed a row's prediction.
func (r *Result) Changed(row int) bool { return r.Predicted[row] != r.Original[row] }

// Because returns the rules that moved a row, strongest first, as indexes into Rules.
func (r *Result) Because(row int) []int32 { return r.solution.Causes(row) }

// Apply projects the input, which it does not modify, onto the rules. If hard rules cannot all hold,
// the error names them and the first row affected.
func Apply(ctx context.Context, in Input, rules *fol.Rules, cfg Config) (*Result, error) {
	return new(history).apply(ctx, in, rules, rules.Outline(), cfg)
}

// A history is what a batch of rows must know of those before it, so that its scores and warnings are of them all.
type history struct {
	series       fol.Series
	unknownLabel error // the first
	named        bool  // some label has named the first class
	unnormalised bool  // some row of logits could not be one of probabilities

	disorder              []string // the first warning of a sentence out of order
	ofLabels, ofLikeliest schemeEvidence
	before, after         tally
}

func (h *history) apply(ctx context.Context, in Input, rules *fol.Rules, outline fol.Outline, cfg Config) (*Result, error) {
	in.Wordless = !outline.Tokens
	m, err := h.newModel(in, outline, cfg)
	if err != nil {
		return nil, err
	}
	r := &Result{Original: m.likeliest(), Warnings: m.warnings}
	truth, unknownLabel := m.labels()
	if h.unknownLabel = cmp.Or(h.unknownLabel, unknownLabel); h.unknownLabel != nil {
		truth, unknownLabel = nil, h.unknownLabel
	}
	m.settleScheme(truth, r.Original)
	features, warnings, err := m.ground(rules)
	if err != nil {
		return nil, err
	}
	if r.Warnings = append(r.Warnings, warnings...); len(features) == 0 {
		r.Warnings = append(r.Warnings, "there are no rules, so the probabilities stay as they were")
	}
	if first := slices.IndexFunc(features, func(f fol.Feature) bool { return posterior.Learns(f.Rule) }); first >= 0 {
		if unknownLabel != nil {
			return nil, unknownLabel
		}
		if warnings, err = m.learn(ctx, rules, features, truth, features[first].Rule); err != nil {
			return nil, err
		}
		r.Warnings = append(r.Warnings, warnings...)
	} else if unknownLabel != nil {
		r.Warnings = append(r.Warnings, unknownLabel.Error()+"; accuracy is not measured")
	}

	s, err := m.table().Apply(ctx, features)
	if err != nil {
		return nil, err
	}
	r.Q, r.Predicted, r.Rules, r.KL, r.Gap, r.solution = s.Q, s.Best, s.Accounts, s.KL, s.Gap, s
	r.Scheme, r.Warnings = m.Scheme, append(r.Warnings, s.Warnings...)
	r.Before, r.After = m.score(&h.before, r.Original, truth), m.score(&h.after, r.Predicted, truth)
	return r, nil
}

// A model is an input that has been checked, with P normalised.
type model struct {
	Input
	Config
	docs     *corpus.Corpus
	warnings []string
	*history
}

func (h *history) newModel(in Input, rules fol.Outline, cfg Config) (*model, error) {
	m := &model{Input: in, Config: cfg, history: h}
	err := m.checkShape()
	if err != nil {
		return nil, err
	}
	if m.docs, err = corpus.FromRows(m.Rows, m.Options); err != nil {
		return nil, err
	}
	if len(rules.Words)+len(rules.Lists) > 0 && m.TextColumn == "" && table.Index(in.Columns, "text") < 0 {
		return nil, fmt.Errorf(`the rules look for words, but no column is named "text"; name the one to search with --text-column; the columns are %s`,
			suggest.List(in.Columns))
	}
	if m.Sequence != "" && h.disorder == nil {
		h.disorder = m.checkOrder()
	}
	m.warnings = slices.Clone(h.disorder)
	return m, m.normalise()
}

// checkOrder warns of a sentence whose rows are not together, as after sorting by another column.
func (m *model) checkOrder() (warnings []string) {
	sentence, _ := m.docs.TokenColumn(m.Sequence)
	document, _ := m.docs.TokenColumn(cmp.Or(m.Document, m.Sequence))
	seen := map[[2]string]bool{}
	for start := 0; start < len(sentence); _, start = m.docs.Sentence(start) {
		first, _ := m.docs.Span(m.docs.DocumentOf(start))
		key := [2]string{document[first], sentence[start]}
		if seen[key] {
			return append(warnings, fmt.Sprintf(
				"%s: sentence %.60q comes again after others, and counts as a new one; keep a sentence's rows together, or pass --document if the numbers start again",
				m.place(start), key[1]))
		}
		seen[key] = true
	}
	return nil
}

func (m *model) row(row int) []float64 { return m.P[row*len(m.Classes):][:len(m.Classes)] }

func (m *model) place(row int) string {
	if m.Sequence != "" {
		return m.docs.TokenPlace(row)
	}
	return m.docs.Place(row)
}

func (m *model) table() posterior.Table {
	return posterior.Table{Outcomes: len(m.Classes), P: m.P, Place: m.place}
}

func (m *model) likeliest() []int32 {
	best := make([]int32, m.Len)
	parallel.For(m.Len, parallel.Light, func(start, end int) {
		for row := start; row < end; row++ {
			best[row] = int32(floats.MaxIdx(m.row(row)))
		}
	})
	return best
}

func (m *model) settleScheme(truth, likeliest []int32) {
	if m.Scheme == "" && m.Sequence != "" {
		m.Scheme = m.judgeScheme(truth, likeliest)
	}
}

func (m *model) domain() fol.Domain {
	domain := fol.Domain{Labels: m.Classes, Probabilities: m.P}
	if m.Sequence != "" {
		domain.Labels, domain.Tags, domain.Scheme = nil, m.Classes, m.Scheme
	}
	return domain
}

func (m *model) ground(rules *fol.Rules) (features []fol.Feature, warnings []string, err error) {
	domain := m.domain()
	domain.Series = &m.series
	program, err := fol.Bind(rules, m.docs, domain)
	if err != nil {
		return nil, nil, err
	}
	features, err = program.Ground(nil)
	return features, program.Warnings(), err
}
