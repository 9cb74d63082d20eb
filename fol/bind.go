package fol

import (
	"errors"
	"slices"

	"github.com/regbayes/regbayes/corpus"
)

// A Domain says what a model infers, and so what rules may ask of it.
type Domain struct {
	Topics int // the outcomes of topic(i)
	// Fitted holds the rules that a model was fitted with, when rules are applied to new data. Their
	// names for the topics stand, and other rules cannot move them.
	Fitted *Rules
	// Saved marks rules that were written for other data. One that needs an absent column is skipped
	// with a warning, unless it is hard, and words that never occur go unremarked.
	Saved bool
}

// A Program is a set of rules checked against a corpus and ready to ground. It is not safe for
// concurrent use.
type Program struct {
	world     *world
	rules     []*unaryRule
	variables int
}

// Bind expands the rules' definitions and checks every name, column and topic. The error joins one
// [*Error] for each faulty declaration.
func Bind(rules *Rules, docs *corpus.Corpus, domain Domain) (*Program, error) {
	var faults faults
	x := newExpander()
	declared := rules.declarations(x, &faults)
	topics := &topicNames{count: domain.Topics, sets: map[string][]int{}}
	if domain.Fitted != nil {
		fitted := newExpander()
		topics.declareAll(domain.Fitted.declarations(fitted, &faults).topics, fitted, &faults)
		topics.fitted = true
	}
	topics.declareAll(declared.topics, x, &faults)
	if faults != nil {
		return nil, errors.Join(faults...)
	}
	p := &Program{world: newWorld(docs, topics)}
	p.world.foreign = domain.Saved
	named := map[string]bool{}
	for _, s := range declared.rules {
		faults.attempt(func() {
			if named[s.Name] {
				s.at.fail("there is already a rule named %q; rename one", s.Name)
			}
			named[s.Name] = true
			formula := x.formula(s.formula)
			if column := p.world.absentColumn(formula); column != nil && domain.Saved && s.Weight.Kind != Hard {
				p.world.warn(s.at, "rule %s is skipped: this data has no column %q", s.Name, column.text)
				return
			}
			p.rules = append(p.rules, compileUnary(p.world, s.Rule, formula))
		})
	}
	if faults != nil {
		return nil, errors.Join(faults...)
	}
	p.variables = x.variables
	return p, nil
}

// declarations gathers what all the parts declare, and teaches x their definitions.
func (r *Rules) declarations(x *expander, faults *faults) (all declarations) {
	if r == nil {
		return all
	}
	for _, p := range r.parts {
		all.topics, all.rules = append(all.topics, p.topics...), append(all.rules, p.rules...)
		for name, entries := range p.Lists {
			x.lists[listKey(p.Name, name)] = entries
		}
		for _, d := range p.lets {
			faults.attempt(func() { x.define(d) })
		}
	}
	for _, p := range r.parts {
		all.addSeeds(p)
	}
	return all
}

// Outcomes returns the name of each value that the unknown can take.
func (p *Program) Outcomes() []string { return p.world.topics.shown }

// Listed returns the words and phrases that rules list literally for a token whose topic they
// speak of. A model should keep them in its vocabulary.
func (p *Program) Listed() (entries [][]corpus.Word) {
	for _, r := range p.rules {
		entries = append(entries, r.listed...)
	}
	return entries
}

// Warnings returns what looked wrong so far: words that never occur, rules that match nothing.
func (p *Program) Warnings() []string { return slices.Clip(p.world.warnings) }

// Ground finds each rule's groundings, in the order of declaration. Only tokens whose word is
// modelled have an unknown.
func (p *Program) Ground(modelled func(corpus.Word) bool) ([]Feature, error) {
	var faults faults
	e := &env{vars: make([]int, p.variables)}
	features := make([]Feature, len(p.rules))
	for i, r := range p.rules {
		faults.attempt(func() { features[i] = r.ground(e, modelled) })
	}
	return features, errors.Join(faults...)
}

// A Feature is a rule's groundings. Each has one unknown, and a truth for each of its outcomes.
type Feature struct {
	Rule
	Truths     [][]float64 // the distinct tables of truths
	Groundings []Grounding // in ascending order of Site; vacuous ones are left out
}

// A Grounding is one choice of a rule's variables.
type Grounding struct {
	Site  int32 // the token whose topic is unknown
	Truth int32 // its row of [Feature.Truths]
}
