package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/regbayes/regbayes/corpus"
	"github.com/regbayes/regbayes/fol"
	"github.com/regbayes/regbayes/internal/kernel"
	"github.com/regbayes/regbayes/internal/modelfile"
	"github.com/regbayes/regbayes/internal/report"
	"github.com/regbayes/regbayes/internal/safefile"
	"github.com/regbayes/regbayes/internal/table"
	"github.com/regbayes/regbayes/models/lda"
)

type fitTopics struct {
	*app
	inputs
	config            lda.Config
	response          response
	alpha, beta       prior
	folder, stopWords string
	topWords          int
}

func (a *app) fitTopicsCommand() *cobra.Command { return (&fitTopics{app: a}).command() }

func (f *fitTopics) command() *cobra.Command {
	c := &cobra.Command{
		Use:   "topics DATA... -o DIR",
		Short: "Fit topics that obey rules",
		Long: `Fit topics that obey rules.

DATA is CSV, TSV, xlsx, JSON Lines, Parquet or text with one document a line,
also as gzip or zstd; a folder of text files; or - for standard input.

DIR gets the model, topics.csv, documents.csv, rules.csv and report.html. With
--response the topics also predict a column, and effects.csv tells how each bears
on it.`,
		Example: `  regbayes fit topics reviews.csv -o model
  regbayes fit topics reviews.csv -k 15 --seeds seeds.csv -o model
  regbayes fit topics reviews.csv -k 15 --response rating -o model
  regbayes fit topics posts/ --language german --stem --rules posts.rules -o model`,
		Args: needs("DATA"),
		RunE: work(f.run),
	}
	flags := c.Flags()
	flags.SortFlags = false
	flags.StringVarP(&f.folder, "output", "o", "", "the `folder` to write")
	flags.IntVarP(&f.config.Topics, "topics", "k", lda.DefaultTopics, "the number of topics")
	flags.StringVar(&f.seeds, "seeds", "", "a table `file` with the columns topic and word")
	f.addFlags(flags, "a rule `file`")
	f.response.addFlags(flags)
	f.addTextFlags(flags)
	flags.StringVar(&f.stopWords, "stopwords", "", "a `file` of more words to leave out, one a line")
	flags.IntVar(&f.config.MinDocs, "min-docs", 0, "leave out words in fewer documents (default 3, less on a tiny corpus)")
	flags.IntVar(&f.config.Sweeps, "sweeps", 0, "passes over the data (default: until converged)")
	flags.Var(&f.alpha, "alpha", "the prior on a document's topics, for each topic")
	flags.Var(&f.beta, "beta", "the prior on a topic's words, for each word")
	flags.IntVar(&f.topWords, "top-words", 20, "words for each topic in topics.csv, or 0 for all")
	flags.BoolVar(&f.config.NoBaseline, "no-baseline", false, "skip the rule-free fit that gives each rule's share before")
	c.PreRunE = func(*cobra.Command, []string) error { return f.checkCall() }
	return c
}

func (f *fitTopics) checkCall() error {
	if f.folder == "" {
		return errNoFolder
	}
	if f.topWords < 0 {
		return fmt.Errorf("--top-words is %d; give a positive number, or 0 for all", f.topWords)
	}
	return f.response.check()
}

func (f *fitTopics) run(ctx context.Context, data []string) error {
	defer collectEarly()()
	if err := f.checkFolder(f.folder, f.response.kind(), append(slices.Clip(data), f.stopWords)...); err != nil {
		return err
	}
	r := &topicsResult{outcome: newOutcome(), Output: f.folder, Kernel: kernel.Path()}
	rules, err := f.readRules()
	if err != nil {
		return err
	}
	config, err := f.readConfig()
	if err != nil {
		return err
	}
	docs, err := f.readData(data, corpus.Options{})
	if err != nil {
		return err
	}
	r.Seconds.Read = r.lap()

	model, err := f.response.fit(ctx, docs, rules, config)
	if err != nil {
		return err
	}
	r.Seconds.Baseline = model.Training().Baseline.Seconds()
	r.Seconds.Compute = r.lap() - r.Seconds.Baseline

	if err := r.describe(model.Model, docs); err != nil {
		return err
	}
	r.effects = model.effects()
	if err := f.write(ctx, r, model, docs, rules); err != nil {
		return err
	}
	r.Seconds.Write = r.lap()
	return f.report(r, f.stdout)
}

func (f *fitTopics) readConfig() (config lda.Config, err error) {
	if k := f.config.Topics; k < 1 || k > lda.MaxTopics {
		return config, fmt.Errorf("-k is %d; ask for 1 to %d topics", k, lda.MaxTopics)
	}
	config = f.config
	config.Alpha, config.Beta, config.Seed = float64(f.alpha), float64(f.beta), f.seed
	config.Progress = func(p lda.Progress) {
		if p.Baseline {
			f.progress("fitting without rules", p.Sweep, p.Sweeps)
		} else {
			f.progress("fitting", p.Sweep, p.Sweeps)
		}
	}
	if f.stopWords != "" {
		config.StopWords, err = table.ReadList(f.stopWords, f.options.Encoding)
	}
	return config, err
}

func (f *fitTopics) write(ctx context.Context, r *topicsResult, model topicModel, docs *corpus.Corpus, rules *fol.Rules) error {
	return model.writeFolder(f.folder, []safefile.Entry{
		{Name: modelfile.Name, Fill: model.Write},
		{Name: rulesFile, Fill: func(w io.Writer) error { return report.WriteRules(w, r.Rules) }},
		{Name: topicsFile, Fill: func(w io.Writer) error { return report.WriteTopics(w, model.Model, f.topWords) }},
		{Name: documentsFile, Fill: func(w io.Writer) error { return model.writeDocuments(ctx, w, docs) }},
		{Name: reportFile, Fill: model.layout(docs, rules).fill(r.Warnings)},
	})
}

type topicsResult struct {
	Documents  int            `json:"documents"`
	Tokens     int            `json:"tokens"`
	Vocabulary int            `json:"vocabulary"`
	Sweeps     int            `json:"sweeps"`
	Alpha      []float64      `json:"alpha"`
	Beta       float64        `json:"beta"`
	Topics     []report.Topic `json:"topics"`
	Kernel     string         `json:"kernel"`
	Output     string         `json:"output"`
	effects
	outcome
}

func (r *topicsResult) describe(model *lda.Model, docs *corpus.Corpus) error {
	const wordsShown = 10
	training := model.Training()
	r.Documents, r.Tokens, r.Vocabulary, r.Sweeps = docs.Len(), training.Tokens, len(model.Vocabulary()), training.Sweeps
	r.Alpha, r.Beta = model.Priors()
	r.Topics = report.Topics(model, wordsShown)
	r.add(model.Rules(), training.Warnings)
	npmi, err := model.Coherence(docs)
	r.measure("npmi", npmi)
	return err
}

func (r *topicsResult) headline() string {
	return fmt.Sprintf("%s from %s (%s of %s)", report.Counted(len(r.Topics), "topic"),
		report.Counted(r.Documents, "document"), report.Counted(r.Tokens, "token"), report.Counted(r.Vocabulary, "word"))
}

func (r *topicsResult) summarise(w io.Writer) {
	fmt.Fprintln(w, r.headline())
	rows := [][]string{{"#", "topic", "size", "top words"}}
	for _, t := range r.Topics {
		words := make([]string, len(t.Words))
		for i, word := range t.Words {
			words[i] = word.Word
		}
		rows = append(rows, []string{fmt.Sprint(t.Number), t.Name, t.Percent(), strings.Join(words, " ")})
	}
	printTable(w, rows)
	r.printEffects(w)
	r.printRules(w)
	fmt.Fprintf(w, "\nWrote %s in %.2f s (%s). Open %s to look it over.\n",
		r.Output, r.Seconds.total(), report.Counted(r.Sweeps, "sweep"), filepath.Join(r.Output, reportFile))
}

// A prior is a flag that holds a positive number, or 0 for "learned".
type prior float64

func (p *prior) Type() string { return "number" }

func (p *prior) String() string {
	if *p == 0 {
		return "learned"
	}
	return fmt.Sprint(float64(*p))
}

func (p *prior) Set(text string) error {
	number, _ := table.ParseNumber(text)
	if *p = prior(number); number <= 0 && text != "learned" {
		return errors.New(`give a number above 0, or "learned"`)
	}
	return nil
}
