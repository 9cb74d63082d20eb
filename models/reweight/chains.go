package reweight

import (
	"errors"
	"fmt"
	"math"
	"os"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/regbayes/regbayes/fol"
	"github.com/regbayes/regbayes/internal/table"
)

// A chain is one file, with its columns in the order of the first file's.
type chain struct {
	*table.Table
	skipped int // rows at the top that are not draws
}

type chains []chain

func readChains(paths []string, o ReadOptions) (all chains, err error) {
	if len(paths) == 0 {
		return nil, errors.New("there are no files of draws")
	}
	for i, path := range paths {
		if slices.ContainsFunc(paths[:i], func(other string) bool { return sameFile(path, other) }) {
			return nil, fmt.Errorf("%s: is given twice, which would count its draws twice", table.Name(path))
		}
		c, err := readChain(path, o)
		if err == nil && i > 0 {
			err = c.align(all[0])
		}
		if err != nil {
			return nil, err
		}
		all = append(all, c)
	}
	return all, nil
}

func sameFile(a, b string) bool {
	first, errA := table.Stat(a)
	second, errB := table.Stat(b)
	return a == b || errA == nil && errB == nil && os.SameFile(first, second)
}

func readChain(path string, o ReadOptions) (chain, error) {
	t, err := table.Read(path, table.Options{Encoding: o.Encoding, Columns: o.Columns, Tabular: true, Comments: true})
	if err != nil {
		return chain{}, err
	}
	c := chain{t, leadingRows(t)}
	_, firstName := table.ParseNumbers(t.Columns)
	switch {
	case t.Len() == 0:
		return c, fmt.Errorf("%s: there are no draws", t.Path)
	case t.Len() == c.skipped:
		return c, fmt.Errorf("%s: holds only warm-up; let the sampler finish, or leave this chain out", t.Path)
	case firstName < 0 && o.Columns == nil && !slices.Contains(t.Columns, "0"): // pandas numbers columns from 0
		return c, fmt.Errorf("%s: starts with numbers, not a header; name the columns, as in --columns mu,tau", t.Path)
	}
	return c, nil
}

// align puts the chain's columns in the order of the first chain's.
func (c chain) align(first chain) error {
	unmatched := make(map[string]int, len(c.Columns))
	for i, name := range c.Columns {
		unmatched[fol.ParameterKey(name)] = i
	}
	order := make([]int, len(first.Columns))
	for i, name := range first.Columns {
		at, ok := unmatched[fol.ParameterKey(name)]
		if !ok {
			return missingColumn(c, first, name)
		}
		order[i] = at
		delete(unmatched, fol.ParameterKey(name))
	}
	for _, name := range c.Columns {
		if _, extra := unmatched[fol.ParameterKey(name)]; extra {
			return missingColumn(first, c, name)
		}
	}
	c.Select(order)
	c.Columns = first.Columns
	return nil
}

func missingColumn(lacks, has chain, name string) error {
	return fmt.Errorf("%s: has no column %q, but %s has; give only chains of one model", lacks.Path, name, has.Path)
}

// place returns "file:line" for a draw.
func (all chains) place(draw int) string {
	if first := all[0]; draw >= first.Len()-first.skipped {
		return all[1:].place(draw - first.Len() + first.skipped)
	}
	return all[0].Place(draw + all[0].skipped)
}

// cells joins the chains' draws of one column.
func (all chains) cells(column int) []string {
	parts := make([][]string, len(all))
	for i, c := range all {
		parts[i] = c.Cells[column][c.skipped:]
	}
	if len(parts) == 1 {
		return parts[0]
	}
	return slices.Concat(parts...)
}

// numeric marks the cells that their files hold as numbers.
func (all chains) numeric(column int) (marks []bool) {
	draws := 0
	for _, c := range all {
		own, more := c.Numeric(c.Columns[column]), c.Len()-c.skipped
		marks, draws = table.AppendNumeric(marks, draws, own[min(c.skipped, len(own)):], more), draws+more
	}
	return marks
}

// typed is cells with their types.
func (all chains) typed(column int) table.Typed {
	parts := make([]table.Typed, len(all))
	for i, c := range all {
		parts[i] = c.Typed(column).From(c.skipped)
	}
	return table.Concat(parts)
}

// columns joins the chains and reads their numbers. A column that is mostly numbers must be all numbers.
func (all chains) columns() ([]Column, error) {
	names := all[0].Columns
	cells, columns := make([][]string, len(names)), make([]Column, len(names))
	numerals, numeric := make([][]string, len(names)), make([][]bool, len(names))
	for i := range names {
		cells[i], numeric[i] = all.cells(i), all.numeric(i)
		numerals[i] = table.Numerals(cells[i], numeric[i])
	}
	values, bad := table.ParseFloats(numerals)
	for i, name := range names {
		if row := bad[i]; row >= 0 {
			if 2*floats.Count(math.IsNaN, values[i]) < len(values[i]) {
				return nil, fmt.Errorf("%s: column %q holds %.40q, where a number is needed; mend or remove the row", all.place(row), name, cells[i][row])
			}
			values[i] = nil
		}
		for row, isNumber := range numeric[i] {
			if !isNumber {
				cells[i][row] = numerals[i][row] // which ParseFloats may have respelt
			}
		}
		columns[i] = Column{name, cells[i], values[i]}
	}
	return columns, nil
}
