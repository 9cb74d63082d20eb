package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/regbayes/regbayes/fol"
	"github.com/regbayes/regbayes/internal/report"
	"github.com/regbayes/regbayes/internal/table"
	"github.com/regbayes/regbayes/models/project"
	"github.com/regbayes/regbayes/page"
)

type projection struct {
	inputs
	destination
	page               pageFile
	config             project.Config
	classes            []string
	sequence, document string
}

func (a *app) projectCommand() *cobra.Command {
	p := &projection{}
	c := &cobra.Command{
		Use:   "project TABLE --rules FILE",
		Short: "Apply rules to any classifier's or tagger's probabilities",
		Long: `Apply rules to any classifier's or tagger's probabilities. TABLE has a column
p_CLASS for each class, and any others. The output has new probabilities, and
the columns predicted, changed and because. Rules look like this:

  rule minors:  forall d: d.age < 18 -> label(d) != "approve"   hard
  rule base:    forall d: label(d) = "spam"   share 0.05..0.10
  rule scheme:  valid_tags()                  # with --sequence`,
		Example: `  regbayes example project demo
  regbayes project scores.csv --rules policy.rules -o decided.csv
  regbayes project tags.csv --sequence sentence --rules ner.rules -o valid.csv`,
		Args: cobra.MatchAll(needs("TABLE"), cobra.MaximumNArgs(1), p.checkFlags),
		RunE: work(func(ctx context.Context, args []string) error { return p.run(ctx, args[0]) }),
	}
	p.attach(c, a.console)
	flags := c.Flags()
	p.addFlags(flags, "the rule `file`")
	p.page.addFlag(flags)
	flags.StringSliceVar(&p.classes, "classes", nil, "the classes' `names`, with a column CLASS or p_CLASS each (default every p_CLASS)")
	flags.BoolVar(&p.config.Logits, "logits", false, "the columns hold logits or log probabilities")
	flags.StringVar(&p.sequence, "sequence", "", "consecutive rows that share this `column` are a sentence's tokens, and the classes are tags")
	flags.StringVar(&p.document, "document", "", "the `column` that groups sentences (default each on its own)")
	flags.StringVar(&p.config.Scheme, "scheme", "", "the tagging `scheme`: IOB1, IOB2, BIOES or BILOU (default judged from the tags)")
	return c
}

func (p *projection) checkFlags(*cobra.Command, []string) error {
	p.config.Scheme = strings.ToUpper(p.config.Scheme)
	switch {
	case p.rules == "":
		return errors.New("--rules is missing: name the file of rules to apply")
	case p.sequence == "" && (p.document != "" || p.config.Scheme != ""):
		return errors.New("--document and --scheme are for tokens, so they need --sequence")
	case !slices.Contains([]string{"", "IOB1", "IOB2", "BIOES", "BILOU"}, p.config.Scheme):
		return fmt.Errorf("--scheme is %q; choose IOB1, IOB2, BIOES or BILOU", p.config.Scheme)
	}
	return nil
}

func (p *projection) run(ctx context.Context, path string) error {
	if err := cmp.Or(p.check(&p.inputs, path), p.page.check(p.path, &p.inputs, path)); err != nil {
		return err
	}
	out := &projectResult{outcome: newOutcome(), Output: p.path}
	rules, err := p.readRules()
	if err != nil {
		return err
	}
	p.config.Options = p.options
	whole := func() error { return p.runWhole(ctx, path, rules, out) }
	if p.page != "" || !rules.RowByRow() {
		err = whole()
	} else {
		err = p.orWhole(p.stream(ctx, path, rules, out), []string{path}, whole)
	}
	if err != nil {
		return err
	}
	return p.finish(out)
}

func (p *projection) stream(ctx context.Context, path string, rules *fol.Rules, out *projectResult) error {
	var s *project.Summary
	out.Seconds.Read = out.lap()
	if err := p.write(func(w io.Writer, _ table.Format) (err error) {
		from := project.Source{Path: path, Classes: p.classes, Sequence: p.sequence, Document: p.document}
		s, err = project.Stream(ctx, w, cmp.Or(p.path, ".csv"), from, rules, p.config)
		return err
	}); err != nil {
		return err
	}
	out.record(s)
	// The steps overlap, so reading gets the time that the others leave.
	rest := out.lap() - s.Writing.Seconds()
	out.Seconds.Write, out.Seconds.Compute = s.Writing.Seconds(), min(s.Computing.Seconds(), rest)
	out.Seconds.Read += rest - out.Seconds.Compute
	return nil
}

func (p *projection) runWhole(ctx context.Context, path string, rules *fol.Rules, out *projectResult) error {
	file, err := project.Read(path, p.classes, p.config)
	if err != nil {
		return err
	}
	file.Sequence, file.Document, out.Seconds.Read = p.sequence, p.document, out.Seconds.Read+out.lap()

	result, err := project.Apply(ctx, file.Input, rules, p.config)
	if err != nil {
		return err
	}
	out.record(file.Summarise(result))
	out.Seconds.Compute = out.lap()

	if err := p.write(func(w io.Writer, _ table.Format) error { return file.Write(w, cmp.Or(p.path, ".csv"), result) }); err != nil {
		return err
	}
	lay := func() (*page.Page, error) { return page.Projection(file.Input, rules, p.config, result) }
	if err := p.page.write(lay, out.Warnings); err != nil {
		return err
	}
	out.Seconds.Write = out.lap()
	return nil
}

type projectResult struct {
	Rows    int      `json:"rows"`
	Changed int      `json:"changed"`
	Classes []string `json:"classes"`
	Scheme  string   `json:"scheme,omitempty"`
	Output  string   `json:"output"`
	outcome
}

func (r *projectResult) record(result *project.Summary) {
	r.Rows, r.Changed, r.Classes, r.Scheme = result.Rows, result.Changed, result.Classes, result.Scheme
	r.add(result.Rules, result.Warnings)
	r.measure("kl", result.KL)
	r.measure("gap", result.Gap)
	r.measure("accuracy_before", result.Before.Accuracy)
	r.measure("accuracy", result.After.Accuracy)
	r.measure("f1_before", result.Before.F1)
	r.measure("f1", result.After.F1)
}

func (r *projectResult) summarise(w io.Writer) {
	fmt.Fprintf(w, "%s in %.2f s\n", r.headline(), r.Seconds.total())
	r.printRules(w)
	printTable(w, r.measures())
}

func (r *projectResult) headline() string {
	return fmt.Sprintf("Projected %s and changed %s", report.Counted(r.Rows, "row"), report.Counted(r.Changed, "prediction"))
}

func (r *projectResult) measures() (rows [][]string) {
	if r.Scheme != "" {
		rows = append(rows, []string{"scheme", r.Scheme})
	}
	for _, metric := range []struct{ key, name string }{{"accuracy", "accuracy"}, {"f1", "span F1"}} {
		if after, ok := r.Metrics[metric.key]; ok {
			rows = append(rows, []string{metric.name, fmt.Sprintf("%.2f%% before, %.2f%% after", 100*r.Metrics[metric.key+"_before"], 100*after)})
		}
	}
	return append(rows, []string{"KL from the model", fmt.Sprintf("%.3f nats", r.Metrics["kl"])})
}
