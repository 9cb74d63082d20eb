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
	"github.com/regbayes/regbayes/internal/parallel"
	"github.com/regbayes/regbayes/posterior"
)

const (
	// defaultWeight is the most that a rule may shift one token's log-odds.
	defaultWeight = 20
	// precision is how finely a share is held: a token's ψ has 15 bits.
	precision = 1.0 / (1 << 15)
	// linkedPrecision is finer, since most pairs obey a rule by chance, and the few that do not matter.
	linkedPrecision = 1e-7
)

// A guide holds rules in the form that a sweep needs: each token's class and what each class asks,
// and the field of the tokens that rules link.
type guide struct {
	marks
	links
	goals       []posterior.Goal  // in order of name, so that the file's order cannot matter
	declared    []int             // each goal's place in the file
	constraints []dual.Constraint // on the classes; idle for a rule that links

	classes   []posterior.Class
	groups    []posterior.Group // by class, without factors
	outcomeOf [][]int           // by class: each topic's outcome in the group
}

// newGuide grounds a program, and proves it wrong if its hard rules cannot hold whatever the topics.
// like, if not nil, is of similar documents. The loose rules keep its targets, which take a pass to find.
func newGuide(ctx context.Context, program *fol.Program, t text, like *ledger, team *parallel.Team) (*guide, error) {
	g, err := groundGuide(program, t, like, team)
	if err != nil {
		return nil, err
	}
	return g, g.checkFeasible(ctx)
}

func groundGuide(program *fol.Program, t text, like *ledger, team *parallel.Team) (*guide, error) {
	features, err := program.Ground(t.hasTopic)
	if err != nil {
		return nil, err
	}
	g, topics := &guide{declared: indexes(len(features))}, len(program.Topics())
	slices.SortFunc(g.declared, func(a, b int) int { return cmp.Compare(features[a].Name, features[b].Name) })
	slices.SortFunc(features, func(a, b fol.Feature) int { return cmp.Compare(a.Name, b.Name) })
	g.classify(features, t)
	g.links, g.memberOf = newLinks(features, t, topics)

	inherits := like != nil && g.field != nil && !slices.ContainsFunc(g.loose.rules, func(l int) bool { return !like.entry(features[l].Name).linked })
	for l, score := range g.evenScores(len(features), topics, inherits, team) {
		f := &features[l]
		if f.Target.Kind == fol.LearnedTarget || f.Weight.Kind == fol.LearnedWeight {
			return nil, f.Errorf("a topic model has no labels to learn rule %s's share or weight from; give a number", f.Name)
		}
		goal := posterior.NewGoal(f, (f.Base+score)/float64(f.Groundings), DefaultWeight(f))
		if inherits && g.loose.has[l] {
			goal.Low, goal.High = like.entry(f.Name).Low, like.entry(f.Name).High
		}
		constraint := goal.Constraint(precision)
		if f.Coupled != nil {
			constraint = dual.Constraint{Lo: math.Inf(-1), Hi: math.Inf(1)}
		}
		g.goals, g.constraints = append(g.goals, goal), append(g.constraints, constraint)
	}
	return g, nil
}

func (g *guide) classify(features []fol.Feature, t text) {
	g.classOf, g.classes = posterior.Classify(features, len(t.Tokens()))
	g.groups, g.outcomeOf = make([]posterior.Group, len(g.classes)), make([][]int, len(g.classes))
	for c, class := range g.classes {
		if g.groups[c].Outcomes = 1; c > 0 && class.Sites > 0 {
			g.groups[c], g.outcomeOf[c] = class.Merged()
		}
	}
}

// evenScores returns each rule's score where every token is spread evenly over the topics.
func (g *guide) evenScores(rules, topics int, skipLoose bool, team *parallel.Team) []float64 {
	mass := make([][]float64, len(g.classes))
	for c := range g.classes {
		if g.outcomeOf[c] != nil {
			mass[c] = slices.Repeat([]float64{1}, topics)
		}
	}
	scores := g.scores(mass, rules)
	if g.field != nil {
		for _, t := range g.tiers() {
			if t.isLoose && skipLoose {
				continue
			}
			g.setAll(team, t, topics, func(_ int, q []float64) {
				for _, k := range t.named {
					q[k] = 1 / float64(topics)
				}
			})
			g.scoreLinks(team, t, scores)
		}
	}
	return scores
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

// scores returns each rule's unary score, given the proportions of each class's tokens in the topics.
func (g *guide) scores(mass [][]float64, rules int) []float64 {
	scores := make([]float64, rules)
	for c, byTopic := range mass {
		if byTopic == nil {
			continue
		}
		for _, t := range g.classes[c].Scores {
			scores[t.Rule] += floats.Dot(byTopic, t.Values) * float64(g.classes[c].Sites) / floats.Sum(byTopic)
		}
	}
	return scores
}

// measure returns each rule's share in a state. twins, if not nil, gives the state's topic that stands
// for each of the rules'.
func (g *guide) measure(s *state, twins []int) []float64 {
	mass := s.classMass(len(g.classes))
	for _, byTopic := range mass {
		unmatched := slices.Clone(byTopic)
		for k := 0; twins != nil && k < len(byTopic); k++ {
			byTopic[k] = unmatched[twins[k]]
		}
	}
	scores := g.scores(mass, len(g.goals))
	if g.field != nil {
		cellOf := g.addresses(s.grid)
		g.scoreAll(s.team, scores, func(t *tier) { g.load(s, t, cellOf, twins) })
	}
	return g.sharesOf(scores)
}

// unlinkedShares is the cheap part of measure. A rule that links reads as constant.
func (g *guide) unlinkedShares(s *state) []float64 {
	if g.classOf == nil {
		return nil
	}
	return g.sharesOf(g.scores(s.classMass(len(g.classes)), len(g.goals)))
}

func (g *guide) sharesOf(scores []float64) []float64 {
	for l, goal := range g.goals {
		scores[l] = goal.Share(scores[l])
	}
	return scores
}

func indexes(n int) []int {
	all := make([]int, n)
	for i := range all {
		all[i] = i
	}
	return all
}
