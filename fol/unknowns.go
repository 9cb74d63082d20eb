package fol

import (
	"cmp"
	"fmt"
	"math"
	"regexp"
	"slices"
	"strings"

	"gonum.org/v1/gonum/floats"

	"github.com/regbayes/regbayes/internal/suggest"
	"github.com/regbayes/regbayes/internal/table"
)

// A Domain says what a model infers, and so what rules may ask of it. Set one of its first four fields.
type Domain struct {
	Topics int         // the outcomes of topic(i)
	Labels []string    // of label(d)
	Tags   []string    // of tag(i)
	Draws  []Parameter // draw.name: one site, whose outcomes are the draws

	// Scheme is how Tags mark spans, for valid_tags(): IOB1, IOB2, BIOES or BILOU. By default the tags
	// decide, and B- and I- alone mean IOB2 unless a type has no B-.
	Scheme string
	// Probabilities holds the model's own beliefs, sites × outcomes, for near(i, j).
	Probabilities []float64

	// Fitted holds the rules that a model was fitted with, when rules are applied to new data. Their
	// names for the topics stand, and other rules cannot move them.
	Fitted *Rules
	// Saved marks rules that were written for other data. One that needs an absent column or predicate
	// is skipped with a warning, unless it is hard, and words that never occur go unremarked.
	Saved bool
}

// A Parameter is one column of posterior draws.
type Parameter struct {
	Name   string
	Values []float64
}

// An inference is what kind of unknown a domain has.
type inference struct {
	atoms []string // the functions that read it
	sort  kind     // of its sites
	usage string
}

func (d Domain) inference() (inference, int) {
	switch {
	case d.Labels != nil:
		return inference{[]string{"label"}, documentSort, "label(d)"}, len(d.Labels)
	case d.Tags != nil:
		return inference{[]string{"tag", "kind", "near"}, tokenSort, "tag(i) or kind(i)"}, len(d.Tags)
	case len(d.Draws) > 0:
		return inference{usage: "draw.NAME"}, len(d.Draws[0].Values)
	}
	return inference{[]string{"topic"}, tokenSort, "topic(i)"}, d.Topics
}

// isAtom reports whether n itself reads an unknown.
func (n *node) isAtom() bool { return n.op == opCall && builtins[n.text].unknown || n.isDraw() }

func (n *node) isDraw() bool {
	return n.op == opColumn && n.args[0].op == opName && n.args[0].text == "draw"
}

func (n *node) isCategory() bool {
	return n.op == opCall && (n.kind() == topicKind || n.kind() == labelKind)
}

// checkAtoms refuses a formula that speaks of what the model does not infer, or of nothing that it does.
func (w *world) checkAtoms(rule Rule, formula *node) {
	formula.walk(func(n *node) bool {
		switch {
		case n.isCall("agrees") || n.isCall("prob"):
			n.at.fail("%s needs a network to run on the span; here rules speak of %s", builtins[n.text].usage, w.usage)
		case n.isDraw() && w.Draws == nil, n.isAtom() && !n.isDraw() && !slices.Contains(w.atoms, n.text):
			n.at.fail("this model does not infer that; its rules speak of %s", w.usage)
		case n.variable != nil && w.docs == nil:
			n.at.fail("draws have no documents or tokens; write the rule without variables, as in draw.tau < 5")
		}
		return true
	})
	if !formula.unknown {
		(&compiler{world: w, direct: true}).number(formula) // a misspelt name is the likelier fault
		rule.at.fail("rule %s says nothing about what the model infers; use %s", rule.Name, w.usage)
	}
}

// outcome compiles an atom as the outcome at its site, or nowhere.
func (c *compiler) outcome(atom *node) placeFunc {
	site := c.place(atom.args[0], c.sort)
	return func(e *env) int {
		if i, ok := slices.BinarySearch(e.sites, int32(site(e))); ok {
			return e.outcomes[i]
		}
		return nowhere
	}
}

// byOutcome compiles a value that depends on an atom's outcome alone.
func (c *compiler) byOutcome(atom *node, values []float64, missing float64) numberFunc {
	c.distinguish(values)
	return cellValue(values, c.outcome(atom), missing)
}

// distinguish records that the formula can tell apart outcomes whose values differ.
func (c *compiler) distinguish(values []float64) {
	type split struct {
		class int
		value float64
	}
	if c.classOf == nil {
		c.classOf = make([]int, len(values))
	}
	classes := map[split]int{}
	for k, value := range values {
		c.classOf[k] = intern(classes, split{c.classOf[k], value})
	}
}

// intern numbers keys in order of first occurrence.
func intern[K comparable](numbers map[K]int, key K) int {
	n, ok := numbers[key]
	if !ok {
		n, numbers[key] = len(numbers), len(numbers)
	}
	return n
}

func (c *compiler) merge() (m Merge) {
	for k, class := range c.classOf {
		if class == len(m.Classes) {
			m.Classes = append(m.Classes, nil)
		}
		m.Classes[class] = append(m.Classes[class], k)
	}
	slices.SortStableFunc(m.Classes, func(a, b []int) int { return len(b) - len(a) })
	return m
}

func unmerged(outcomes int) (m Merge) {
	all := make([]int, outcomes)
	m.Classes = make([][]int, outcomes)
	for k := range all {
		all[k], m.Classes[k] = k, all[k:k+1]
	}
	return m
}

var spanPrefix = regexp.MustCompile(`^[BIESLU]-`)

// names returns what an atom calls each outcome.
func (w *world) names(atom string) []string {
	switch atom {
	case "topic":
		return w.topics.shown
	case "label":
		return w.Labels
	case "tag":
		return w.Tags
	}
	kinds := make([]string, len(w.Tags))
	for k, tag := range w.Tags {
		kinds[k] = spanPrefix.ReplaceAllString(tag, "")
	}
	return kinds
}

// outcomesNamed returns the outcomes that a name, a number or a pattern with * stands for.
func (w *world) outcomesNamed(atom, name string) (outcomes []int, err error) {
	if atom == "topic" {
		return w.topics.lookup(name)
	}
	names, pieces := w.names(atom), strings.Split(strings.ToLower(name), "*")
	for _, same := range []func(string) bool{
		func(other string) bool { return other == name },
		func(other string) bool { return valueKey(other) == valueKey(name) },
		func(other string) bool { return len(pieces) > 1 && fits(strings.ToLower(other), pieces) },
	} {
		for k, other := range names {
			if same(other) {
				outcomes = append(outcomes, k)
			}
		}
		if outcomes != nil {
			return outcomes, nil
		}
	}
	distinct := slices.Compact(slices.Sorted(slices.Values(names)))
	return nil, fmt.Errorf("no %s named %q; %s", atom, name, suggest.Hint(name, atom+"s", distinct))
}

// outcomeAmong compiles "topic(i) in {...}", and its like for labels and tags.
func (c *compiler) outcomeAmong(atom, constants *node) numberFunc {
	truths := make([]float64, c.outcomes)
	for _, m := range constants.members() {
		for _, name := range m.values() {
			outcomes, err := c.outcomesNamed(atom.text, name)
			if err != nil {
				m.at.fail("%v", err)
			}
			for _, k := range outcomes {
				truths[k] = 1
			}
		}
	}
	return c.byOutcome(atom, truths, 0)
}

// outcomeInCell compiles "topic(i) = d.column", where cells name outcomes.
func (c *compiler) outcomeInCell(atom, cell *node) numberFunc {
	column, value := c.valueOf(cell)
	truths := make([][]float64, len(column.distinct))
	for v, keys := range column.keys {
		truths[v] = make([]float64, c.outcomes)
		for _, key := range keys {
			outcomes, err := c.outcomesNamed(atom.text, key)
			if err != nil {
				cell.at.fail("column %q, at %s: %v", column.name, column.place(slices.Index(column.valueOf, int32(v))), err)
			}
			for _, k := range outcomes {
				truths[v][k] = 1
			}
		}
		c.distinguish(truths[v])
	}
	which, outcome := c.input(cell, func(*node) numberFunc { return asNumber(value) }), c.outcome(atom)
	return func(e *env) float64 {
		if v, k := which(e), outcome(e); v >= 0 && k != nowhere {
			return truths[int(v)][k]
		}
		return 0
	}
}

// outcomesEqual compiles "label(d) = label(e)".
func (c *compiler) outcomesEqual(a, b *node) numberFunc {
	numbers := map[string]int{}
	numbered := func(atom *node) numberFunc {
		values := make([]float64, c.outcomes)
		for k, name := range c.names(atom.text) {
			values[k] = float64(intern(numbers, name))
		}
		return c.byOutcome(atom, values, math.NaN())
	}
	left, right := numbered(a), numbered(b)
	return func(e *env) float64 { return truthOf(left(e) == right(e)) }
}

// outcomeNumber compiles a topic as its number, and a label as the number that it spells.
func (c *compiler) outcomeNumber(atom *node) numberFunc {
	numbers := make([]float64, c.outcomes)
	for k, name := range c.names(atom.text) {
		number, ok := table.ParseNumber(name)
		if atom.text == "topic" {
			number = float64(k + 1)
		} else if !ok {
			atom.at.fail("the %s %q is no number; compare with = or in", atom.text, name)
		}
		numbers[k] = number
	}
	return c.byOutcome(atom, numbers, math.NaN())
}

// near compiles 1 − ‖onehot(kind(i)) − the model's belief about kind(j)‖ / √2.
func (c *compiler) near(n *node) numberFunc {
	if c.Probabilities == nil {
		n.at.fail("near needs the model's own probabilities, and there are none here")
	}
	numbers, kindOf := map[string]int{}, make([]float64, c.outcomes)
	for k, name := range c.names("kind") {
		kindOf[k] = float64(intern(numbers, name))
	}
	own := c.byOutcome(n, kindOf, nowhere)
	other := c.input(n.args[1], func(j *node) numberFunc { return asNumber(c.place(j, tokenSort)) })
	distance := make([]float64, len(numbers))
	return func(e *env) float64 {
		kind, token := own(e), other(e)
		if !(kind >= 0 && token >= 0) {
			return 0
		}
		clear(distance)
		for k, p := range c.Probabilities[int(token)*c.outcomes:][:c.outcomes] {
			distance[int(kindOf[k])] += p
		}
		distance[int(kind)]--
		return clampTruth(1 - floats.Norm(distance, 2)/math.Sqrt2)
	}
}

// parameterName spells theta[1,2] as Stan's files do: theta.1.2.
var parameterName = strings.NewReplacer("[", ".", ",", ".", "]", "", " ", "")

// ParameterKey returns one spelling for the names of a parameter, such as theta[1,2] and theta.1.2.
func ParameterKey(name string) string { return parameterName.Replace(name) }

// Parameters returns the indices in [Domain.Draws] of those that the rules use, in order of first use.
func (p *Program) Parameters() []int { return slices.Clip(p.world.parameters) }

func (c *compiler) draw(n *node) numberFunc {
	names := make([]string, len(c.Draws))
	for i, p := range c.Draws {
		names[i] = parameterName.Replace(p.Name)
	}
	i := table.Index(names, parameterName.Replace(n.text))
	if i < 0 {
		for i, p := range c.Draws {
			names[i] = p.Name
		}
		n.at.fail("the draws have no parameter %q; %s", n.text, suggest.Hint(n.text, "parameters", names))
	}
	if !slices.Contains(c.parameters, i) {
		c.parameters = append(c.parameters, i)
	}
	values := c.Draws[i].Values
	return func(e *env) float64 { return values[e.outcomes[0]] }
}

// scheme names the prelude's definition of valid_tags() for the domain.
func (d Domain) scheme() (definition string, ok bool) {
	has := func(prefix string) bool {
		return slices.ContainsFunc(d.Tags, func(tag string) bool { return strings.HasPrefix(tag, prefix) })
	}
	judged := "IOB2"
	switch {
	case has("E-") || has("S-") || has("L-") || has("U-"):
		judged = "BIOES"
	case slices.ContainsFunc(d.Tags, func(tag string) bool { return strings.HasPrefix(tag, "I-") && !slices.Contains(d.Tags, "B"+tag[1:]) }):
		judged = "IOB1"
	}
	definition, ok = map[string]string{"IOB1": "valid_iob1", "IOB2": "valid_iob2", "BIOES": "valid_bioes", "BILOU": "valid_bioes"}[strings.ToUpper(cmp.Or(d.Scheme, judged))]
	return definition, ok && slices.ContainsFunc(d.Tags, spanPrefix.MatchString)
}
