package posterior

import (
	"context"
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/regbayes/regbayes/fol"
	"github.com/regbayes/regbayes/internal/kernel"
)

// LabelWeight is what a broken grounding on labels or tags costs by default, in nats.
const LabelWeight = 6

// A Table holds a model's probabilities for independent sites: a classifier's rows or a tagger's tokens.
type Table struct {
	Outcomes int
	P        []float64 // sites × outcomes; each row sums to 1
	// Place says where a site came from, for messages. The default is "row 7".
	Place func(site int) string
}

// A Solution is a table under rules.
type Solution struct {
	Q []float64 // each site's probabilities, laid out as P is
	// Best is the likeliest joint outcome, or under mean field the best that was found. It breaks no
	// hard rule that is without a share.
	Best     []int32
	Accounts []Account
	KL       float64 // KL(q‖p), in nats
	Gap      float64 // bounds KL(q‖optimum); NaN where mean field was needed
	Warnings []string

	causes     []causeList
	causeBlock int // the sites in each list
}

// Causes returns the rules that moved a site, strongest first.
func (s *Solution) Causes(site int) []int32 {
	list, i := &s.causes[site/s.causeBlock], site%s.causeBlock
	return slices.Clip(list.rules[list.starts[i]:list.starts[i+1]])
}

// Apply puts rules on the table. One without a target pays its weight for each broken grounding or,
// if hard, forbids them; one with a target gets the multiplier that meets it.
//
// The answer is exact for single sites, for chains of neighbouring tags, and for small groups of
// sites that a rule links. Larger groups are left to mean field, with a warning.
func (t Table) Apply(ctx context.Context, features []fol.Feature) (*Solution, error) {
	s := newSolver(t, features)
	unruled := s.fieldAt(t.P)
	before := s.independentScores(t.P, unruled)
	if err := s.solve(ctx, before); err != nil {
		return nil, err
	}
	if err := s.conclude(before); err != nil {
		return nil, err
	}
	s.attribute(unruled)
	return s.Solution, ctx.Err()
}

// Marginals returns the Q of [Table.Apply] alone, for rules without targets. It is a training step's teacher.
func (t Table) Marginals(ctx context.Context, features []fol.Feature) ([]float64, error) {
	s := newSolver(t, features)
	if err := s.solve(ctx, make([]float64, len(features))); err != nil {
		return nil, err
	}
	for _, r := range s.runs {
		if s.joint(r) != nil {
			s.spread(r)
		}
	}
	return s.Q, nil
}

// solve finds the multipliers and settles every run, given the rules' scores without any push.
func (s *solver) solve(ctx context.Context, before []float64) error {
	s.aim(before)
	if err := s.link(ctx); err != nil {
		return err
	}
	if err := s.solveExactly(ctx); err != nil || s.loose == nil {
		return err
	}
	return s.loose.solve(ctx)
}

func (t Table) sites() int { return len(t.P) / t.Outcomes }

func (t Table) row(rows []float64, site int32) []float64 {
	return rows[int(site)*t.Outcomes:][:t.Outcomes]
}

func (t Table) place(site int32) string {
	if t.Place == nil {
		return fmt.Sprintf("row %d", site+1)
	}
	return t.Place(int(site))
}

// A solver is one call of Apply. Its unknowns are the sites, and after them the joints that stand in
// for some of the sites.
type solver struct {
	Table
	*Solution
	features []fol.Feature
	goals    []Goal
	mu       []float64 // +Inf for a rule that forbids
	sought   []int     // the rules whose multipliers are to be found

	unary  []*tariff // for each unknown
	steps  []*tariff // for each site, the step from the one before; nil if they are not tied
	priced []*tariff // all of them, once each
	runs   []run     // they hold each site once, or its joint
	joints []*joint
	loose  *meanField // nil if every run is independent

	workspace
}

// A run is the unknowns from start up to end, which steps tie into a chain. Most have just one.
type run struct{ start, end int32 }

func (r run) len() int { return int(r.end - r.start) }

func newSolver(t Table, features []fol.Feature) *solver {
	s := &solver{
		Table:    t,
		Solution: &Solution{Q: kernel.Aligned[float64](len(t.P)), Best: make([]int32, t.sites())},
		features: features,
		mu:       make([]float64, len(features)),
	}
	s.findTariffs()
	s.runs = make([]run, 0, t.sites())
	for site := range int32(t.sites()) {
		if !s.tied(site) {
			s.runs = append(s.runs, run{start: site})
		}
		s.runs[len(s.runs)-1].end = site + 1
	}
	return s
}

// tied reports whether a step leads to a site from the one before it.
func (s *solver) tied(site int32) bool { return int(site) < len(s.steps) && s.steps[site] != nil }

// rows returns the probabilities of a run's unknowns, without the rules and with them.
func (s *solver) rows(r run) (p, q []float64) {
	if s.joint(r) != nil {
		return s.open(r)
	}
	start, end := int(r.start)*s.Outcomes, int(r.end)*s.Outcomes
	return s.P[start:end], s.Q[start:end]
}

// aim reads the rules' knobs, given their scores without any push.
func (s *solver) aim(before []float64) {
	for l := range s.features {
		f := &s.features[l]
		g := NewGoal(f, (f.Base+before[l])/float64(f.Groundings), LabelWeight)
		if f.Target.Kind == fol.NoTarget {
			g.Low, g.High = 1, 1
		}
		switch {
		case f.Groundings == 0:
		case f.Target.Kind == fol.NoTarget, math.IsInf(g.Box, 1) && g.Low >= 1 && !f.Target.Mean:
			s.mu[l] = g.Box
		default:
			s.sought = append(s.sought, l)
		}
		s.goals = append(s.goals, g)
	}
}

// forbids reports whether a rule allows no broken grounding.
func (s *solver) forbids(rule int) bool {
	return math.IsInf(s.mu[rule], 1) && !slices.Contains(s.sought, rule)
}

// independentScores returns each rule's expected score when the sites are independent.
func (s *solver) independentScores(rows []float64, field *Field) []float64 {
	scores := make([]float64, len(s.features))
	for _, part := range inBlocks(s, s.sites(), func(s *solver, start, end int) []float64 {
		for site := int32(start); site < int32(end); site++ {
			row := s.row(rows, site)
			s.count(s.unary[site], row)
			if s.tied(site) {
				mass := s.mass(s.steps[site])
				for k, previous := range s.row(rows, site-1) {
					floats.AddScaled(s.row(mass, int32(k)), previous, row)
				}
			}
		}
		return s.cashIn()
	}) {
		floats.Add(scores, part)
	}
	for l := range scores {
		scores[l] += field.Score(l)
	}
	return scores
}

// fieldAt returns a field whose members have the given rows.
func (s *solver) fieldAt(rows []float64) *Field {
	field := NewField(s.features)
	for member, site := range field.Sites() {
		field.Set(member, s.row(rows, site))
	}
	return field
}

// conclude finds the best outcomes, KL and the accounts, once the multipliers are known.
func (s *solver) conclude(before []float64) error {
	s.decodeAll()
	precision := exactPrecision
	if s.loose != nil {
		if err := s.loose.obey(); err != nil {
			return err
		}
		precision, s.Gap = meanFieldPrecision, math.NaN()
	}
	after := s.measureAll()
	s.loose.addScores(after)

	for l, g := range s.goals {
		a := g.Account(g.Share(before[l]), g.Share(after[l]), s.mu[l], precision)
		switch pays := g.Target.Kind == fol.NoTarget && !s.forbids(l); {
		case pays && (a.Status == Met || a.Status == Slack || a.Status == Limited):
			a.Status = Applied
		case s.forbids(l) && before[l] == 0:
			a.Status, a.Multiplier = Slack, 0
		case a.Status == Limited && math.IsInf(g.Box, 1):
			return g.Errorf(`the hard rule %s reached %.4g, outside its target of %.4g to %.4g, and no way was found to meet it; change the target or drop "hard"`,
				g.Name, a.After, a.Low, a.High)
		}
		s.Accounts, s.Warnings = append(s.Accounts, a), append(s.Warnings, s.shortfall(l, a)...)
	}
	return nil
}

// shortfall warns of a missed target. If the rule had weight to spare, more would not help.
func (s *solver) shortfall(rule int, a Account) []string {
	if a.Status == Limited && s.loose.has(rule) && math.Abs(a.Multiplier) < s.goals[rule].Box {
		return []string{fmt.Sprintf(
			"rule %s reached %.3f, outside its target of %.3f to %.3f: under mean field its share jumps past the target; give it a weight in place of the share",
			a.Name, a.After, a.Low, a.High)}
	}
	return Shortfalls([]Account{a})
}

// names returns the names of rules.
func (s *solver) names(rules []int) (names []string) {
	for _, l := range rules {
		names = append(names, s.features[l].Name)
	}
	return names
}
