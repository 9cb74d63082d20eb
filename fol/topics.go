package fol

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/regbayes/regbayes/internal/suggest"
	"github.com/regbayes/regbayes/internal/table"
)

const (
	lastTopic    = "last"
	unnamedTopic = "topic_"
)

// topicNames holds the declared sets of topics. Topics count from 0 here and from 1 in rules.
type topicNames struct {
	count  int
	names  []string // in order of declaration
	sets   map[string][]int
	shown  []string // each topic's name in output
	fitted bool     // the topics exist already, so a new name cannot claim one
}

// declareAll gives the sets their numbers first, then each bare name the lowest number left.
func (t *topicNames) declareAll(declared []topicDeclaration, x *expander, faults *faults) {
	taken := make([]bool, t.count)
	declared = slices.Clone(declared)
	slices.SortStableFunc(declared, func(a, b topicDeclaration) int { return boolInt(a.set == nil) - boolInt(b.set == nil) })
	for i, d := range declared {
		faults.attempt(func() {
			var set []int
			switch free := slices.Index(taken, false); {
			case d.set != nil:
				set = t.constant(x.formula(d.set))
			case t.fitted:
				set = t.constant(&node{op: opName, at: d.name.at, text: d.name.text})
			case free >= 0:
				set = []int{free}
			default:
				d.name.at.fail("no topic is left for %q: there are %d; ask for at least %d (-k)", d.name.text, t.count, t.count+len(declared)-i)
			}
			for _, k := range set {
				taken[k] = true
			}
			t.declare(d.name, set, x)
		})
	}
	if !t.fitted {
		t.shown = t.show()
	}
}

func (t *topicNames) declare(name token, set []int, x *expander) {
	key := strings.ToLower(name.text)
	if key == "" || t.fitted && slices.Equal(t.sets[key], set) {
		return // a seed's topic number, which is taken but not named; or a name that the model has
	}
	if d, isLet := x.definitions[name.text]; t.sets[key] != nil || isLet && d.params == nil {
		name.at.fail("%q is already defined; choose another name", name.text)
	}
	t.names, t.sets[key] = append(t.names, name.text), set
}

// show names each topic after the smallest set that holds it, numbered within a larger set.
func (t *topicNames) show() []string {
	shown, sizes := make([]string, t.count), make([]int, t.count)
	for _, name := range t.names {
		set := t.sets[strings.ToLower(name)]
		for i, k := range set {
			if sizes[k] == 0 || len(set) < sizes[k] {
				shown[k], sizes[k] = name, len(set)
				if len(set) > 1 {
					shown[k] = fmt.Sprint(name, "_", i+1)
				}
			}
		}
	}
	for k := range shown {
		if shown[k] == "" {
			shown[k] = fmt.Sprint(unnamedTopic, k+1)
		}
		for sizes[k] != 1 && t.sets[strings.ToLower(shown[k])] != nil {
			shown[k] += "_"
		}
	}
	return shown
}

// constant returns the topics that a name, a number or a set of them stands for.
func (t *topicNames) constant(n *node) []int {
	var set []int
	for _, m := range n.members() {
		if !m.isLiteral() && m.op != opName {
			m.at.fail("expected a topic's name or number, found %s", m.kind())
		}
		topics, err := t.lookup(m.text)
		if err != nil {
			m.at.fail("%v", err)
		}
		set = append(set, topics...)
	}
	slices.Sort(set)
	return slices.Compact(set)
}

func (t *topicNames) lookup(name string) ([]int, error) {
	name = strings.TrimSpace(name)
	if set, ok := t.sets[strings.ToLower(name)]; ok {
		return set, nil
	}
	if name == lastTopic {
		return []int{t.count - 1}, nil
	}
	if k := slices.Index(t.shown, name); k >= 0 {
		return []int{k}, nil
	}
	switch number, ok := table.ParseNumber(name); {
	case !ok && t.fitted:
		return nil, fmt.Errorf("the model has no topic named %q; %s", name, suggest.Hint(name, "topics", t.shown))
	case !ok && len(t.names) == 0:
		return nil, fmt.Errorf("no topic named %q; declare it in the rule file: topics %s", name, name)
	case !ok:
		return nil, fmt.Errorf("no topic named %q; %s", name, suggest.Hint(name, "declared topics", t.names))
	case number < 1 || number != math.Trunc(number):
		return nil, fmt.Errorf("there is no topic %s; topics are numbered 1 to %d", name, t.count)
	case number > float64(t.count):
		return nil, fmt.Errorf("there is no topic %s among %d; use 1 to %d, or ask for more topics (-k)", name, t.count, t.count)
	default:
		return []int{int(number) - 1}, nil
	}
}

func boolInt(b bool) int {
	if b {
		return 1
	}
	return 0
}
