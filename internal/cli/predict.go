package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"iter"

	"github.com/spf13/cobra"

	"github.com/regbayes/regbayes/corpus"
	"github.com/regbayes/regbayes/internal/modelfile"
	"github.com/regbayes/regbayes/internal/report"
	"github.com/regbayes/regbayes/internal/table"
	"github.com/regbayes/regbayes/models/lda"
	"github.com/regbayes/regbayes/models/neural"
	"github.com/regbayes/regbayes/posterior"
)

// A trial is a saved model with the new data and rules that it is to be run on.
type trial struct {
	model   topicModel
	docs    *corpus.Corpus
	options lda.Options
}

// readTrial reads the arguments DIR DATA...
func (in *inputs) readTrial(args []string) (trial, error) {
	t, err := in.loadTrial(args[0])
	if err == nil {
		t.docs, err = in.readData(args[1:], t.model.ReadOptions())
	}
	return t, err
}

// loadTrial reads all but the data.
func (in *inputs) loadTrial(folder string) (t trial, err error) {
	if t.model, err = loadTopicModel(folder); err == nil {
		t.options.Rules, err = in.readRulesOr(t.model.Source())
	}
	return t, err
}

type predict struct {
	inputs
	destination
	student bool
	device  device
}

func (a *app) predictCommand() *cobra.Command {
	p := &predict{}
	c := &cobra.Command{
		Use:   "predict DIR DATA...",
		Short: "Give new documents' topics, labels or tags",
		Long: `Give new documents' topics, labels or tags. The text is read as the model's
training data was.

Topics give a table of id, the largest topic, and each topic's proportion. With
a response, it has the predicted response in place of the largest topic, and the
topics that contributed most to it.

A classifier gives id, label, and each class's probability.

A tagger gives a CoNLL file back with one more column, or as a table if -o names
one. For raw text it gives a row for each entity: id, text, type, start and end
in characters, and probability. With -o NAME.conll it always writes CoNLL.`,
		Example: `  regbayes predict model new.csv
  regbayes predict model new.csv -o topics.jsonl
  regbayes predict model test.conll --student -o tagged.conll`,
		Args: needs("DIR", "DATA"),
		RunE: work(p.run),
	}
	p.attach(c, a.console)
	p.addFlags(c.Flags(), "a rule `file` to apply to these documents (default: a network's own; none for topics, which have absorbed theirs)")
	c.Flags().BoolVar(&p.student, "student", false, "give a network's own answer, without the rules")
	p.device.addFlag(c.Flags())
	checkTable := c.PreRunE
	c.PreRunE = func(c *cobra.Command, args []string) error {
		switch {
		case p.student && (p.rules != "" || p.beliefs.paths != nil):
			return errors.New("--student applies no rules; leave it out, or --rules and --beliefs")
		case namesCoNLL(p.path) && modelfile.HasKind(args[0], string(neural.Tagger)):
			return nil
		}
		return checkTable(c, args)
	}
	return c
}

func (p *predict) run(ctx context.Context, args []string) (err error) {
	folder, data := args[0], args[1:]
	if err := cmp.Or(p.device.check(), p.check(&p.inputs, append(filesOfFit(folder), data...)...)); err != nil {
		return err
	}
	r := &predictResult{outcome: newOutcome(), Output: p.path}
	if kind, ok := networkIn(folder); ok {
		err = p.runNetwork(ctx, r, kind, folder, data)
	} else {
		err = p.runTopics(ctx, r, folder, data)
	}
	if err != nil {
		return err
	}
	return p.finish(r)
}

func (p *predict) runTopics(ctx context.Context, r *predictResult, folder string, data []string) error {
	t, err := p.loadTrial(folder)
	if err != nil {
		return err
	}
	if p.student {
		return fmt.Errorf("%s: holds topics, and --student is for a classifier or a tagger; leave it out", folder)
	}
	streams := t.options.Rules == nil // rules tie the documents together
	return p.writeTable(ctx, r, reading{data: data, fitted: t.model.ReadOptions(), streams: streams}, func() predictor { return t.model.predictor(t.options) })
}

// A reading says how a model takes its data.
type reading struct {
	data    []string
	fitted  corpus.Options
	streams bool
	columns []string // that its rules read
}

// writeTable works batch by batch if the model streams and the data allows.
func (p *predict) writeTable(ctx context.Context, r *predictResult, in reading, start func() predictor) error {
	options := p.dataOptions(in.fitted)
	whole := func() error {
		return p.writeBatches(ctx, r, start(), func(yield func(*corpus.Corpus, error) bool) { yield(corpus.ReadAll(in.data, options)) })
	}
	if !in.streams {
		return whole()
	}
	return p.orWhole(p.writeBatches(ctx, r, start(), corpus.Batches(in.data, options, in.columns...)), in.data, whole)
}

// A predictor runs a model on one batch of documents after another.
type predictor func(context.Context, *corpus.Corpus) (predicted, error)

// predicted holds a batch's rows, with the rule table and the warnings of all batches so far.
type predicted struct {
	rows     report.Rows
	rules    []posterior.Account
	warnings []string
}

func (p *predict) writeBatches(ctx context.Context, r *predictResult, predict predictor, batches iter.Seq2[*corpus.Corpus, error]) error {
	var last predicted
	documents := 0
	fill := func(t *report.DocumentTable) error {
		for docs, err := range batches {
			if r.Seconds.Read += r.lap(); err != nil {
				return err
			}
			if last, err = predict(ctx, docs); err != nil {
				return err
			}
			r.Seconds.Compute += r.lap()
			if err := t.Add(docs, last.rows); err != nil {
				return err
			}
			documents, r.Seconds.Write = documents+docs.Len(), r.Seconds.Write+r.lap()
		}
		return nil
	}
	if err := p.write(func(w io.Writer, format table.Format) error { return report.WriteDocuments(w, format, fill) }); err != nil {
		return err
	}
	r.Documents, r.Seconds.Write = documents, r.Seconds.Write+r.lap()
	r.add(last.rules, last.warnings)
	return nil
}

type predictResult struct {
	Documents int    `json:"documents"`
	Output    string `json:"output"`
	outcome
}

func (r *predictResult) summarise(w io.Writer) {
	fmt.Fprintf(w, "Predicted %s in %.2f s\n", report.Counted(r.Documents, "document"), r.Seconds.total())
	r.printRules(w)
}
