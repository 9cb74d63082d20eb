package lda

import (
	"cmp"
	"context"
	"errors"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/regbayes/regbayes/dual"
	"github.com/regbayes/regbayes/fol"
	"github.com/regbayes/regbayes/posterior"
)

const (
	// defaultWeight is the most that a rule may shift one token's log-odds.
	defaultWeight = 20
	// precision is how finely a share is held: a token's ψ has 15 bits.
	precision = 1.0 / (1 << 15)
)

// A guide holds rules in the form that a sweep needs: each token's class, and what each class asks.
type guide struct {
	goals       []posterior.Goal // in order of name, so that the file's order cannot matter
	declared    []int            // each goal's place in the file
	constraints []dual.Constraint
	classOf     []int32
	classes     []posterior.Class
	groups      []posterior.Group // by class, without factors
	outcomeOf   [][]int           // by class: each topic's outcome in the group
}

// newGuide grounds a program, and proves it wrong if its hard rules cannot hold whatever the topics.
func newGuide(ctx context.Context, program *fol.Program, t text) (*guide, error) {
	features, err := program.Ground(t.hasTopic)
	if err != nil {
		return nil, err
	}
	g := &guide{declared: indexes(len(features))}
	slices.SortFunc(g.declared, func(a, b int) int { return cmp.Compare(features[a].Name, features[b].Name) })
	slices.SortFunc(features, func(a, b fol.Feature) int { return cmp.Compare(a.Name, b.Name) })
	g.classOf, g.classes = posterior.Classify(features, len(t.Tokens()))
	g.groups, g.outcomeOf = make([]posterior.Group, len(g.classes)), make([][]int, len(g.classes))
	even := make([][]float64, len(g.classes))
	for c, class := range g.classes {
		if g.groups[c].Outcomes = 1; c > 0 && class.Sites > 0 {
			g.groups[c], g.outcomeOf[c] = class.Merged()
			even[c] = slices.Repeat([]float64{float64(class.Sites) / float64(len(g.outcomeOf[c]))}, len(g.outcomeOf[c]))
		}
	}
	for l, score := range g.scores(even, len(features)) {
		f := &features[l]
		if f.Coupled != nil {
			return nil, f.Errorf("rule %s links tokens, which topic models cannot do yet", f.Name)
		}
		if f.Target.Kind == fol.LearnedTarget || f.Weight.Kind == fol.LearnedWeight {
			return nil, f.Errorf("a topic model has no labels to learn rule %s's share or weight from; give a number", f.Name)
		}
		goal := posterior.NewGoal(f, (f.Base+score)/float64(f.Groundings), defaultWeight*f.Reach())
		g.goals, g.constraints = append(g.goals, goal), append(g.constraints, goal.Constraint(precision))
	}
	return g, g.checkFeasible(ctx)
}

// checkFeasible projects even distributions: any topic is possible for any token, so rules that
// cannot hold there cannot hold at all.
func (g *guide) checkFeasible(ctx context.Context) error {
	if !slices.ContainsFunc(g.constraints, dual.Constraint.Hard) {
		return nil
	}
	groups := slices.Clone(g.groups)
	for c := range groups {
		if g.outcomeOf[c] != nil {
			groups[c].P = slices.Repeat([]float64{1}, groups[c].Outcomes)
			groups[c].Weights = []float64{float64(g.classes[c].Sites)}
		}
	}
	_, err := g.project(ctx, groups, nil)
	return err
}

// project accepts a solver that stopped short: the accounts report the shares that were reached.
func (g *guide) project(ctx context.Context, groups []posterior.Group, start []float64) (*posterior.Projection, error) {
	q, err := posterior.Project(ctx, groups, g.constraints, dual.Settings{Start: start, Tolerance: 1e-7})
	if _, short := errors.AsType[*dual.NotConvergedError](err); short {
		return q, nil
	}
	return q, posterior.Explain(err, g.goals)
}

// scores returns each rule's unary score, given the tokens that each class has in each topic.
func (g *guide) scores(mass [][]float64, rules int) []float64 {
	scores := make([]float64, rules)
	for c, byTopic := range mass {
		if byTopic == nil {
			continue
		}
		for _, t := range g.classes[c].Scores { // a sample stands for its whole class
			scores[t.Rule] += floats.Dot(byTopic, t.Values) * float64(g.classes[c].Sites) / floats.Sum(byTopic)
		}
	}
	return scores
}

func (g *guide) shares(mass [][]float64, rules int) []float64 {
	shares := g.scores(mass, rules)
	for l, goal := range g.goals {
		shares[l] = goal.Share(shares[l])
	}
	return shares
}

// measure returns each rule's share in a state.
func (g *guide) measure(s *state) []float64 {
	if len(g.goals) == 0 {
		return nil
	}
	return g.shares(s.classMass(len(g.classes)), len(g.goals))
}

// accounts reports on the rules in the order of their file. before may be nil.
func (g *guide) accounts(before, after, multipliers []float64) []posterior.Account {
	if before == nil {
		before = slices.Repeat([]float64{math.NaN()}, len(g.goals))
	}
	accounts := make([]posterior.Account, len(g.goals))
	for l, goal := range g.goals {
		accounts[g.declared[l]] = goal.Account(before[l], after[l], multipliers[l], precision)
	}
	return accounts
}

func indexes(n int) []int {
	all := make([]int, n)
	for i := range all {
		all[i] = i
	}
	return all
}
