package fol

import (
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/regbayes/regbayes/corpus"
)

func TestAGazetteerFindsWhatItsEntriesFindAlone(t *testing.T) {
	word := rapid.SampledFrom([]string{"new", "New", "YORK", "york", "yorks", "Iğdır", "IS", "U.S.", "café", "ne*", "a-b", ",", "ﬁn", "fin", "Cannot", "can", "not"})
	phrases := func(mostWords int) *rapid.Generator[[]string] {
		return rapid.SliceOfN(rapid.Map(rapid.SliceOfN(word, 1, mostWords), func(w []string) string { return strings.Join(w, " ") }), 1, 12)
	}
	settings := rapid.SampledFrom([]corpus.Text{{}, {Stem: true}, {Tokenized: true}, {Language: "tr"}})
	distinct := func(spans []span) []span {
		slices.SortFunc(spans, func(a, b span) int { return (a.start-b.start)*1000 + a.end - b.end })
		return slices.Compact(spans)
	}
	rapid.Check(t, func(t *rapid.T) {
		g := newGazetteer(phrases(3).Draw(t, "entries"))
		for range 3 {
			docs, err := corpus.New(phrases(15).Draw(t, "texts"), nil, corpus.Options{Text: settings.Draw(t, "settings")})
			require.NoError(t, err)
			x, occurs := newLexicon(docs, rapid.Bool().Draw(t, "as written")), make([]bool, len(g.entries))
			got := g.find(nil, x, occurs)
			var want []span
			for i, entry := range g.entries {
				alone := x.find(nil, x.slots(entry))
				require.Equal(t, alone != nil, occurs[i], entry)
				want = append(want, alone...)
			}
			require.Equal(t, distinct(want), distinct(got))
		}
	})
}
