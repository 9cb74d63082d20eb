package survey

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/regbayes/regbayes/internal/table"
)

// A Scale gives the answers that mean "never" and "always". The zero value is 0..1. An answer with a
// percent sign means the same on any scale.
type Scale struct{ Never, Always float64 }

func (s Scale) orDefault() Scale {
	if s == (Scale{}) {
		return Scale{0, 1}
	}
	return s
}

// MarshalText writes the scale as in "1..5".
func (s Scale) MarshalText() ([]byte, error) { return []byte(s.String()), nil }

func (s Scale) String() string {
	return fmt.Sprintf("%g..%g", s.orDefault().Never, s.orDefault().Always)
}

// UnmarshalText reads a scale such as "1..5".
func (s *Scale) UnmarshalText(text []byte) error {
	first, last, _ := strings.Cut(string(text), "..")
	never, hasNever := table.ParseNumber(first)
	always, hasAlways := table.ParseNumber(last)
	if !hasNever || !hasAlways || never == always || strings.HasPrefix(last, ".") || strings.Contains(string(text), "%") {
		return errors.New(`give the answers that mean "never" and "always", as in 1..5 or 0..100`)
	}
	*s = Scale{never, always}
	return nil
}

// belief maps a cell to 0..1. Its error completes a sentence about the cell.
func (s Scale) belief(cell string) (float64, error) {
	cell = unlabel(cell)
	number, ok := table.ParseNumber(cell)
	if !ok && max(s.Never, s.Always) < 1000 { // so "1,000" has one reading
		number, ok = table.ParseNumber(strings.Replace(cell, ",", ".", 1))
	}
	if !ok {
		return 0, fmt.Errorf("is not a number; give one in %s or a percentage, or leave it blank", s)
	}
	percent := strings.HasSuffix(cell, "%")
	if percent {
		s = Scale{}
	}
	s = s.orDefault()
	switch belief := (number - s.Never) / (s.Always - s.Never); {
	case belief >= 0 && belief <= 1:
		return max(belief, 0), nil // not −0
	case percent:
		return 0, errors.New("is outside 0% to 100%; correct it")
	}
	return 0, fmt.Errorf("is outside the scale %s; correct it, or give the survey's scale, as in --scale %s", s, likelyScale(number))
}

// A point of a scale is exported with its label, as in "5 - Always" or "1 (never)".
var labelled = regexp.MustCompile(`^(.*[\d%])\s*[-–—=:(]\s*\pL\D*$`)

func unlabel(cell string) string {
	if match := labelled.FindStringSubmatch(cell); match != nil {
		return match[1]
	}
	return cell
}

// likelyScale returns the first of the usual scales that holds a number.
func likelyScale(number float64) Scale {
	usual := []Scale{{1, 5}, {0, 10}, {0, 100}, {-2, 2}, {-100, 100}}
	return usual[max(0, slices.IndexFunc(usual, func(s Scale) bool { return s.Never <= number && number <= s.Always }))]
}

// isUnanswered knows how R, pandas and people write that there is no answer.
func isUnanswered(cell string) bool {
	return slices.Contains([]string{"", "na", "n/a", "#n/a", "nan", "null", "-", "?"}, strings.ToLower(strings.TrimSpace(cell)))
}
