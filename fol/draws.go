package fol

import (
	"slices"
	"strings"

	"github.com/regbayes/regbayes/internal/suggest"
	"github.com/regbayes/regbayes/internal/table"
)

// parameterName spells theta[1,2] as Stan's files do: theta.1.2.
var parameterName = strings.NewReplacer("[", ".", ",", ".", "]", "", " ", "")

// ParameterKey returns one spelling for the names of a parameter, such as theta[1,2] and theta.1.2.
func ParameterKey(name string) string { return parameterName.Replace(name) }

// Parameters returns the indices in [Domain.Draws] of those that the rules use, in order of first use.
func (p *Program) Parameters() []int { return slices.Clip(p.world.parameters) }

func (c *compiler) draw(n *node) numberFunc {
	names := make([]string, len(c.Draws))
	for i, p := range c.Draws {
		names[i] = parameterName.Replace(p.Name)
	}
	i := table.Index(names, parameterName.Replace(n.text))
	if i < 0 {
		for i, p := range c.Draws {
			names[i] = p.Name
		}
		n.at.fail("the draws have no parameter %q; %s", n.text, suggest.Hint(n.text, "parameters", names))
	}
	if !slices.Contains(c.parameters, i) {
		c.parameters = append(c.parameters, i)
	}
	values := c.Draws[i].Values
	return func(e *env) float64 { return values[e.outcomes[0]] }
}
