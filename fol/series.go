package fol

import (
	"math"
	"slices"
)

// RowByRow reports whether the rules are [Rules.Local], and each has a fixed price. Such rules
// give the same answer on any part of the data as on all of it.
func (r *Rules) RowByRow() bool {
	rated := slices.ContainsFunc(Join(r).parts, func(p part) bool { return p.Verdicts != nil })
	solved := slices.ContainsFunc(r.Declared(), func(s Rule) bool { return s.Target.Kind != NoTarget || s.Weight.Kind == LearnedWeight })
	return !rated && !solved && r.Local()
}

// Local reports whether each rule's formula looks at one document at a time, and at no tags but those of
// one token or of two neighbours.
func (r *Rules) Local() bool {
	var faults faults
	x, local := newExpander(r, anyTags), !slices.ContainsFunc(Join(r).parts, func(p part) bool { return p.Predicates != nil })
	for _, s := range r.declarations(x, &faults).rules {
		faults.attempt(func() {
			formula := x.formula(s.formula)
			local = local && staysInDocument(formula) && chainsTags(formula)
		})
	}
	return local && faults == nil
}

// staysInDocument reports whether every variable but the first has a range, which the first then fixes.
// Pairs of tokens are ruled out, as they may be so many that a sample stands for them.
func staysInDocument(formula *node) bool {
	if formula.op != "forall" {
		return false
	}
	body := formula.args[0]
	if body.op == "forall" && (formula.variable.sort == tokenSort || body.args[0].op == "forall") {
		return false
	}
	return body.find(func(n *node) bool { return n.isQuantifier() && (len(n.args) == 1 || n.variable.sort == documentSort) }) == nil
}

// chainsTags reports whether a grounding's tags are at most those of two neighbours. More may be left
// to mean field, whose answer for a sentence depends on the others that it is solved with.
func chainsTags(formula *node) bool {
	for formula.op == "forall" {
		formula = formula.args[0]
	}
	isTag := func(n *node) bool { return n.isAtom() && unknownOfAtom[n.text] == UnknownTags }
	atoms, quantifiers := atomsOf(formula)
	var offsets []float64
	for _, atom := range atoms {
		if isTag(atom) {
			offsets = append(offsets, offsetOf(atom.args[0]))
		}
	}
	inner := slices.ContainsFunc(quantifiers, func(q *node) bool { return q.find(isTag) != nil })
	return !inner && (len(offsets) < 2 || slices.Max(offsets)-slices.Min(offsets) <= 1)
}

// offsetOf returns how far a token such as i - 1 lies from its variable, or NaN if the text does not say.
func offsetOf(token *node) float64 {
	switch {
	case token.op == opVariable:
		return 0
	case token.op == "+" && token.args[1].op == opNumber:
		return offsetOf(token.args[0]) + token.args[1].number
	case token.op == "-" && token.args[1].op == opNumber:
		return offsetOf(token.args[0]) - token.args[1].number
	}
	return math.NaN()
}

// A Series gathers the warnings of rules that are bound to one batch of the data after another, so that
// a word is missed only if every batch lacks it. The zero value is ready for the first batch.
type Series struct {
	batches  int
	notes    []*note
	warned   map[string]bool
	absences map[absence]*note
	occurs   map[matchedList][]bool // by entry
}

// A note is a warning. One of an absence lapses with the first batch that does not renew it.
type note struct {
	text    string
	through int // the last batch for which it holds
}

// An absence is something that a place in the rules needs, and the data lacks.
type absence struct {
	at      place
	subject string
}

type matchedList struct {
	*gazetteer
	asWritten bool
}

func (s *Series) next() {
	if s.batches++; s.batches == 1 {
		s.warned, s.absences, s.occurs = map[string]bool{}, map[absence]*note{}, map[matchedList][]bool{}
	}
}

func (s *Series) warn(text string) {
	if !s.warned[text] {
		s.warned[text], s.notes = true, append(s.notes, &note{text, math.MaxInt})
	}
}

// miss returns the note of an absence, or nil if an earlier batch had the thing.
func (s *Series) miss(a absence) *note {
	if s.batches == 1 && s.absences[a] == nil {
		s.absences[a] = &note{}
		s.notes = append(s.notes, s.absences[a])
	}
	n := s.absences[a]
	if n == nil || n.through < s.batches-1 {
		return nil
	}
	n.through = s.batches
	return n
}

// Warnings returns what looked wrong in the batches so far.
func (s *Series) Warnings() (warnings []string) {
	for _, n := range s.notes {
		if n.through >= s.batches {
			warnings = append(warnings, n.text)
		}
	}
	return warnings
}
