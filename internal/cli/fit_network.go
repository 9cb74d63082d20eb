package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"

	"github.com/spf13/cobra"

	"github.com/regbayes/regbayes/corpus"
	"github.com/regbayes/regbayes/internal/kernel"
	"github.com/regbayes/regbayes/internal/modelfile"
	"github.com/regbayes/regbayes/internal/report"
	"github.com/regbayes/regbayes/internal/safefile"
	"github.com/regbayes/regbayes/internal/table"
	"github.com/regbayes/regbayes/models/neural"
	"github.com/regbayes/regbayes/page"
)

type fitNetwork struct {
	*app
	inputs
	network
	config         networkConfig
	folder         string
	dev, unlabeled []string
	resume         bool
	device         device
}

func (a *app) fitNetwork(kind network) *fitNetwork {
	f := &fitNetwork{app: a, network: kind}
	f.options.Tagged = kind.kind == neural.Tagger
	return f
}

func (f *fitNetwork) command() *cobra.Command {
	c := &cobra.Command{
		Use:   string(f.kind) + " DATA... -o DIR",
		Short: f.short,
		Long: f.short + ".\n\n" + f.data + `

DIR gets the model, rules.csv and report.html. Each epoch is saved in
DIR.checkpoint, so a fit that is stopped can go on with --resume.`,
		Example: f.example,
		Args: func(c *cobra.Command, args []string) error {
			if f.unlabeled != nil && f.kind == neural.Classifier {
				return nil
			}
			return needs("DATA")(c, args)
		},
		PreRunE: func(*cobra.Command, []string) error {
			if f.folder == "" {
				return errNoFolder
			}
			return nil
		},
		RunE: work(f.run),
	}
	flags := c.Flags()
	flags.SortFlags = false
	flags.StringVarP(&f.folder, "output", "o", "", "the `folder` to write")
	flags.StringArrayVar(&f.dev, "dev", nil, "a labelled `file` that chooses the best epoch (default: a tenth of DATA); may be repeated")
	flags.StringArrayVar(&f.unlabeled, "unlabeled", nil, "a `file` for the rules alone to teach; any labels are ignored; may be repeated")
	flags.StringVar(&f.config.vectors, "vectors", "", "a `file` of word vectors: word2vec's, GloVe's or fastText's .vec")
	flags.IntVar(&f.config.vocabulary, "vocabulary", 0, "words from the top of that file to keep, besides the data's own (default 100,000)")
	f.addFlags(flags, "a rule `file`")
	f.addTextFlags(flags)
	flags.StringSliceVar(&f.config.Classes, "classes", nil, "the `names` of the classes, in order (default: the labels, or those that the rules name)")
	flags.Lookup("classes").Hidden = f.kind == neural.Tagger
	flags.IntVar(&f.config.Epochs, "epochs", 0, "the most passes over the data (default 25 for a classifier, 6 to 40 for a tagger, by the size of DATA)")
	flags.IntVar(&f.config.Patience, "patience", 0, "stop after so many epochs without a better dev score (default 3, more on small data)")
	flags.IntVar(&f.config.Batch, "batch", 0, "examples in a step (default 50 documents or 10 sentences, fewer on small data)")
	flags.IntVar(&f.config.dim, "dim", 0, "the size of a word's vector (default: that of --vectors, or 100)")
	flags.Func("imitation", "the largest `part` of the loss that is the teacher's, from 0 to 1 (default 1 for a classifier, 0.9 for a tagger)", f.setImitation)
	flags.BoolVar(&f.config.Published, "published", false, "train as Hu et al. (2016) did")
	flags.BoolVar(&f.resume, "resume", false, "go on from the last checkpoint")
	f.device.addFlag(flags)
	return c
}

func (f *fitNetwork) setImitation(text string) error {
	pi, ok := table.ParseNumber(text)
	if f.config.Imitation = &pi; !ok || pi < 0 || pi > 1 {
		return errors.New("give a number from 0 to 1")
	}
	return nil
}

func (f *fitNetwork) run(ctx context.Context, data []string) error {
	defer collectEarly()()
	r, inputs := &networkResult{outcome: newOutcome(), Output: f.folder, Kernel: kernel.Path()}, slices.Concat(data, f.dev, f.unlabeled, []string{f.config.vectors})
	saves := checkpointsOf(f.folder)
	if err := cmp.Or(f.checkFolder(f.folder, string(f.kind), inputs...), saves.check(&f.inputs, inputs)); err != nil {
		return err
	}
	rules, err := f.readRules()
	if err != nil {
		return err
	}
	docs, config, err := f.read(data)
	if err != nil {
		return err
	}
	for _, read := range []*corpus.Corpus{docs, config.Unlabeled, config.Dev} {
		if read != nil {
			r.add(nil, read.Warnings())
		}
	}
	r.Seconds.Read = r.lap()

	if err := f.watch(&config.Config, saves, r); err != nil {
		return err
	}
	model, err := f.fit(ctx, docs, rules, config)
	if err != nil {
		return err
	}
	r.describe(model)
	r.Seconds.Compute = r.lap()

	if err := f.write(r, model, saves); err != nil {
		return err
	}
	r.Seconds.Write = r.lap()
	return f.report(r, f.stdout)
}

// read takes the unlabelled files for the training data if there is no DATA.
func (f *fitNetwork) read(data []string) (docs *corpus.Corpus, config networkConfig, err error) {
	switch config, err = f.readConfig(len(data) > 0); {
	case err != nil:
	case len(data) == 0:
		docs, config.Unlabeled = config.Unlabeled.WithoutLabels(), nil
	default:
		docs, err = f.readData(data, corpus.Options{})
	}
	return docs, config, err
}

// readConfig lets unlabelled files lack the columns that the flags name, but for the text's if there is no DATA.
func (f *fitNetwork) readConfig(hasData bool) (config networkConfig, err error) {
	config, err = f.config, f.device.check()
	if config.Seed = f.seed; err == nil && f.dev != nil {
		config.Dev, err = f.readData(f.dev, corpus.Options{})
	}
	if err == nil && f.unlabeled != nil {
		o := f.options
		o.Fitted = corpus.Roles{Text: o.TextColumn, ID: o.IDColumn, Label: o.LabelColumn}
		if o.IDColumn, o.LabelColumn = "", ""; hasData {
			o.TextColumn = ""
		}
		config.Unlabeled, err = corpus.ReadAll(f.unlabeled, o)
	}
	return config, err
}

// watch has the fit save each epoch, and tell how it goes.
func (f *fitNetwork) watch(config *neural.Config, saves checkpoints, r *networkResult) error {
	switch latest := saves.latest(); {
	case f.resume && latest == "":
		r.add(nil, []string{fmt.Sprintf("there is no checkpoint at %s or in %s, so the fit started afresh", saves.beside, f.folder)})
	case f.resume:
		config.Resume = latest
	case latest == saves.beside && !f.quiet: // said now, while there is time to stop
		fmt.Fprintf(f.stderr, "warning: %s holds an unfinished fit, which the first epoch will replace; --resume would go on from it\n", latest)
	}
	clock := epochClock{console: f.console}
	config.Checkpoint, config.Progress = saves.beside, func(p neural.Progress) {
		if p.Ended != nil {
			f.saved.Store(howToResume(saves.beside, p.Epoch))
		} else if p.Epoch > 1 && f.saved.Load() == nil {
			f.saved.Store(howToResume(config.Resume, p.Epoch-1))
		}
		clock.show(p)
	}
	return os.MkdirAll(filepath.Dir(saves.beside), 0o777)
}

func (f *fitNetwork) write(r *networkResult, model *neural.Model, saves checkpoints) error {
	files := []safefile.Entry{
		{Name: modelfile.Name, Fill: model.Write},
		{Name: rulesFile, Fill: func(w io.Writer) error { return report.WriteRules(w, r.Rules) }},
		{Name: reportFile, Fill: layout(func() (*page.Page, error) { return page.Fitted(model) }).fill(r.Warnings)},
	}
	if !model.StoppedEarly() { // more epochs may yet help
		files = append(files, safefile.Entry{Name: checkpointFile, Fill: saves.copyLatest})
	}
	if err := writeFit(f.folder, files); err != nil {
		return err
	}
	f.saved.Store(nil)
	return saves.tidy()
}

type networkResult struct {
	Trained      int            `json:"trained"`  // documents, or a tagger's sentences
	HeldOut      int            `json:"held_out"` // likewise
	Epochs       int            `json:"epochs"`
	BestEpoch    int            `json:"best_epoch"`
	StoppedEarly bool           `json:"stopped_early"`
	History      []neural.Epoch `json:"history"`
	Kernel       string         `json:"kernel"`
	Output       string         `json:"output"`
	scorecard
	outcome

	model *neural.Model
}

func (r *networkResult) describe(m *neural.Model) {
	training := m.Training()
	r.History, r.BestEpoch = m.History()
	r.model, r.Trained, r.HeldOut, r.Epochs, r.StoppedEarly = m, training.Trained, training.HeldOut, len(r.History), m.StoppedEarly()
	r.add(m.Rules(), m.Warnings())
	switch {
	case training.Dev == nil:
	case training.Weak:
		r.measure("agreement", training.Dev.Student.Accuracy)
	default:
		r.scorecard = newScorecard(m, training.Dev, &r.outcome)
	}
}

func (r *networkResult) summarise(w io.Writer) {
	fmt.Fprintln(w, report.Trained(r.model))
	r.printRules(w)
	if agreement, ok := r.Metrics["agreement"]; ok {
		fmt.Fprintf(w, "\nWithout labels there is no accuracy. The network agrees with the rules on %s of the %s held out.\n", percent(agreement), report.Count(r.HeldOut))
	} else if r.HeldOut > 0 {
		fmt.Fprintf(w, "\nOn the %s that chose the epoch:\n", report.Count(r.HeldOut))
		r.printScores(w)
	}
	fmt.Fprintf(w, "\nWrote %s in %.2f s (epoch %d of %d). Open %s to look it over.\n",
		r.Output, r.Seconds.total(), r.BestEpoch, r.Epochs, filepath.Join(r.Output, reportFile))
}
