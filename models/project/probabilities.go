package project

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/regbayes/regbayes/internal/kernel"
	"github.com/regbayes/regbayes/internal/parallel"
	"github.com/regbayes/regbayes/internal/suggest"
)

func (m *model) checkShape() error {
	classes := len(m.Classes)
	if classes < 2 {
		return fmt.Errorf("there are %d classes; at least 2 are needed", classes)
	}
	seen := map[string]bool{}
	for _, class := range m.Classes {
		if seen[class] {
			return fmt.Errorf("two classes are named %q", class)
		}
		seen[class] = true
	}
	if m.Len == 0 {
		m.Len = len(m.P) / classes
	}
	if len(m.P) != m.Len*classes {
		return fmt.Errorf("%d probabilities do not make %d rows of %d classes", len(m.P), m.Len, classes)
	}
	if m.Scheme != "" && m.Sequence == "" {
		return errors.New("--scheme is about tags, so it needs --sequence")
	}
	return nil
}

// normalise replaces P with a copy whose rows sum to 1, unless they already do.
func (m *model) normalise() error {
	if !m.Logits && m.isNormalised(m.rounding()) {
		return nil
	}
	fromRow := m.fromProbabilities
	if m.Logits {
		if fromRow, m.unnormalised = m.fromLogits, m.unnormalised || !m.isNormalised(m.roughness()); !m.unnormalised {
			m.warnings = append(m.warnings, "every row already lies in 0..1 and sums to 1; leave out --logits if these are probabilities")
		}
	}
	given, classes := m.P, len(m.Classes)
	m.P = kernel.Aligned[float64](len(given))
	return cmp.Or(parallel.Blocks(m.Len, parallel.Light, func(start, end int) error {
		copy(m.P[start*classes:], given[start*classes:end*classes])
		for row := start; row < end; row++ {
			if err := fromRow(m.row(row)); err != nil {
				return fmt.Errorf("%s: %w", m.place(row), err)
			}
		}
		return nil
	})...)
}

// roughness is how far from 1 a row may sum: what rounding to two decimals can do, up to a point.
func (m *model) roughness() float64 { return min(0.02+0.005*float64(len(m.Classes)), 0.1) }

// rounding is how far from 1 a normalised row may sum. Such a row is left alone, so that a second pass changes no digit.
func (m *model) rounding() float64 { return 1e-15 * float64(len(m.Classes)) }

func (m *model) isNormalised(within float64) bool {
	return !parallel.Any(m.Len, func(row int) bool {
		total := 0.0
		for _, p := range m.row(row) {
			if total += p; p < 0 {
				return true
			}
		}
		return !(math.Abs(total-1) <= within)
	})
}

func (m *model) fromProbabilities(row []float64) error {
	total, roughness := 0.0, m.roughness()
	for k, p := range row {
		if !(p >= 0 && p <= 1+roughness) {
			hint := "; pass --logits if these are logits or log probabilities"
			if math.IsNaN(p) {
				hint = ""
			}
			return fmt.Errorf("%s is %g, but a probability lies between 0 and 1%s", m.source(k), p, hint)
		}
		total += p
	}
	switch {
	case total == 0:
		return fmt.Errorf("%s are all 0; some class must be possible", m.allSources())
	case math.Abs(total-1) > roughness:
		return fmt.Errorf("%s sum to %.4g, not 1; pass --logits if they are logits, or --classes to choose the columns", m.allSources(), total)
	case math.Abs(total-1) > m.rounding():
		floats.Scale(1/total, row)
	}
	return nil
}

// leastProbability keeps a class possible, however low its logit, in case a hard rule needs it.
const leastProbability = 1e-300

func (m *model) fromLogits(row []float64) error {
	if k := slices.IndexFunc(row, func(x float64) bool { return !(x <= math.MaxFloat64) }); k >= 0 {
		return fmt.Errorf("%s is %g, but a logit is a finite number or -inf", m.source(k), row[k])
	}
	top := floats.Max(row)
	if math.IsInf(top, -1) {
		return fmt.Errorf("%s are all -inf; some class must be possible", m.allSources())
	}
	for k, logit := range row {
		if row[k] = 0; !math.IsInf(logit, -1) {
			row[k] = max(math.Exp(logit-top), leastProbability)
		}
	}
	floats.Scale(1/floats.Sum(row), row)
	return nil
}

func (m *model) source(class int) string {
	if class < len(m.sources) {
		return fmt.Sprintf("column %q", m.sources[class])
	}
	return fmt.Sprintf("class %q", m.Classes[class])
}

func (m *model) allSources() string {
	if m.sources != nil {
		return "columns " + suggest.List(m.sources)
	}
	return "classes " + suggest.List(m.Classes)
}
