package fol

import "slices"

// Unknown is what a model infers.
type Unknown string

// The unknowns, one for each kind of [Domain].
const (
	UnknownTopics Unknown = "topics"
	UnknownLabels Unknown = "labels"
	UnknownTags   Unknown = "tags"
	UnknownDraws  Unknown = "draws"
)

var unknownOfAtom = map[string]Unknown{
	"topic": UnknownTopics, "label": UnknownLabels, "agrees": UnknownLabels, "tag": UnknownTags, "kind": UnknownTags, "near": UnknownTags,
}

// An Outline is what formulas speak of, as far as their text tells. Each list is sorted.
type Outline struct {
	Unknown    Unknown  // that of most rules; topics if no rule has one
	Outcomes   []string // the topics, labels and tags that are named
	Kinds      []string // the names that kind(i) is compared with
	Parameters []string // of the draws
	Columns    []string
	Words      []string   // words, phrases and wildcards
	Lists      [][]string // more of them, from each file(...), as they were read
	Tokens     bool       // some rule may look at a document's tokens
	Near       bool       // some rule calls near(i, j)
	ValidTags  bool       // some rule calls valid_tags()
}

// anyTags lets valid_tags() expand where the scheme does not matter.
var anyTags = Domain{Tags: []string{"B-X"}}

// Outline needs no data, so it can decide how data is read. It passes over the rules whose definitions
// do not expand, which [Bind] reports.
func (r *Rules) Outline() Outline {
	x := newExpander(r, anyTags)
	var formulas []*node
	for _, s := range r.declarations(x, &faults{}).rules {
		new(faults).attempt(func() { formulas = append(formulas, x.formula(s.formula)) })
	}
	o := outline(formulas...)
	o.ValidTags = x.validTags != nil
	return o
}

func outline(formulas ...*node) Outline {
	o, votes := Outline{Unknown: UnknownTopics}, map[Unknown]int{}
	for _, formula := range formulas {
		formula.walk(o.include)
		if atom := formula.find((*node).isAtom); atom != nil {
			unknown := UnknownDraws
			if !atom.isDraw() {
				unknown = unknownOfAtom[atom.text]
			}
			if votes[unknown]++; votes[unknown] > votes[o.Unknown] {
				o.Unknown = unknown
			}
		}
	}
	for _, list := range []*[]string{&o.Outcomes, &o.Kinds, &o.Parameters, &o.Columns, &o.Words} {
		slices.Sort(*list)
		*list = slices.Compact(*list)
	}
	return o
}

func (o *Outline) include(n *node) bool {
	add := func(list *[]string, constants *node) {
		if constants.isConstant() {
			for _, m := range constants.members() {
				if m.op != opList || list != &o.Words {
					*list = append(*list, m.values()...)
				} else if !slices.ContainsFunc(o.Lists, func(other []string) bool { return slices.Equal(other, m.values()) }) {
					o.Lists = append(o.Lists, m.values())
				}
			}
		}
	}
	o.Tokens = o.Tokens || n.op == opRegistered || n.isQuantifier() && n.variable.sort != documentSort ||
		n.op == opCall && !slices.Contains([]string{"label", "column", "avg"}, n.text)
	switch {
	case n.isDraw():
		o.Parameters = append(o.Parameters, n.text)
	case n.isCall("near"):
		o.Near = true
	case n.op == opColumn:
		o.Columns = append(o.Columns, n.text)
	case slices.ContainsFunc([]string{"has", "follows", "precedes", "before", "after"}, n.isCall):
		add(&o.Words, n.args[1])
	case n.op == "=" || n.op == "!=" || n.op == "in":
		switch subject, object := n.sides(); {
		case subject.isCall("kind"):
			add(&o.Kinds, object)
		case subject.isCategory():
			add(&o.Outcomes, object)
		case subject.kind() == wordKind:
			add(&o.Words, object)
		}
	}
	return true
}

// Declared returns each rule's name and knobs, as they are written.
func (r *Rules) Declared() (rules []Rule) {
	for _, s := range r.declarations(newExpander(r, Domain{}), &faults{}).rules {
		if !r.omits(s.Name) {
			rules = append(rules, s.Rule)
		}
	}
	return rules
}
