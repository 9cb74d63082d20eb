package slda

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"gonum.org/v1/gonum/stat"

	"github.com/regbayes/regbayes/corpus"
	"github.com/regbayes/regbayes/internal/labels"
	"github.com/regbayes/regbayes/internal/suggest"
	"github.com/regbayes/regbayes/internal/table"
)

const (
	mostClasses   = 200
	largestNumber = 1e100 // its square must be finite
)

// A response is each document's number, or the index of its class; NaN where it has none.
type response struct {
	values  []float64
	classes []string // nil for numbers

	mean, deviation float64 // of numbers
}

func isKnown(value float64) bool { return !math.IsNaN(value) }

func (y *response) first() int { return slices.IndexFunc(y.values, isKnown) }

func (y *response) headCount() int { return max(len(y.classes), 1) }

// standard returns a document's number in standard deviations from the mean.
func (y *response) standard(d int) float64 { return (y.values[d] - y.mean) / y.deviation }

// outcome returns what a head is regressed on: the number, or 1 in the head's class and 0 outside it.
func (y *response) outcome(head, d int) float64 {
	switch {
	case y.classes == nil:
		return y.values[d]
	case int(y.values[d]) == head:
		return 1
	}
	return 0
}

// readResponse reads a column to fit to. It holds numbers if most of its cells do.
func readResponse(docs *corpus.Corpus, name string, asClasses bool) (*response, error) {
	c, err := findColumn(docs, name)
	if err != nil {
		return nil, err
	}
	var y *response
	if asClasses || !c.mostlyNumbers() {
		y = c.classes(nil)
	} else if y, err = c.numbers("; if its cells name classes, add --classes"); err != nil {
		return nil, err
	}
	first, known := y.first(), slices.DeleteFunc(slices.Clone(y.values), math.IsNaN)
	switch {
	case slices.Min(known) == slices.Max(known):
		return nil, c.errorf(first, "is %q here and wherever it is filled in, so there is nothing to predict; check --response", c.cells[first])
	case len(y.classes) > mostClasses || len(y.classes) == len(known):
		return nil, c.errorf(first, "has %d different texts in %d cells, such as %.40q; a response holds numbers, or up to %d classes that recur",
			len(y.classes), len(known), c.cells[first], mostClasses)
	}
	y.mean, y.deviation = stat.PopMeanStdDev(known, nil)
	return y, nil
}

// A column is the cells of a response, not all of them empty.
type column struct {
	docs  *corpus.Corpus
	name  string
	cells []string
}

func findColumn(docs *corpus.Corpus, name string) (c column, err error) {
	cells, ok := docs.Column(name)
	if !ok {
		return c, fmt.Errorf("%s: there is no column %q for the response; %s", docs.Place(0), name, suggest.Hint(name, "columns", docs.Columns()))
	}
	c = column{docs, name, make([]string, len(cells))}
	for d, cell := range cells {
		c.cells[d] = strings.TrimSpace(cell)
	}
	if slices.Max(c.cells) == "" {
		return c, c.errorf(0, "is empty here and in every other row; fill in some responses")
	}
	return c, nil
}

func (c column) errorf(d int, format string, args ...any) error {
	return fmt.Errorf("%s: column %q %s", c.docs.Place(d), c.name, fmt.Sprintf(format, args...))
}

func (c column) mostlyNumbers() bool {
	lead := 0
	for _, cell := range c.cells {
		// With its marks gone, even the ambiguous "1,234" is a number.
		if _, ok := table.ParseNumber(strings.ReplaceAll(cell, ",", "")); ok {
			lead++
		} else if cell != "" {
			lead--
		}
	}
	return lead >= 0
}

func (c column) numbers(hint string) (*response, error) {
	values, bad := table.ParseNumbers(c.docs.Numerals(c.name))
	if bad < 0 {
		bad = slices.IndexFunc(values, func(v float64) bool { return math.Abs(v) > largestNumber })
	}
	if bad >= 0 {
		return nil, c.errorf(bad, "holds numbers, but %.40q cannot be read as one; correct it, or leave it empty%s", c.cells[bad], hint)
	}
	return &response{values: values}, nil
}

// classes puts the known classes first.
func (c column) classes(known []string) *response {
	classes, classOf := labels.Classes(c.cells, known)
	y := &response{values: make([]float64, len(c.cells)), classes: classes}
	for d, class := range classOf {
		if y.values[d] = float64(class); class == labels.None {
			y.values[d] = math.NaN()
		}
	}
	return y
}
