package project

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"gonum.org/v1/gonum/floats"

	"github.com/regbayes/regbayes/corpus"
	"github.com/regbayes/regbayes/internal/kernel"
	"github.com/regbayes/regbayes/internal/suggest"
	"github.com/regbayes/regbayes/internal/table"
)

const classPrefix = "p_"

// A File is a model's output as read from a table.
type File struct {
	Input
	Warnings []string

	classOf []int         // for each column, its class or −1
	typed   []table.Typed // for each column that is passed through
}

// Read reads a table in any format that [corpus.Read] takes. The probabilities are in the columns named
// p_CLASS or, if classes are given, CLASS or p_CLASS for each. One column is enough for two classes:
// the second is the one without a column, or else not_CLASS.
//
// The columns that [File.Write] adds are left out, so its output can be read again.
func Read(path string, classes []string, cfg Config) (*File, error) {
	t, err := table.Read(path, cfg.forTable(classes))
	if err != nil {
		return nil, err
	}
	return fileOf(t, classes, cfg)
}

func (cfg Config) forTable(classes []string) table.Options {
	expect := []string{cmp.Or(cfg.TextColumn, "text"), cmp.Or(cfg.IDColumn, "id"), cmp.Or(cfg.LabelColumn, "label")}
	for _, class := range classes {
		expect = append(expect, classPrefix+class)
	}
	return table.Options{Encoding: cfg.Encoding, Columns: cfg.Columns, Expect: expect, Tabular: true, Threads: cfg.Threads}
}

func fileOf(t *table.Table, classes []string, cfg Config) (*File, error) {
	if t.Len() == 0 {
		return nil, fmt.Errorf("%s: there are no rows", t.Path)
	}
	f := &File{Input: Input{Rows: corpus.Rows{Len: t.Len(), Columns: slices.Clone(t.Columns), Cells: t.Cells, Place: t.Place, Numeric: t.Numeric}}}
	columns, err := f.findClasses(classes)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", t.Path, err)
	}
	if err := f.parse(columns, cfg.Logits); err != nil {
		return nil, err
	}
	f.typed = make([]table.Typed, len(f.Columns))
	for column, k := range f.classOf {
		if k < 0 {
			f.typed[column] = t.Typed(column)
		}
	}
	f.dropAdded(t.Path)
	return f, nil
}

// findClasses sets the classes, and returns the column of each or −1.
func (f *File) findClasses(named []string) (columns []int, err error) {
	for _, class := range named {
		class = strings.TrimSpace(class)
		column := table.Index(f.Columns, classPrefix+class)
		if column < 0 {
			column = table.Index(f.Columns, class)
			class = cmp.Or(classOfColumn(class), class)
		}
		if column >= 0 && slices.Contains(columns, column) {
			return nil, fmt.Errorf("--classes names the column %q twice", f.Columns[column])
		}
		f.Classes, columns = append(f.Classes, class), append(columns, column)
	}
	for column, name := range f.Columns {
		if class := classOfColumn(name); class != "" && len(named) == 0 {
			f.Classes, columns = append(f.Classes, class), append(columns, column)
		}
	}
	missing := slices.Index(columns, -1)
	switch {
	case len(columns) == 0:
		return nil, fmt.Errorf("no column is named p_CLASS; name those that hold the probabilities with --classes; the columns are %s", suggest.List(f.Columns))
	case missing >= 0 && (len(columns) != 2 || slices.Max(columns) < 0 || f.hasOtherClass(columns)):
		class := f.Classes[missing]
		return nil, fmt.Errorf("no column is named %q or %q (--classes); the columns are %s", classPrefix+class, class, suggest.List(f.Columns))
	case len(columns) == 1:
		f.Classes, columns, f.negation = append(f.Classes, "not_"+f.Classes[0]), append(columns, -1), true
	}
	f.classOf = slices.Repeat([]int{-1}, len(f.Columns))
	for k, column := range columns {
		if column >= 0 {
			f.classOf[column] = k
		}
	}
	for _, column := range columns {
		if column < 0 {
			column = slices.Max(columns)
		}
		f.sources = append(f.sources, f.Columns[column])
	}
	return columns, nil
}

// hasOtherClass reports whether a p_ column is left over, so that a class without one is a misspelling.
func (f *File) hasOtherClass(columns []int) bool {
	for column, name := range f.Columns {
		if classOfColumn(name) != "" && !slices.Contains(columns, column) {
			return true
		}
	}
	return false
}

// classOfColumn returns what follows p_, or "".
func classOfColumn(name string) string {
	if n := len(classPrefix); len(name) > n && strings.EqualFold(name[:n], classPrefix) {
		return strings.TrimSpace(name[n:])
	}
	return ""
}

func (f *File) parse(columns []int, logits bool) error {
	var cells [][]string
	for _, column := range columns {
		if column >= 0 {
			cells = append(cells, f.Numerals(column))
		}
	}
	values, bad := table.ParseFloatRows(cells)
	if slices.Max(bad) >= 0 || floats.HasNaN(values) {
		for k, row := range bad {
			for at := 0; row < 0 && at < f.Len; at++ {
				if math.IsNaN(values[at*len(cells)+k]) {
					row = at
				}
			}
			if row >= 0 {
				return fmt.Errorf("%s: column %q holds %.60q, which is not a number; every row needs one for each class", f.Place(row), f.sources[k], cells[k][row])
			}
		}
	}
	if missing := slices.Index(columns, -1); missing >= 0 {
		return f.complete(values, missing, logits)
	}
	f.P = values
	return nil
}

// complete adds the class that a binary model leaves out. Against its logit, that class has 0.
func (f *File) complete(given []float64, missing int, logits bool) error {
	f.P = kernel.Large[float64](2 * len(given))
	for row, x := range given {
		other := 0.0
		switch {
		case logits && math.IsInf(x, 1):
			x, other = 0, math.Inf(-1)
		case logits:
		case x < 0 || x > 1:
			return fmt.Errorf("%s: column %q is %g, but a probability lies between 0 and 1; pass --logits if these are log odds", f.Place(row), f.sources[0], x)
		default:
			other = 1 - x
		}
		f.P[2*row+missing], f.P[2*row+1-missing] = other, x
	}
	return nil
}
