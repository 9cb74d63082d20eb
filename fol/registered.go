package fol

import (
	"fmt"
	"slices"

	"github.com/regbayes/regbayes/corpus"
)

// A Predicate is a truth value, from 0 to 1, that Go code observes. Each argument is a token, a
// sentence (by its first token) or a document, numbered as in the corpus. It is not called on a token
// past the edge of a sentence, where it is false.
type Predicate func(docs *corpus.Corpus, args ...int) float64

// With returns the rules with a predicate that they can call by name. A saved model keeps the name,
// but not the code.
func (r *Rules) With(name string, p Predicate) *Rules {
	return Join(r, &Rules{parts: []part{{Name: "predicates", Predicates: []string{name}, code: map[string]Predicate{name: p}}}})
}

// predicates returns the registered ones by name. Those of a saved model are nil.
func (r *Rules) predicates() map[string]Predicate {
	all := map[string]Predicate{}
	for _, p := range Join(r).parts {
		for _, name := range p.Predicates {
			all[name] = p.code[name]
		}
	}
	return all
}

func (c *compiler) registered(n *node) numberFunc {
	predicate := c.predicates[n.text]
	if predicate == nil {
		n.at.fail("the predicate %s is Go code, which a saved model does not hold; give the rules again", n.text)
	}
	places, args := make([]placeFunc, len(n.args)), make([]int, len(n.args))
	for i, arg := range n.args {
		if !arg.kind().isSort() {
			arg.mismatch("a token, a sentence or a document")
		}
		places[i] = c.place(arg, arg.kind())
	}
	return func(e *env) float64 {
		for i, place := range places {
			args[i] = place(e)
		}
		if slices.Contains(args, nowhere) {
			return 0
		}
		return clampTruth(predicate(c.docs, args...))
	}
}

// lacks describes a column or a predicate that a formula needs and cannot have, or returns "".
func (w *world) lacks(formula *node) (lack string) {
	formula.find(func(n *node) bool {
		if n.op == opColumn && !n.isDraw() && w.docs != nil && w.findColumn(n) == nil {
			lack = fmt.Sprintf("this data has no column %q", n.text)
		} else if n.op == opRegistered && w.predicates[n.text] == nil {
			lack = fmt.Sprintf("its predicate %s is Go code", n.text)
		}
		return lack != ""
	})
	return lack
}
