package corpus

import (
	"flag"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/regbayes/regbayes/internal/gather"
)

func mustNew(t require.TestingT, settings Text, texts ...string) *Corpus {
	c, err := New(texts, nil, Options{Text: settings})
	require.NoError(t, err)
	return c
}

// spell joins words with spaces.
func spell(c *Corpus, words []Word) string {
	spelled := make([]string, len(words))
	for i, w := range words {
		spelled[i] = c.Words()[w]
	}
	return strings.Join(spelled, " ")
}

func TestWords(t *testing.T) {
	for text, want := range map[string]string{
		"Didn’t can't WON'T":            "did n't ca n't wo n't",
		"ca n't wo n't Cannot cannot.":  "ca n't wo n't can not can not .",
		"-lrb- so -RRB-":                "( so )",
		"did n't , it 's":               "did n't , it 's",
		"room's shouldn't've 1990's":    "room 's should n't 've 1990 's",
		"'so' 'd' dogs' O'Brien c'mon":  "' so ' ' d ' dogs ' o'brien c'mon",
		"room.The it.I bed.Don't":       "room . the it . i bed . do n't",
		"U.S. e.g., Ph.D. 3.5 1,000.":   "u.s. e.g. , ph.d. 3.5 1,000 .",
		"ASP.NET notes.txt":             "asp.net notes.txt",
		"Note:see _very_ a_b well-made": "note : see _ very _ a_b well - made",
		"L’hôtel dell'arte aujourd'hui": "l' hôtel dell' arte aujourd'hui",
		"l' hôtel":                      "l' hôtel",
		"<Jo.B@example.org>, @jo a@b":   "< jo.b@example.org > , @ jo a @ b",
		"(https://example.org/a?b=1).":  "( https://example.org/a?b=1 ) .",
		"see:www.example.org/a, www.":   "see : www.example.org/a , www .",
		"Straße ΟΔΟΣ Cafe\u0301 ﬁne ™":  "straße οδος café fine ™",
		"a\u00a0b\u200bc\x07 d\u00ade":  "a b c de",
	} {
		c := mustNew(t, Text{}, text)
		assert.Equal(t, want, spell(c, c.Tokens()))
		assert.Equal(t, strings.Fields(want), c.Normalize(text))
	}
}

func TestSettingsShapeWords(t *testing.T) {
	assert.Equal(t, []string{"Didn’t", "room.The"}, mustNew(t, Text{Tokenized: true}, "").Normalize(" Didn’t\troom.The"))
	assert.Equal(t, []string{"ışık", "için"}, mustNew(t, Text{Language: "tr"}, "").Normalize("IŞIK İçin"))
	stemmed := mustNew(t, Text{Stem: true}, "")
	assert.Equal(t, []string{"ray", "trace", "www.example.org/rooms"}, stemmed.Normalize("Ray Tracing www.example.org/rooms"))
	assert.Equal(t, "tracing's*", stemmed.Fold("Tracing’s*"))
	assert.Equal(t, "Tracing*", mustNew(t, Text{Tokenized: true}, "").Fold("Tracing*"))
}

func TestFormsAndSpans(t *testing.T) {
	c := mustNew(t, Text{}, "", "Room room", " ", "bed", "")
	assert.Equal(t, []string{"Room", "room", "bed"}, c.Forms())
	assert.Equal(t, []Word{0, 0, 1}, c.Tokens())
	assert.Equal(t, 1, c.Form(1))
	assert.Equal(t, []int{1, 1, 3}, []int{c.DocumentOf(0), c.DocumentOf(1), c.DocumentOf(2)})
	start, end := c.Span(3)
	assert.Equal(t, []int{2, 3}, []int{start, end})
	w, ok := c.Lookup("bed")
	assert.True(t, ok)
	assert.Equal(t, Word(1), w)
	_, ok = c.Lookup("Room")
	assert.False(t, ok)
}

func TestTokensAndSentencesCoverTheText(t *testing.T) {
	require.NoError(t, flag.Set("rapid.seed", "1"))
	pieces := strings.Split("a|The|l|n|t|s|I|U.S|'|’|ʼ|.|.|!|)|:|_|@|://|www.|3|é|\u0301|中| | |\n", "|")
	rapid.Check(t, func(t *rapid.T) {
		text := strings.Join(rapid.SliceOfN(rapid.SampledFrom(pieces), 0, 200).Draw(t, "pieces"), "")
		c := mustNew(t, Text{Stem: true}, text)
		require.Equal(t, strings.Join(strings.Fields(text), ""), strings.NewReplacer(" ", "", "|", "").Replace(showSentences(c)))
		require.NotContains(t, c.Words(), "")
	})
}

func TestChunksAreFields(t *testing.T) {
	piece := rapid.SampledFrom([]string{" ", "\n", "\t", "\u00a0", "\u3000", "\x01", "\b", "\r", "\x0e", "\x1f", "\u0085", "à", "\x7f", "!", "é", "語", "word", "a-longer-one", strings.Repeat("x", 64)})
	rapid.Check(t, func(t *rapid.T) {
		text := strings.Join(rapid.SliceOfN(piece, 0, 80).Draw(t, "pieces"), "")
		c := mustNew(t, Text{Tokenized: true}, text)
		require.Equal(t, strings.Join(strings.Fields(text), "|"), strings.Join(gather.At(c.Forms(), c.tokenForms), "|"))
	})
}

// prose makes documents of invented words with a Zipfian spread.
func prose(documents int) []string {
	random := rand.New(rand.NewPCG(1, 2))
	ranks := rand.NewZipf(random, 1.2, 2, 100_000)
	endings := []string{" ", " ", " ", " ", " ", " ", "s ", ", ", "'s ", ". The "}
	texts := make([]string, documents)
	for d := range texts {
		var text []byte
		for range random.IntN(300) {
			for rank := ranks.Uint64() + 700; rank > 0; rank /= 26 {
				text = append(text, 'a'+byte(rank%26))
			}
			text = append(text, endings[random.IntN(len(endings))]...)
		}
		texts[d] = string(text)
	}
	return texts
}

func TestThreadsChangeNothing(t *testing.T) {
	texts := prose(500)
	require.Len(t, cut(texts, 4), 4)
	one, err := New(texts, nil, Options{Threads: 1})
	require.NoError(t, err)
	four, err := New(texts, nil, Options{Threads: 4})
	require.NoError(t, err)
	assert.Equal(t, one.Words(), four.Words())
	assert.Equal(t, one.Forms(), four.Forms())
	assert.Equal(t, one.Tokens(), four.Tokens())
	assert.Equal(t, showSentences(one), showSentences(four))
}

func BenchmarkTokenize(b *testing.B) {
	texts := prose(10_000)
	b.SetBytes(totalBytes(texts))
	for b.Loop() {
		_, err := New(texts, nil, Options{Threads: 1})
		require.NoError(b, err)
	}
}

func BenchmarkNormalize(b *testing.B) {
	c := mustNew(b, Text{}, "")
	for b.Loop() {
		c.Normalize("Ray Tracing")
	}
}

func TestLanguagesWithSymbolsAreWords(t *testing.T) {
	c, err := New([]string{"x"}, nil, Options{})
	require.NoError(t, err)
	assert.Equal(t, []string{"c++", "/", "c#", ",", "a", "#", "1", "count", "+", "+"}, c.Normalize("C++/C#, a#1 count++"))
}
