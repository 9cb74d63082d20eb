package fol_test

import (
	"flag"
	"fmt"
	"math"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"gonum.org/v1/gonum/floats"

	"github.com/regbayes/regbayes/fol"
	"github.com/regbayes/regbayes/posterior"
)

var rounds = flag.Int("rounds", 1, "multiplies the number of random formulas")

var atoms = []string{"topic", "label", "tag"}

func (s *scene) ground(t testing.TB, formulas ...string) []fol.Feature {
	t.Helper()
	var text string
	for i, formula := range formulas {
		text += fmt.Sprintf("rule r%d: %s\n", i, formula)
	}
	rules, err := fol.Parse("t.rules", text)
	require.NoError(t, err, text)
	program, err := fol.Bind(rules, s.docs, s.domain)
	require.NoError(t, err, text)
	var modelled func(int) bool
	if slices.Contains(s.modelled, false) {
		modelled = func(site int) bool { return s.modelled[site] }
	}
	features, err := program.Ground(modelled)
	require.NoError(t, err, text)
	return features
}

func (s *scene) String() string {
	return fmt.Sprintf("words %q, sentences %v, documents %v, modelled %v, group %q, trust %v",
		s.words, s.things[sentence], s.things[document], s.modelled, s.group, s.trust)
}

func newField(features []fol.Feature, q [][]float64) *posterior.Field {
	field := posterior.NewField(features)
	for member, site := range field.Sites() {
		field.Set(member, q[site])
	}
	return field
}

// evaluate returns a feature's expected score, and each site's conditional term.
func evaluate(f fol.Feature, q [][]float64) (score float64, terms [][]float64) {
	for range q {
		terms = append(terms, make([]float64, len(q[0])))
	}
	for _, u := range f.Unary.Sites {
		score += floats.Dot(f.Unary.Tables[u.Table], q[u.Site])
		floats.Add(terms[u.Site], f.Unary.Tables[u.Table])
	}
	for _, step := range f.Steps.Sites {
		for i, x := range f.Steps.Tables[step.Table] {
			a, b := i/len(q[0]), i%len(q[0])
			score += x * q[step.Site-1][a] * q[step.Site][b]
			terms[step.Site-1][a] += x * q[step.Site][b]
			terms[step.Site][b] += x * q[step.Site-1][a]
		}
	}
	field := newField([]fol.Feature{f}, q)
	for member, site := range field.Sites() {
		field.AddTerm(field.Ties(member)[0], 1, terms[site])
	}
	return score + field.Score(0), terms
}

// worstError compares the expected score, and the terms up to a constant, with enumeration.
func (s *scene) worstError(f fol.Feature, total []float64, q [][]float64) float64 {
	wantScore, wantTerms := s.expect(total, q)
	score, terms := evaluate(f, q)
	worst := math.Abs(score - wantScore)
	for site, term := range terms {
		if s.modelled[site] {
			floats.Sub(term, wantTerms[site])
		} else if floats.Norm(term, 1) != 0 {
			return math.Inf(1)
		}
		worst = max(worst, floats.Max(term)-floats.Min(term))
	}
	return worst
}

func shapes(f fol.Feature) (names []string) {
	add := func(name string, has bool) {
		if has {
			names = append(names, name)
		}
	}
	add("unary", len(f.Unary.Sites) > 0)
	add("steps", len(f.Steps.Sites) > 0)
	switch c := f.Coupled.(type) {
	case *fol.Pairs:
		add("pairs", true)
		add("pairs of several kinds in several parts", len(c.Tables) > 1 && c.Count > 1)
	case *fol.Products:
		add("products", true)
		add("products of several quantifiers", c.Terms > 2*len(c.Classes))
		add("products that read the outer token", c.Terms > 8)
	case *fol.Links:
		add("links", true)
		add("links without tables", slices.ContainsFunc(c.Links, func(l fol.Link) bool { return l.Table == nil }))
	}
	return names
}

func TestRandomFormulasMatchEnumeration(t *testing.T) {
	reached := map[string]int{}
	if testing.Short() {
		t.Skip("it enumerates for seconds, on one goroutine")
	}
	for seed := range 3000 * *rounds {
		g := newGenerator(t, uint64(seed), atoms[seed%3], 3+seed/3%3, 2+seed/9%2)
		r, text := g.anyRule()
		f := g.ground(t, text)[0]
		groundings, total := r.enumerate(g.scene)
		const report = "seed %d: %s\nas %q on %v"
		require.EqualValues(t, groundings, f.Groundings, report, seed, text, shapes(f), g.scene)
		require.InDelta(t, truth(!r.mean)*float64(groundings), f.Base, 0, report, seed, text, shapes(f), g.scene)
		require.Less(t, g.worstError(f, total, g.beliefs(false)), 1e-8, report, seed, text, shapes(f), g.scene)
		for _, shape := range shapes(f) {
			reached[shape]++
		}
	}
	t.Log(reached)
	for _, shape := range []string{
		"unary", "steps", "links", "pairs", "pairs of several kinds in several parts",
		"products", "products of several quantifiers", "products that read the outer token",
	} {
		assert.GreaterOrEqual(t, reached[shape], 3, shape)
	}
}

// A link without a table is averaged over a few particles. That is exact for one-hot beliefs; otherwise
// the worst error in a score or a term, for each grounding, is 0.03 on average.
func TestLinksWithoutTablesMatchEnumeration(t *testing.T) {
	var errors []float64
	for seed := 0; len(errors) < 8**rounds; seed++ {
		g := newGenerator(t, uint64(seed), atoms[seed%3], 6, 5)
		r, text := g.rule(pick(g, nil, []int{g.siteSort()}), func() *formula { return g.formula(2, 1) })
		f := g.ground(t, text)[0]
		if r.mean || !slices.Contains(shapes(f), "links without tables") {
			continue
		}
		groundings, total := r.enumerate(g.scene)
		require.GreaterOrEqual(t, f.Groundings, int64(groundings), text) // without a table, a tautology goes unnoticed
		require.Less(t, g.worstError(f, total, g.beliefs(true)), 1e-8, "seed %d: %s\non %v", seed, text, g.scene)
		errors = append(errors, g.worstError(f, total, g.beliefs(false))/float64(f.Groundings))
	}
	assert.Less(t, floats.Max(errors), 0.5)
	assert.Less(t, floats.Sum(errors)/float64(len(errors)), 0.1)
}

// coupledScene draws several rules that link sites.
func coupledScene(t *testing.T, seed int) (*generator, []fol.Feature) {
	g := newGenerator(t, uint64(seed), atoms[seed%3], 8, 3)
	var features []fol.Feature
	for len(features) < 1+seed%4 {
		_, text := g.anyRule()
		if f := g.ground(t, text)[0]; f.Coupled != nil {
			features = append(features, f)
		} else if !slices.Contains(g.modelled[1:], true) {
			break
		}
	}
	return g, features
}

func TestAFieldForgetsTheOrderOfItsUpdates(t *testing.T) {
	for seed := range 40 * *rounds {
		g, features := coupledScene(t, seed)
		q := g.beliefs(false)
		field := newField(features, q)
		for range 3 * len(field.Sites()) {
			for range g.IntN(3) {
				member := g.IntN(len(field.Sites()))
				q[field.Sites()[member]] = g.belief(g.oneIn(3))
				field.Set(member, q[field.Sites()[member]])
			}
			fresh, member := newField(features, q), g.IntN(len(field.Sites()))
			for _, tie := range field.Ties(member) {
				got, want := make([]float64, 3), make([]float64, 3)
				field.AddTerm(tie, 2, got)
				fresh.AddTerm(tie, 1, want)
				floats.Scale(2, want)
				require.InDeltaSlice(t, want, got, 1e-9, "seed %d", seed)
				require.InDelta(t, fresh.Score(int(tie.Rule)), field.Score(int(tie.Rule)), 1e-9, "seed %d", seed)
			}
		}
	}
}

func TestSplitRunsShareNoPart(t *testing.T) {
	inRuns := 0
	for seed := range 40 * *rounds {
		g, features := coupledScene(t, seed)
		field, starts := newField(features, g.beliefs(false)), []int32{0}
		for _, d := range g.things[document][1:] {
			starts = append(starts, int32([]int{token: d.start, document: d.index}[g.siteSort()]))
		}
		runs, seen := field.Split(slices.Compact(starts))
		type part struct{ rule, number int }
		owners := map[part]int{}
		for run, members := range runs {
			for _, member := range members {
				for _, tie := range field.Ties(int(member)) {
					p := part{int(tie.Rule), field.Part(tie)}
					require.Contains(t, []int{0, run + 1}, owners[p], "seed %d", seed)
					owners[p] = run + 1
				}
			}
			seen, inRuns = append(seen, members...), inRuns+len(members)
		}
		slices.Sort(seen)
		require.Len(t, seen, len(field.Sites()))
		require.Len(t, slices.Compact(seen), len(field.Sites()))
	}
	assert.Positive(t, inRuns)
}
