// Package report puts results in the form that people read.
package report

import (
	"fmt"
	"io"
	"math"
	"slices"

	"golang.org/x/text/language"
	"golang.org/x/text/message"

	"github.com/regbayes/regbayes/internal/table"
	"github.com/regbayes/regbayes/posterior"
)

// WriteRules writes the rule table as CSV, at full precision.
func WriteRules(w io.Writer, rules []posterior.Account) error {
	t := table.NewWriter(w, table.CSV,
		[]string{"name", "groundings", "before", "after", "low", "high", "multiplier", "reliability", "status"})
	for _, r := range rules {
		t.Text(r.Name)
		t.Int(int(r.Groundings))
		for _, x := range []float64{r.Before, r.After, r.Low, r.High, r.Multiplier, r.Reliability} {
			t.Float(x)
		}
		t.Text(string(r.Status))
		t.EndRow()
	}
	return t.Flush()
}

// RuleTable returns a header and a row for each rule, rounded for reading; nil if there are no rules.
func RuleTable(rules []posterior.Account) [][]string {
	if len(rules) == 0 {
		return nil
	}
	rows := [][]string{{"rule", "groundings", "before", "after", "target", "multiplier", "status"}}
	for _, r := range rules {
		digits := r.Decimals()
		rows = append(rows, []string{
			r.Name, Count(r.Groundings), fixed(r.Before, digits), fixed(r.After, digits), target(r, digits),
			multiplier(r.Multiplier), string(r.Status),
		})
	}
	if slices.ContainsFunc(rules, func(r posterior.Account) bool { return !math.IsNaN(r.Reliability) }) {
		beforeStatus := len(rows[0]) - 1
		rows[0] = slices.Insert(rows[0], beforeStatus, "reliability")
		for i, r := range rules {
			rows[i+1] = slices.Insert(rows[i+1], beforeStatus, fixed(r.Reliability, 3))
		}
	}
	return rows
}

// multiplier keeps two figures of a small one: a pair rule's is shared among millions of groundings.
func multiplier(nats float64) string {
	switch size := math.Abs(nats); {
	case math.IsInf(size, 1):
		return "forbids"
	case size > 0 && size < 0.1:
		return fmt.Sprintf("%.2g", nats)
	}
	return fixed(nats, 2)
}

func fixed(x float64, digits int) string {
	if math.IsNaN(x) {
		return "-"
	}
	return fmt.Sprintf("%.*f", digits, x)
}

func target(r posterior.Account, digits int) string {
	switch low, high := fixed(r.Low, digits), fixed(r.High, digits); {
	case r.Low == r.High, math.IsNaN(r.Low):
		return low
	case math.IsInf(r.High, 1):
		return ">= " + low
	case math.IsInf(r.Low, -1):
		return "<= " + high
	default:
		return low + ".." + high
	}
}

// Count writes a number with commas between its thousands.
func Count[T int | int64](n T) string { return message.NewPrinter(language.English).Sprint(n) }

// Counted writes "1 topic" or "20 topics".
func Counted(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return Count(n) + " " + noun + "s"
}
