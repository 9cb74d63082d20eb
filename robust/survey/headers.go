package survey

import (
	"regexp"
	"slices"
	"strings"

	"github.com/regbayes/regbayes/internal/table"
)

// questionCode is a heading that Qualtrics makes up, such as Q3 or Q1_2.
var questionCode = regexp.MustCompile(`^Q(ID)?\d|_\d+$`)

// joinHeaders reduces the header rows of a survey tool's export to one.
func (r *reader) joinHeaders(t *table.Table) {
	var isBetter func(heading, below string) bool
	switch {
	case firstCellIs(t, "ResponseId", "Response ID"), firstCellIs(t, "StartDate", "Start Date"), holdsImportIDs(t, 1):
		// Qualtrics writes a column's code, then its question.
		isBetter = func(heading, _ string) bool { return questionCode.MatchString(heading) && r.rules.find(heading) == "" }
	case firstCellIs(t, "Respondent ID", "") && firstCellIs(t, "Collector ID", ""):
		// SurveyMonkey writes a question, then the row of its grid, or else "Response".
		isBetter = func(_, below string) bool { return !strings.HasSuffix(below, "Response") }
	default:
		return
	}
	for c, heading := range t.Columns {
		if below := tidy(t.Cells[c][0]); below != "" && isBetter(heading, below) {
			t.Columns[c] = below
		}
	}
	if t.Skip(1); holdsImportIDs(t, 0) {
		t.Skip(1)
	}
}

func firstCellIs(t *table.Table, column, text string) bool {
	cells, _ := t.Column(column)
	return len(cells) > 0 && tidy(cells[0]) == text
}

// holdsImportIDs knows the last header row of Qualtrics.
func holdsImportIDs(t *table.Table, row int) bool {
	return row < t.Len() && slices.ContainsFunc(t.Cells, func(cells []string) bool { return strings.HasPrefix(cells[row], `{"ImportId"`) })
}
