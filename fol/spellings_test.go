package fol_test

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/require"
)

// spellings holds, after the shape that they compile to, ways of writing one rule.
var spellings = [][]string{
	{
		"<nil>",
		`seed(1, {"ant", "bee"})`,
		`forall i: word(i) in {"ant", "bee"} -> topic(i) = 1`,
		`forall i: topic(i) != 1 -> not (word(i) = "ant" or "bee" = word(i))`,
		`forall d, s in d, i in s: word(i) != "ant" and word(i) != "bee" or topic(i) < 2`,
	},
	{
		"*fol.Pairs",
		`must_link({"ant", "bee"})`,
		`forall j, i: topic(j) != topic(i) -> word(i) != {"ant", "bee"} or not word(j) in {"ant", "bee"}`,
		`forall i, j: i < j and word(i) in {"ant", "bee"} and word(j) in {"ant", "bee"} -> topic(i) = topic(j)`,
		`forall i, j: word(i) in {"ant", "bee"} -> word(j) in {"ant", "bee"} -> i <= j or topic(i) = topic(j)`,
	},
	{
		"*fol.Pairs",
		`cannot_link("ant", "bee")`,
		`forall i, j: not (word(j) = "ant" and word(i) = "bee" and topic(j) = topic(i))`,
		`forall i, j: i != j and topic(i) = topic(j) -> word(i) != "ant" or word(j) != "bee"`,
	},
	{
		"*fol.Pairs",
		`exclusion(1, 2)`,
		`forall i, j in sentence(i): topic(i) = 2 -> topic(j) != 1`,
		`forall i, j: sentence(i) = sentence(j) -> topic(i) != 1 or topic(j) != 2`,
		`forall i, j: j in sentence(i) and topic(i) = 1 -> not topic(j) = 2`,
		`forall d, s in d, i in s, j in s: not (topic(i) = 1 and topic(j) = 2)`,
		`forall s, i in s, j: j in s -> not (topic(i) = 1 and topic(j) = 2)`,
		`forall s, i, j: i in s and j in s -> not (topic(i) = 1 and topic(j) = 2)`,
	},
	{
		"*fol.Pairs",
		`forall d, i in d, j in d: word(i) = word(j) and d.trust -> topic(i) = topic(j)`,
		`forall i, j in doc(i): topic(j) != topic(i) and j.trust -> word(j) != word(i)`,
		`forall i, j: j > i and doc(j) = doc(i) and i.trust and word(j) = word(i) -> topic(i) = topic(j)`,
	},
	{
		"*fol.Products",
		`inclusion(1, 2)`,
		`forall i: topic(i) = 1 -> exists j in sentence(i): topic(j) = 2`,
		`forall d, s in d, i in s: (forall j in s: topic(j) != 2) -> topic(i) != 1`,
		`forall s, i in s: not (topic(i) = 1 and not exists j in sentence(i): 2 = topic(j))`,
		`forall s, i in s: topic(i) = 1 -> exists j: j in s and topic(j) = 2`,
		`forall i: topic(i) = 1 -> exists j: sentence(j) = sentence(i) and topic(j) = 2`,
		`forall i: topic(i) = 1 -> not forall j: j in sentence(i) -> topic(j) != 2`,
	},
	{
		"*fol.Products",
		`forall d: exists i in d: word(i) = "ant" and topic(i) = 1`,
		`forall d: not forall i in d: word(i) = "ant" -> topic(i) != 1`,
		`forall d: exists i: topic(i) = 1 and d = doc(i) and word(i) = "ant"`,
	},
}

func TestEquivalentSpellingsCompileAlike(t *testing.T) {
	for _, group := range spellings {
		shape, grounded := group[0], false
		for seed := range 20 {
			g := newGenerator(t, uint64(seed), "topic", 12, 3)
			features, q := g.ground(t, group[1:]...), g.beliefs(false)
			want, wantTerms := evaluate(features[0], q)
			for i, f := range features {
				require.Equal(t, features[0].Groundings, f.Groundings, group[i+1])
				if f.Groundings == 0 {
					continue
				}
				require.Equal(t, shape, fmt.Sprintf("%T", f.Coupled), group[i+1])
				score, terms := evaluate(f, q)
				require.InDelta(t, want, score, 1e-9, group[i+1])
				for site, term := range terms {
					require.InDelta(t, wantTerms[site][0]-wantTerms[site][1], term[0]-term[1], 1e-9, group[i+1])
				}
				grounded = true
			}
		}
		require.True(t, grounded, group[1])
	}
}
