package posterior

import (
	"fmt"
	"math"
	"math/rand/v2"
	"reflect"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"github.com/regbayes/regbayes/corpus"
	"github.com/regbayes/regbayes/dual"
	"github.com/regbayes/regbayes/fol"
)

var abc = []string{"a", "b", "c"}

// randomTable has rows of three outcomes, each a power of a uniform number before it is normalised.
func randomTable(seed uint64, sites int, power float64) Table {
	rng, t := rand.New(rand.NewPCG(seed, 1)), Table{Outcomes: 3}
	for range sites {
		row := []float64{math.Pow(rng.Float64(), power), math.Pow(rng.Float64(), power), math.Pow(rng.Float64(), power)}
		t.P = append(t.P, floats.ScaleTo(row, 1/floats.Sum(row), row)...)
	}
	return t
}

// groundOn grounds rules on rows whose column g counts groups of the given size, and whose column
// n is the row's place in its group. With tag() in the rules, a group is a sentence.
func groundOn(t testing.TB, text string, sites, size int) []fol.Feature {
	rows := corpus.Rows{Len: sites, Columns: []string{"g", "n", "doc"}, Cells: make([][]string, 3)}
	for site := range sites {
		for i, cell := range []int{site / size, site % size, 0} {
			rows.Cells[i] = append(rows.Cells[i], strconv.Itoa(cell))
		}
	}
	domain := fol.Domain{Labels: abc}
	if strings.Contains(text, "tag(") {
		rows.Sequence, rows.Document, domain = "g", "doc", fol.Domain{Tags: abc}
	}
	docs, err := corpus.FromRows(rows, corpus.Options{})
	require.NoError(t, err)
	rules, err := fol.Parse("test.rules", text)
	require.NoError(t, err)
	program, err := fol.Bind(rules, docs, domain)
	require.NoError(t, err)
	features, err := program.Ground(nil)
	require.NoError(t, err)
	return features
}

// A knownRule is a rule on six sites in two groups of three, and its count of broken groundings.
type knownRule struct {
	formula string
	broken  func(x []int32) int
}

func countSites(test func(x []int32, i int) bool) func([]int32) int {
	return func(x []int32) (n int) {
		for i := range x {
			if test(x, i) {
				n++
			}
		}
		return n
	}
}

var (
	rowRules = []knownRule{
		{`forall d: label(d) = "a"`, countSites(func(x []int32, i int) bool { return x[i] != 0 })},
		{`forall d: d.n = 0 -> label(d) != "b"`, countSites(func(x []int32, i int) bool { return i%3 == 0 && x[i] == 1 })},
		{`forall d, e: d.g = e.g -> label(d) = label(e)`, countSites(func(x []int32, i int) bool { return x[i] != x[i/3*3+(i+1)%3] })},
		{`forall d, e: d.n = 1 and e.n = 1 -> label(d) != label(e)`, countSites(func(x []int32, i int) bool { return i == 1 && x[1] == x[4] })},
	}
	tagRules = []knownRule{
		{`forall i: tag(i) != "c"`, countSites(func(x []int32, i int) bool { return x[i] == 2 })},
		{`forall i: tag(i) = "b" -> tag(i - 1) = "a"`, countSites(func(x []int32, i int) bool { return x[i] == 1 && (i%3 == 0 || x[i-1] != 0) })},
		{`forall i: tag(i) = "a" -> tag(i + 1) != "a"`, countSites(func(x []int32, i int) bool { return x[i] == 0 && i%3 < 2 && x[i+1] == 0 })},
		{`forall s: exists i in s: tag(i) = "b"`, countSites(func(x []int32, i int) bool { return i%3 == 0 && !slices.Contains(x[i:i+3], 1) })},
	}
)

// Random rules with random knobs are solved again on the joint, as one factor of 3⁶ outcomes.
func TestApplyMatchesEnumeration(t *testing.T) {
	const sites, outcomes = 6, 729
	var all [][]int32
	for n := range outcomes {
		var x []int32
		for ; len(x) < sites; n /= 3 {
			x = append(x, int32(n%3))
		}
		all = append(all, x)
	}
	for seed := range uint64(400) {
		rng, table := rand.New(rand.NewPCG(seed, 2)), randomTable(seed, sites, 2)
		joint := Group{Outcomes: outcomes, P: slices.Repeat([]float64{1}, outcomes)}
		var text string
		var constraints []dual.Constraint
		for _, rule := range [][]knownRule{rowRules, tagRules}[seed%2] {
			if len(constraints) > 0 && rng.IntN(3) == 0 {
				continue
			}
			n := float64(groundOn(t, "rule r: "+rule.formula, sites, 3)[0].Groundings)
			knobs := []struct {
				text string
				dual.Constraint
			}{
				{"", dual.Constraint{Lo: 0, Hi: inf, Box: 6}},
				{"weight 1.5", dual.Constraint{Lo: 0, Hi: inf, Box: 1.5}},
				{"hard", dual.Constraint{Lo: 0, Hi: inf, Box: inf}},
				{"share 0.85..0.9", dual.Constraint{Lo: -0.15 * n, Hi: -0.1 * n, Box: 6}},
				{"share <= 0.47 hard", dual.Constraint{Lo: -inf, Hi: -0.53 * n, Box: inf}},
			}
			knob, term := knobs[rng.IntN(len(knobs))], Term{Rule: len(constraints)}
			for _, x := range all {
				term.Values = append(term.Values, -float64(rule.broken(x)))
			}
			text += fmt.Sprintf("rule r%d: %s %s\n", term.Rule, rule.formula, knob.text)
			joint.Terms, constraints = append(joint.Terms, term), append(constraints, knob.Constraint)
		}
		for n, x := range all {
			for site, k := range x {
				joint.P[n] *= table.P[3*site+int(k)]
			}
		}

		features := groundOn(t, text, sites, 3)
		got, err := table.Apply(t.Context(), features)
		want, wantErr := Project(t.Context(), []Group{joint}, constraints, dual.Settings{})
		if wantErr != nil {
			require.ErrorContains(t, err, "cannot", text)
			continue
		}
		require.NoError(t, err, text)
		q, marginals := want.Q(0, nil), make([]float64, 3*sites)
		for n, x := range all {
			for site, k := range x {
				marginals[3*site+int(k)] += q[n]
			}
		}
		require.InDeltaSlice(t, marginals, got.Q, 1e-5, text)
		require.InDelta(t, want.KL, got.KL, 1e-4, text)
		best := slices.IndexFunc(all, func(x []int32) bool { return slices.Equal(x, got.Best) })
		require.InDelta(t, floats.Max(q), q[best], 1e-5, text)
		for l, a := range got.Accounts {
			n := float64(a.Groundings)
			require.InDelta(t, 1+floats.Dot(joint.P, joint.Terms[l].Values)/n, a.Before, 1e-9, text)
			require.InDelta(t, 1+want.Expectations[l]/n, a.After, 1e-5, text)
		}
	}
}

func apply(t *testing.T, table Table, text string, size int) *Solution {
	s, err := table.Apply(t.Context(), groundOn(t, text, table.sites(), size))
	require.NoError(t, err)
	return s
}

func TestMeanFieldFindsEachGroupsBestCommonLabel(t *testing.T) {
	const size, groups = 30, 20
	table := randomTable(1, size*groups, 1)
	for g := range groups { // a planted class, which most rows on their own would miss
		for site := g * size; site < (g+1)*size; site++ {
			row := table.row(table.P, int32(site))
			row[g%3] += 0.15
			floats.Scale(1/1.15, row)
		}
	}
	s := apply(t, table, `rule same: forall d, e: d.g = e.g -> label(d) = label(e) hard`, size)
	require.Len(t, s.Warnings, 1)
	require.Contains(t, s.Warnings[0], "approximate")
	require.Equal(t, Met, s.Accounts[0].Status)
	for site, k := range s.Best {
		require.EqualValues(t, site/size%3, k)
	}
}

func TestMeanFieldDecodesWithinHardRules(t *testing.T) {
	const size, sites = 20, 400
	uniform := Table{Outcomes: 3, P: slices.Repeat([]float64{1.0 / 3}, 3*sites)}
	for _, table := range []Table{uniform, randomTable(2, sites, 1), randomTable(3, sites, 30)} {
		s := apply(t, table, `
			rule order: forall i: tag(i) = "b" -> tag(i - 1) = "a" hard
			rule rare:  forall i: tag(i) != "b" weight 9
			rule some:  forall s: exists i in s: tag(i) = "b" hard`, size)
		for sentence := range slices.Chunk(s.Best, size) {
			at := slices.Index(sentence, 1)
			require.Positive(t, at)
			require.Zero(t, sentence[at-1])
		}
		require.InDelta(t, 1, s.Accounts[2].After, 1e-4)

		s = apply(t, table, `rule differ: forall d, e: d.g = e.g and e.n = d.n + 1 -> label(d) != label(e) hard`, size)
		for site := range sites - 1 {
			require.True(t, site%size == size-1 || s.Best[site] != s.Best[site+1])
		}
		s = apply(t, table, `rule agree: forall d, e: d.g = e.g and e.n = d.n + 1 -> label(d) = label(e) hard`, size)
		for group := range slices.Chunk(s.Best, size) {
			require.Equal(t, slices.Min(group), slices.Max(group))
		}
	}
}

func TestMeanFieldMovesGroupsTogether(t *testing.T) {
	for seed := range uint64(30) {
		s := apply(t, randomTable(seed, 45, 60), `
			rule same:  forall d, e: d.g = e.g -> label(d) = label(e) hard
			rule apart: forall d, e: d.n = 1 and e.n = 1 -> label(d) != label(e) hard`, 15)
		require.ElementsMatch(t, []int32{0, 1, 2}, slices.Compact(s.Best))
	}
}

func TestMeanFieldMeetsShares(t *testing.T) {
	for _, text := range []string{
		`rule same: forall d, e: d.g = e.g -> label(d) = label(e) share 0.6`,
		`rule same: forall d, e: d.g = e.g -> label(d) = label(e) weight 0.05
		 rule a: forall d: label(d) = "a" share 0.5 hard
		 rule b: forall d: label(d) = "b" share 0.3
		 rule c: forall d: label(d) = "c" share 0.2`,
		`rule order: forall i: tag(i) = "b" -> tag(i - 1) = "a" share 0.99
		 rule rare:  forall i: tag(i) != "b" weight 3
		 rule some:  forall s: exists i in s: tag(i) = "b" share >= 0.9`,
	} {
		s := apply(t, randomTable(4, 600, 3), text, 20)
		require.Len(t, s.Warnings, 1, text)
		for _, a := range s.Accounts {
			require.Contains(t, []Status{Met, Applied}, a.Status, text)
		}
	}
}

func TestConflictsNameTheRulesAndTheRow(t *testing.T) {
	for text, want := range map[string][]string{
		`rule one: forall d: d.g = 1 -> label(d) = "a" hard
		 rule idle: forall d: label(d) != "c" hard
		 rule two: forall d: d.n = 2 -> label(d) = "b" hard`: {`"one", "two" cannot all hold at row 23`},
		`rule one: forall i: i.n = 4 -> tag(i) = "a" hard
		 rule two: forall i: tag(i) = "a" -> tag(i + 1) = "b" hard
		 rule three: forall i: tag(i) != "b" hard`: {`"one", "two", "three" cannot all hold at row 6`},
		`rule one: forall d: d.n >= 5 -> label(d) != "a" hard
		 rule two: forall d: label(d) = "a" share >= 0.5 hard`: {"two cannot hold: it can reach 0 to 0.25", "rule one limits", "row 1:"},
		`rule one: forall i: tag(i) = "a" -> tag(i + 1) != "a" hard
		 rule two: forall i: tag(i) = "a" share >= 0.6 hard`: {"two cannot hold: it can reach 0 to 0.5"},
		`rule apart: forall d, e: d.g = 1 and e.g = 1 -> label(d) != label(e) hard`: {`"apart" at row 21`},
	} {
		_, err := randomTable(5, 40, 1).Apply(t.Context(), groundOn(t, text, 40, 20))
		for _, piece := range want {
			require.ErrorContains(t, err, piece)
		}
	}
}

func TestCausesAreTheRulesThatPushed(t *testing.T) {
	table := Table{Outcomes: 3, P: slices.Repeat([]float64{0.2, 0.5, 0.3}, 4)}
	s := apply(t, table, `
		rule weak:    forall d: d.n = 0 -> label(d) = "a" weight 1
		rule strong:  forall d: d.n = 0 -> label(d) != "b" weight 4
		rule against: forall d: d.n = 0 -> label(d) = "b" weight 0.5
		rule follow:  forall d, e: d.n = 0 and e.n = 1 -> label(d) = label(e) weight 1`, 4)
	require.Equal(t, []int32{1, 0}, s.Causes(0)[:2])
	require.NotContains(t, s.Causes(0), int32(2))
	require.Equal(t, []int32{3}, s.Causes(1))
	require.Empty(t, s.Causes(2))
	require.Equal(t, table.P[6:], s.Q[6:])
}

// Labels drawn under known weights give those weights back.
func TestLearnRecoversPlantedWeights(t *testing.T) {
	const sites = 20_000
	const text = `
		rule first:  forall d: d.n = 0 -> label(d) = "a" weight %s
		rule second: forall d: label(d) != "b" weight %s
		rule share:  forall d: label(d) = "c" %s`
	table, rng := randomTable(6, sites, 1), rand.New(rand.NewPCG(7, 8))
	planted, truth, thirds := apply(t, table, fmt.Sprintf(text, "2", "0.7", "weight 0"), 2), make([]int32, sites), 0.0
	for site := range truth {
		for u := rng.Float64() - planted.Q[3*site]; u > 0 && truth[site] < 2; u -= planted.Q[3*site+int(truth[site])] {
			truth[site]++
		}
		thirds += float64(truth[site] / 2)
	}
	rules, _, err := table.Learn(t.Context(), groundOn(t, fmt.Sprintf(text, "learned", "learned", "share learned"), sites, 2), truth)
	require.NoError(t, err)
	require.InDelta(t, 2, rules[0].Weight.Nats, 0.1)
	require.InDelta(t, 0.7, rules[1].Weight.Nats, 0.1)
	require.InDelta(t, thirds/sites, rules[2].Target.Low, 1e-12)
}

// Groups that share a shape come out as each does on its own, whatever else tells them apart.
func TestGroupsOfOneShapeAreSolvedAsIfAlone(t *testing.T) {
	const size, groups = 3, 12
	table := randomTable(9, size*groups, 2)
	copy(table.row(table.P, 7), []float64{0.4, 0, 0.6})
	copy(table.row(table.P, 13), []float64{0.4, 0.6, 0})
	for _, text := range []string{
		`rule same: forall d, e: d.g = e.g -> label(d) = label(e) weight 2
		 rule some: forall d: ODD(d) and d.n = 1 -> label(d) = "a" weight 1`,
		`rule lead: forall d, e: d.g = e.g and (d.n = 0 or ODD(d)) -> (label(d) = "a" -> label(e) = "b") weight 2`,
		`rule next: forall d, e: d.g = e.g and (e.n = d.n + 1 or ODD(d) and e.n > d.n) -> label(d) != label(e) hard`,
		`rule some: forall s: exists i in s: tag(i) = "b" and (i.n > 0 or ODD(i)) weight 3
		 rule step: forall i: i.n = 1 and LATE(i) -> tag(i) != tag(i - 1) weight 1`,
	} {
		define := func(odd, late string) string {
			return "let ODD(d0) = " + odd + "\nlet LATE(d0) = " + late + "\n" + text
		}
		if strings.Contains(text, "tag(") {
			define = func(odd, late string) string {
				return strings.ReplaceAll("let ODD(d0) = "+odd+"\nlet LATE(d0) = "+late+"\n", "d0", "i0") + text
			}
		}
		all := apply(t, table, define("d0.g in {1, 3, 5, 7, 9, 11}", "d0.g >= 6"), size)
		for g := range groups {
			own := Table{Outcomes: 3, P: table.P[3*size*g:][:3*size]}
			alone := apply(t, own, define(fmt.Sprintf("d0.g + %d = 1", g%2), fmt.Sprintf("d0.g + %d >= 6", g)), size)
			require.InDeltaSlice(t, alone.Q, all.Q[3*size*g:][:3*size], 1e-12, text)
			require.Equal(t, alone.Best, all.Best[size*g:][:size], text)
		}
	}
}

func TestManySmallGroupsStayExact(t *testing.T) {
	const size, groups = 6, 3000 // more work than the budget allows, were each enumerated
	table := randomTable(10, size*groups, 1)
	s := apply(t, table, `rule same: forall d, e: d.g = e.g -> label(d) = label(e) hard`, size)
	require.Empty(t, s.Warnings)
	for g := range int32(groups) {
		want := []float64{1, 1, 1}
		for site := g * size; site < (g+1)*size; site++ {
			floats.Mul(want, table.row(table.P, site))
		}
		floats.Scale(1/floats.Sum(want), want)
		require.InDeltaSlice(t, want, table.row(s.Q, g*size+g%size), 1e-12)
	}
}

func TestBlocksAddUpAndThreadsChangeNothing(t *testing.T) {
	const size, sites = 2, 24_000 // several blocks of runs, and of factors
	table := randomTable(12, sites, 2)
	for _, link := range []string{"", `rule same: forall d, e: d.g = e.g -> label(d) = label(e) weight 1`} {
		text := `rule a: forall d: label(d) = "a" share 0.5 hard
			rule b: forall d: label(d) = "b" share 0.1 hard
			` + link
		threads := runtime.GOMAXPROCS(1)
		alone := apply(t, table, text, size)
		runtime.GOMAXPROCS(3)
		s := apply(t, table, text, size)
		runtime.GOMAXPROCS(threads)
		require.True(t, slices.Equal(alone.Q, s.Q) && alone.KL == s.KL && reflect.DeepEqual(alone.causes, s.causes))

		share, kl := 0.0, 0.0
		for site := range int32(sites) {
			p, q := table.row(table.P, site), table.row(s.Q, site)
			share, kl = share+q[0]/sites, kl+stat.KullbackLeibler(q, p)
			if link == "" && floats.Distance(p, q, 1) > 0.01 {
				require.NotEmpty(t, s.Causes(int(site)))
			}
		}
		require.InDelta(t, 0.499, share, exactPrecision)
		require.InDelta(t, share, s.Accounts[0].After, 1e-12)
		if link == "" {
			require.InEpsilon(t, kl, s.KL, 1e-10)
		}
	}
}

func TestMeanFieldDoesNotDependOnThreads(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(1))
	table := randomTable(13, 5000, 2)
	for _, text := range []string{
		`rule same: forall d, e: d.g = e.g -> label(d) = label(e) weight 0.5`,
		`rule some: forall s: exists i in s: tag(i) = "b" and i.n < 20 weight 3`,
	} {
		runtime.GOMAXPROCS(1)
		alone := apply(t, table, text, 25)
		require.NotEmpty(t, alone.Warnings, "it should need mean field")
		runtime.GOMAXPROCS(3)
		require.True(t, slices.Equal(alone.Q, apply(t, table, text, 25).Q), text)
	}
}

func TestATargetAtItsExtremeBarsOutcomesOfGroups(t *testing.T) {
	s := apply(t, randomTable(11, 9, 1), `
		rule same: forall d, e: d.g = e.g -> label(d) = label(e) weight 1
		rule none: forall d: label(d) = "a" share <= 0 hard`, 3)
	for row := range slices.Chunk(s.Q, 3) {
		require.Zero(t, row[0])
		require.InDelta(t, 1, floats.Sum(row), 1e-12)
	}
}

func TestAnUnusedRuleKeepsItsTarget(t *testing.T) {
	a := apply(t, randomTable(12, 3, 1), `rule none: forall d: d.n > 5 -> label(d) = "a"`, 3).Accounts[0]
	require.Equal(t, Unused, a.Status)
	require.InDelta(t, 1, a.Low, 1e-12)
}

// One large group agrees wholly or hardly at all.
func TestMeanFieldMeetsAShareShortOfFullAgreement(t *testing.T) {
	const size, outcomes = 60, 3
	table := Table{Outcomes: outcomes, P: slices.Repeat([]float64{0.334, 0.333, 0.333}, size)}
	s := apply(t, table, `rule same: forall d, e: d.g = e.g -> label(d) = label(e) share 0.38`, size)
	require.Equal(t, Met, s.Accounts[0].Status)
}
