package fol

import (
	"encoding/json"
	"os"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/regbayes/regbayes/corpus"
)

var groundingCases = map[string]string{
	`seed(graphics, {"Jpeg", "gif", "poly*", "ray tracing"})`: "[1 0 0] Ray tracing polygons JPEG GIF",
	`seed({1, last}, "didn’t")`:                               "[1 0 1] did n't",
	`seed("mac", {"*a*p*e", "a *"})`:                          "[0 1 0] Apple a Quadra apple",
	`docseed(mac, stars, 1)`:                                  "[0 1 0] tracing the fast apple",

	`forall i: topic(i) = 2 or not {"apple"} = word(i)`:                                  "[0 1 0] Apple apple",
	`forall i: text(i) = "Apple" -> topic(i) != mac`:                                     "[1 0 1] Apple",
	`forall i: text(i) matches "^\p{Lu}+$" -> topic(i) >= mac`:                           "[0 1 1] JPEG GIF",
	`forall i: follows(i, {"not", "n't"}, 2) -> topic(i) = last`:                         "[0 0 1] load , very fast",
	`forall i: follows(i, "ray tracing") -> topic(i) = 1`:                                "[1 0 0] draws polygons .",
	`forall i: precedes(i, "very fast", 1) or precedes(i, "sells") -> topic(i) = 1`:      "[1 0 0] Apple not",
	`forall i: word(i - 1) = "the" -> topic(i) = 1`:                                      "[1 0 0] JPEG GIF fast",
	`forall i: word(i) = "ray" and word(i + 1) != "tracing" -> topic(i) = 1`:             "[1 0 0] Ray",
	`forall i: position(i) = 1 and doc(i).group = "MAC" -> topic(i) = 1`:                 "[1 0 0] Apple It Ray tracing",
	`forall d, i in d: d.stars * 2 = 5 and word(i) = "apple" -> topic(i) = 1`:            "[1 0 0] Apple",
	`forall d, i in d: "a" in d.tags and word(i) = "ray" -> topic(i) = 1`:                "[1 0 0] Ray",
	`forall d, i in d: word(i) in {"ray", "apple"} and d.trust -> topic(i) = 1`:          "[1 0.75 0.75] Ray [1 0 0] Apple Ray",
	`forall d, i in d: word(i) = "tracing" -> topic(i) = d.group`:                        "[1 0 0] tracing [0 1 0] tracing",
	`forall d, i in after(d, "but"): topic(i) = 1`:                                       "[1 0 0] the GIF did .",
	`forall d, i in d: word(i) = "ray" -> (topic(i) = 1 <-> i in before(d, "but"))`:      "[1 0 0] Ray",
	`forall s, i in s: has(s, "quadra") -> topic(i) = 1`:                                 "[1 0 0] Apple sells a Quadra .",
	`forall d, s in d, i in s: has(d, "but") and not has(s, "but") -> topic(i) = 1`:      "[1 0 0] Ray tracing draws polygons .",
	`forall i: (exists j in doc(i): word(j) = word(i) and j < i) -> topic(i) = 1`:        "[1 0 0] the did . .",
	`forall i: word(i) = "fast" and (forall j in doc(i): word(j) != "a") -> topic(i)=1`:  "[1 0 0] fast",
	`forall i: word(i) = "gif" and (exists j in doc(i): word(j) = "gif") -> topic(i)=1`:  "",
	`forall d, i in d: word(i)="apple" and (exists s in d: has(s, "not")) -> topic(i)=1`: "[1 0 0] Apple",
	`forall i: word(i) = "gif" -> avg(topic(i) = 1, topic(i) < 3)`:                       "[1 0.5 0] GIF",
	`forall d, i in after(d, "gif did"): 2 * topic(i)  mean 3`:                           "[2 4 6] .",
}

func TestGroundings(t *testing.T) {
	docs := testCorpus(t, corpus.Options{})
	for text, want := range groundingCases {
		_, features, err := run(t, "topics graphics, mac rule r: "+text)
		require.NoError(t, err, text)
		assert.Equal(t, want, describe(docs, features[0]), text)
	}
}

func TestDefinitionsDoNotCaptureVariables(t *testing.T) {
	_, features, err := run(t, `
		rule not: forall i: near_apple(i) -> topic(i) = 1
		let near_apple(j) = exists i in sentence(j): word(i) in fruit and position(j) = 2
		let fruit = {"apple"}`)
	require.NoError(t, err)
	assert.Equal(t, "[1 0 0] sells the", describe(testCorpus(t, corpus.Options{}), features[0]))
}

func TestOnlyModelledTokensHaveTopicsButGuardsSeeAll(t *testing.T) {
	docs := testCorpus(t, corpus.Options{})
	program, _, err := run(t, `rule r: forall i: follows(i, "not") -> topic(i) = 1`)
	require.NoError(t, err)
	features, err := program.Ground(contentOnly(docs))
	require.NoError(t, err)
	assert.Equal(t, "[1 0 0] fast", describe(docs, features[0]))
}

func TestRuleWordsAreStemmedLikeTheCorpus(t *testing.T) {
	docs := testCorpus(t, corpus.Options{Text: corpus.Text{Stem: true}})
	rules, err := Parse("t.rules", `rule r: seed(1, {"polygon", "drawing", "tracing*"})`)
	require.NoError(t, err)
	_, features, err := ground(rules, docs, Domain{Topics: 2})
	require.NoError(t, err)
	assert.Equal(t, "[1 0] tracing draws polygons tracing", describe(docs, features[0]))
}

func TestTopicNames(t *testing.T) {
	rules, err := Parse("t.rules", `topics a, b  topics service = {1, 4, 5}  topics good = {5}`)
	require.NoError(t, err)
	seeds := Seeds(Seed{Topic: "B", Word: "ray"}, Seed{Topic: "c d", Word: "gif"}, Seed{Topic: "6.0", Word: "apple"})
	program, features, err := ground(Join(rules, seeds), testCorpus(t, corpus.Options{}), Domain{Topics: 8})
	require.NoError(t, err)
	assert.Equal(t, []string{"service_1", "a", "b", "service_2", "good", "topic_6", "c d", "topic_8"}, program.Topics())
	assert.Equal(t, []float64{-1, -1, 0, -1, -1, -1, -1, -1}, features[0].Unary.Tables[0])
	assert.Equal(t, "topic_6", features[2].Name)
}

func TestAFittedModelKeepsItsTopicNames(t *testing.T) {
	docs := testCorpus(t, corpus.Options{})
	fitted := Domain{Topics: 3, Fitted: Seeds(Seed{Topic: "a", Word: "x"}, Seed{Topic: "b", Word: "y"})}
	rules, err := Parse("t.rules", `topics b  rule r: seed({b, topic_3}, "gif")`)
	require.NoError(t, err)
	_, features, err := ground(rules, docs, fitted)
	require.NoError(t, err)
	assert.Equal(t, "[0 1 1] GIF", describe(docs, features[0]))

	_, _, err = ground(Seeds(Seed{Topic: "new", Word: "gif"}), docs, fitted)
	assert.ErrorContains(t, err, `the model has no topic named "new"`)
}

func TestWarnings(t *testing.T) {
	program, _, err := run(t, "rule a: seed(1, {\"aplpe\", \"ray\"})\nrule b: docseed(1, group, \"graphic\")")
	require.NoError(t, err)
	assert.Equal(t, []string{
		`t.rules:1:18: "aplpe" never occurs; the nearest words that do: "apple"`,
		`t.rules:2:27: column "group" never holds "graphic"; did you mean "graphics"?`,
		`t.rules:2:6: rule b has no groundings: it applies nowhere in this data`,
	}, program.Warnings())
}

func TestSavedRulesNeedNoFileAndSkipAbsentColumns(t *testing.T) {
	folder := t.TempDir()
	list := writeFile(t, folder, "words.txt", "Apple\n\nray tracing\nzebra\n")
	parsed, err := ParseFile(writeFile(t, folder, "t.rules", `rule a: seed(1, file("words.txt")) rule b: docseed(1, absent, 1)`))
	require.NoError(t, err)
	saved, err := json.Marshal(parsed)
	require.NoError(t, err)
	assert.NotContains(t, string(saved), folder)
	require.NoError(t, os.Remove(list))

	var rules Rules
	require.NoError(t, json.Unmarshal(saved, &rules))
	docs := testCorpus(t, corpus.Options{})
	program, features, err := ground(&rules, docs, Domain{Topics: 2, Saved: true})
	require.NoError(t, err)
	require.Len(t, features, 1)
	assert.Equal(t, "[1 0] Ray tracing Apple apple", describe(docs, features[0]))
	assert.Equal(t, []string{`t.rules:1:41: rule b is skipped: this data has no column "absent"`}, program.Warnings())
	assert.Empty(t, program.Listed(), "a file brings no word back into the vocabulary")
}

func TestReadSeeds(t *testing.T) {
	folder := t.TempDir()
	rules, err := ReadSeeds(writeFile(t, folder, "s.csv", "My seeds;\r\n Word ;TOPIC\r\nray, gif;Art\r\n;\r\n1,000;art \r\n"), "")
	require.NoError(t, err)
	assert.Equal(t, []Seed{{"Art", "ray", 3}, {"Art", "gif", 3}, {"Art", "1,000", 5}}, rules.parts[0].Seeds)
	_, features, err := ground(rules, testCorpus(t, corpus.Options{}), Domain{Topics: 2})
	require.NoError(t, err)
	assert.Len(t, features, 1)

	for text, want := range map[string]string{
		"topic,word\na,x\n,y\n": "s.csv:3: this row lacks its topic or its word",
		"a,x\nb,y\n":            "with the header topic,word",
		"topic,word\n":          "has no seeds",
	} {
		_, err := ReadSeeds(writeFile(t, folder, "s.csv", text), "")
		assert.ErrorContains(t, err, want)
	}
}

func TestAWordSeededTwiceMayTakeEitherTopic(t *testing.T) {
	docs := testCorpus(t, corpus.Options{})
	seeds := Seeds(Seed{Topic: "b", Word: "gif"}, Seed{Topic: "b", Word: "apple"}, Seed{Topic: "a", Word: "GIF"})
	_, features, err := ground(seeds, docs, Domain{Topics: 3})
	require.NoError(t, err)
	require.Len(t, features, 2)
	assert.Equal(t, "a_or_b [1 1 0] GIF", features[0].Name+" "+describe(docs, features[0]))
	assert.Equal(t, "b [1 0 0] Apple apple", features[1].Name+" "+describe(docs, features[1]))
}

func TestMissingValuesLinkNoRows(t *testing.T) {
	docs, err := corpus.New(make([]string, 5), map[string][]string{"g": {"NA", "NA", "", "x", "X"}}, corpus.Options{})
	require.NoError(t, err)
	rules, err := Parse("t.rules", `rule a: forall d, e: d.g = e.g -> label(d) = label(e)  rule b: forall d: d.g = "NA" -> label(d) = "y"`)
	require.NoError(t, err)
	program, features, err := ground(rules, docs, Domain{Labels: []string{"y", "n"}})
	require.NoError(t, err)
	assert.EqualValues(t, 1, features[0].Groundings)
	assert.EqualValues(t, 2, features[1].Groundings, "it can still be asked for by name")
	assert.Contains(t, program.Warnings()[0], `"NA" in column "g" is taken for a missing value`)
}
