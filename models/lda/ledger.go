package lda

import (
	"cmp"
	"errors"
	"math"
	"slices"

	"github.com/regbayes/regbayes/posterior"
)

// A ledger is what the rules did in some documents, in the guide's order.
type ledger struct {
	entries  []entry
	warnings []string
}

type entry struct {
	posterior.Goal
	declared                  int // its place in the file
	linked                    bool
	before, after, multiplier float64 // before is NaN unless it was measured
}

// ledger records the rules' shares in a state that has landed.
func (st *steering) ledger(warnings []string) *ledger {
	book := &ledger{warnings: warnings}
	scores := st.scores(st.state.classMass(len(st.classes)), len(st.goals))
	if st.linkage != nil {
		st.linkage.rescore(scores)
	}
	for l, share := range st.sharesOf(scores) {
		book.entries = append(book.entries, entry{st.goals[l], st.declared[l], st.linked[l], math.NaN(), share, st.mu[l]})
	}
	return book
}

// entry returns a rule's entry, or the zero one.
func (book *ledger) entry(name string) (e entry) {
	if l, ok := slices.BinarySearchFunc(book.entries, name, func(e entry, name string) int { return cmp.Compare(e.Name, name) }); ok {
		e = book.entries[l]
	}
	return e
}

func (book *ledger) setBefore(shares []float64) {
	for l, share := range shares {
		book.entries[l].before = share
	}
}

// merge adds the ledger of other documents to one that may be nil, weighing each side by its groundings. A warning stays if
// both sides have it: a rule that applies nowhere in one batch may apply in the next.
func (book *ledger) merge(other *ledger) *ledger {
	if book == nil {
		return other
	}
	book.warnings = slices.DeleteFunc(book.warnings, func(w string) bool { return !slices.Contains(other.warnings, w) })
	for l, added := range other.entries {
		e := &book.entries[l]
		if e.Groundings == 0 {
			*e = added
			continue
		}
		e.Groundings += added.Groundings
		part := float64(added.Groundings) / float64(e.Groundings)
		blend := func(own *float64, other float64) {
			if part > 0 && *own != other && !math.IsNaN(other) {
				*own = (1-part)**own + part*other
			}
		}
		blend(&e.before, added.before)
		blend(&e.after, added.after)
		blend(&e.multiplier, added.multiplier)
		blend(&e.Low, added.Low)
		blend(&e.High, added.High)
		e.linked = e.linked || added.linked
	}
	return book
}

// accounts reports on the rules in the order of their file. There is no proof that linked rules can
// hold, so a hard one that fell short is an error here.
func (book *ledger) accounts() (accounts []posterior.Account, err error) {
	accounts = make([]posterior.Account, len(book.entries))
	for _, e := range book.entries {
		within := precision
		if e.linked && e.Low < e.High {
			within = linkedPrecision
		}
		a := e.Account(e.before, e.after, e.multiplier, within)
		if accounts[e.declared] = a; a.Status == posterior.Limited && math.IsInf(e.Box, 1) {
			err = errors.Join(err, e.Errorf(`the hard rule %s reached only %.4g beside the other rules, and its target is %.4g to %.4g; narrow it, or drop "hard"`,
				a.Name, a.After, a.Low, a.High))
		}
	}
	return accounts, err
}
