package project

import (
	"slices"
	"time"

	"github.com/regbayes/regbayes/posterior"
)

// A Summary is a [Result] without its rows.
type Summary struct {
	Rows, Changed int
	Classes       []string
	Rules         []posterior.Account
	KL, Gap       float64
	Before, After Scores
	Scheme        string
	Warnings      []string

	Computing, Writing time.Duration // in [Stream], where they overlap each other and the reading
}

// Summarise sums up the file's result.
func (f *File) Summarise(r *Result) *Summary {
	s := &Summary{}
	s.add(f, r)
	return s
}

func (s *Summary) add(f *File, r *Result) {
	if s.Rows == 0 {
		s.Classes, s.Scheme, s.Rules = f.Classes, r.Scheme, slices.Clone(r.Rules)
	} else {
		for l, a := range r.Rules {
			s.Rules[l] = s.Rules[l].Pool(a)
		}
	}
	s.Rows, s.KL, s.Gap, s.Warnings = s.Rows+f.Len, s.KL+r.KL, s.Gap+r.Gap, slices.Concat(f.Warnings, r.Warnings)
	s.Before, s.After = r.Before, r.After
	for row := range f.Len {
		if r.Changed(row) {
			s.Changed++
		}
	}
}
