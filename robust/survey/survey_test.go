package survey_test

import (
	"os"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/regbayes/regbayes/robust"
	"github.com/regbayes/regbayes/robust/survey"
)

// read writes r1.csv, r2.csv, … and reads their folder.
func read(t *testing.T, o survey.Options, files ...string) (*survey.Survey, error) {
	t.Chdir(t.TempDir())
	for i, text := range files {
		require.NoError(t, os.WriteFile("r"+string(rune('1'+i))+".csv", []byte(text), 0o600))
	}
	return survey.Read([]string{"."}, o)
}

var rules = []string{"roads", "bins"}

func TestLayoutsGiveTheSameAnswers(t *testing.T) {
	want := []robust.Answer{{Rule: "roads", Rater: "r1", Belief: 0.8}, {Rule: "bins", Rater: "r1", Belief: 1}, {Rule: "roads", Rater: "r2"}}
	for name, files := range map[string][]string{
		"long":      {"rule,rater,belief\nroads,r1,0.8\nbins,r1,1\nroads,r2,0\nbins,r2,\n"},
		"typed":     {"Rater;Rule;Belief\nr1;roads;0,8\nR1 ;bins;100 %\nr2; Ｒoads;0\nr2;bins;NA\n"},
		"wide":      {"who,roads,bins,why\nr1,80%,1,seen it\nr2,0,,\n"},
		"export":    {"ID,Start time,Email,Name,Duration (in seconds),Holds? [roads],Holds? [bins]\n1,9:00,anonymous,r1,50,.8,1\n2,9:10,anonymous,r2,61,0,\n"},
		"columns":   {"rule,formula,r1,r2\nroads,x,0.8,0\nbins,y,1,\n"},
		"pandas":    {",rule,description,r1,r2,Average\n0,roads,x,0.8,0,0.4\n1,bins,y,1,,1\n"},
		"summed":    {"rater,roads,bins\nr1,0.8,1\nr2,0,\nMean,0.4,1\n"},
		"named":     {"id,rule,Annotator,belief\n1,roads,r1,0.8\n2,bins,r1,1\n3,roads,r2,0\n"},
		"labels":    {"rater,roads,bins\nr1,80% (mostly),1 - Always\nr2,0 = never,\n"},
		"decimals":  {"rule;rater;belief\nroads;r1;0,800\nbins;r1;1,000\nroads;r2;0,000\n"},
		"microsoft": {"Id,Name,Holds?.roads,Holds?.bins\n1,r1,0.8,1\n2,r2,0,\n"},
		"qualtrics": {`StartDate,Status,ResponseId,ExternalReference,UserLanguage,Q1_1,bins
Start Date,Response Type,Response ID,External Data Reference,User Language,Holds? - roads,Are bins waste?
"{""ImportId"":""startDate""}",,,,,"{""ImportId"":""QID1_1""}","{""ImportId"":""QID2""}"
2024-01-02,0,r1,71,EN,0.8,1
2024-01-02,0,r2,72,EN,0,
`},
		"qualtrics by Excel": {"ResponseId,Q1_1,Q1_2\nResponse ID,Holds? - roads,Holds? – bins\nr1,0.8,1\nr2,0,\n"},
		"surveymonkey":       {"Respondent ID,Collector ID,First Name,Holds?,,Notes\n,,,roads,bins,Open-Ended Response\nr1,42,,0.8,1,\nr2,42,,0,,\n"},
		"sheets":             {"rule,formula,examples,belief\nroads,x,\"a, b\",0.8\nbins,y,c,1\n", "rule\tformula\texamples\tbelief\nroads\tx\ta\t0\nbins\ty\tc\t\n"},
	} {
		t.Run(name, func(t *testing.T) {
			for _, known := range [][]string{nil, rules} {
				s, err := read(t, survey.Options{Rules: known}, files...)
				require.NoError(t, err)
				assert.ElementsMatch(t, want, s.Answers)
			}
		})
	}
}

func TestPercentagesIgnoreTheScale(t *testing.T) {
	s, err := read(t, survey.Options{Scale: survey.Scale{Never: 5, Always: 1}}, "roads,bins\n2,75%\n")
	require.NoError(t, err)
	assert.Equal(t, []robust.Answer{{Rule: "roads", Rater: "r1.csv:2", Belief: 0.75}, {Rule: "bins", Rater: "r1.csv:2", Belief: 0.75}}, s.Answers)
}

func TestErrorsNameThePlaceAndTheFix(t *testing.T) {
	for text, want := range map[string]string{
		"rule,belief\nroads,4\n":                   `r1.csv:2: .* outside the scale 0\.\.1; .* --scale 1\.\.5`,
		"rule,belief\nroads,80\n":                  `r1.csv:2: .* --scale 0\.\.100`,
		"rule,belief\nroads,120%\n":                `r1.csv:2: .* outside 0% to 100%`,
		"rater,roads\nr1,high\n":                   `r1.csv:2: the belief "high" in rule "roads" is not a number`,
		"rule,belief\nraods,1\n":                   `r1.csv:2: no rule is named "raods"; did you mean "roads"\?`,
		"rater,raods\nr1,1\n":                      `r1.csv: the column "raods" .* did you mean "roads"\?`,
		"rule,belief\nroads,1\nRoads,0\n":          `r1.csv:3: rater "r1" already rated rule "roads" at r1.csv:2`,
		"email,roads\na@x.org,1\nA@x.org,0\n":      `r1.csv:3: rater "a@x.org" already rated`,
		"rater,roads,roads\nr1,1,0\n":              `two columns are named "roads"`,
		"rule,rater,belief\nroads,,1\n":            `r1.csv:2: .* lacks its rule or its rater`,
		"rule,rater,score\nroads,r1,1\n":           `has the columns .*"score"; beliefs are`,
		"rule,belief\nroads,1 in 5\n":              `is not a number`,
		"ResponseId,Q1\nResponse ID,roads\nr1,4\n": `r1.csv:3: .* outside the scale`,
		"rule,formula,belief\nroads,x,\n":          `holds no answers`,
	} {
		_, err := read(t, survey.Options{Rules: rules}, text)
		require.Error(t, err, text)
		assert.Regexp(t, want, err.Error())
	}
}
