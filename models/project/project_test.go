package project_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/regbayes/regbayes/corpus"
	"github.com/regbayes/regbayes/fol"
	"github.com/regbayes/regbayes/models/project"
	"github.com/regbayes/regbayes/posterior"
)

func parse(t testing.TB, text string) *fol.Rules {
	rules, err := fol.Parse("test.rules", text)
	require.NoError(t, err)
	return rules
}

// classShares returns random logits, and a rule for the share of each class.
func classShares(t testing.TB, rows, classes int) (project.Input, *fol.Rules) {
	rng, in := rand.New(rand.NewPCG(1, 2)), project.Input{P: make([]float64, rows*classes)}
	for i := range in.P {
		in.P[i] = 2 * rng.NormFloat64()
	}
	var text strings.Builder
	for k := range classes {
		in.Classes = append(in.Classes, "c"+strconv.Itoa(k))
		fmt.Fprintf(&text, "rule r%d: forall d: label(d) = \"c%d\" share %g\n", k, k, float64(2*(k+1))/float64(classes*(classes+1)))
	}
	return in, parse(t, text.String())
}

func TestClassSharesAreMet(t *testing.T) {
	const rows, classes = 2000, 4
	in, rules := classShares(t, rows, classes)
	given := slices.Clone(in.P)
	r, err := project.Apply(t.Context(), in, rules, project.Config{Logits: true})
	require.NoError(t, err)
	require.Equal(t, given, in.P)
	shares := make([]float64, classes)
	for i, q := range r.Q {
		shares[i%classes] += q / rows
	}
	require.InDeltaSlice(t, []float64{0.1, 0.2, 0.3, 0.4}, shares, 0.001001)
	require.Less(t, r.Gap, 1e-6)
	require.Equal(t, posterior.Met, r.Rules[0].Status)
	require.True(t, math.IsNaN(r.After.Accuracy))
}

// sentence is one sentence whose likeliest tags are those given, with these labels.
func sentence(classes []string, likeliest, labels string) project.Input {
	in := project.Input{Classes: classes}
	for tag := range strings.FieldsSeq(likeliest) {
		row := slices.Repeat([]float64{0.1 / float64(len(classes))}, len(classes))
		row[slices.Index(classes, tag)] += 0.9
		in.P = append(in.P, row...)
	}
	cells := strings.Fields(labels)
	in.Rows = corpus.Rows{Columns: []string{"s", "label"}, Cells: [][]string{make([]string, len(cells)), cells}, Sequence: "s"}
	return in
}

func TestSchemeAndSpans(t *testing.T) {
	classes := []string{"O", "B-X", "I-X"}
	for _, c := range []struct {
		likeliest, labels, scheme string
		f1                        float64
	}{
		{"I-X O I-X B-X", "NA NA NA NA", "IOB1", math.NaN()},
		{"B-X I-X O B-X", "NA NA NA NA", "IOB2", math.NaN()},
		{"I-X O I-X I-X", "B-X O B-X B-X", "IOB2", 0.4},
		{"B-X O B-X B-X", "I-X O I-X NA", "IOB1", 1},
	} {
		r, err := project.Apply(t.Context(), sentence(classes, c.likeliest, c.labels), nil, project.Config{})
		require.NoError(t, err)
		require.Equal(t, c.scheme, r.Scheme, c.likeliest)
		require.InDelta(t, c.f1, r.Before.F1, 1e-12, c.likeliest)
	}
}

func TestListsLendEachOtherTheirKinds(t *testing.T) {
	in := sentence([]string{"O", "S-ORG", "S-LOC"}, "O S-ORG O S-ORG O S-LOC", "O S-ORG O S-ORG O S-ORG")
	in.Columns, in.Cells = append(in.Columns, "text"), append(in.Cells, strings.Fields("1. Juventus 2. Ajax 3. Barcelona"))
	r, err := project.Apply(t.Context(), in, parse(t, "rule lists: forall i, j: counterpart(i, j) -> near(i, j)"), project.Config{})
	require.NoError(t, err)
	require.EqualValues(t, 6, r.Rules[0].Groundings)
	require.Equal(t, []int32{0, 1, 0, 1, 0, 1}, r.Predicted)
}

func BenchmarkMillionRows(b *testing.B) {
	in, rules := classShares(b, 1e6, 10)
	for b.Loop() {
		_, err := project.Apply(b.Context(), in, rules, project.Config{Logits: true})
		require.NoError(b, err)
	}
}
