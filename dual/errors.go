package dual

import "fmt"

// An InfeasibleError reports hard rules that no distribution can satisfy.
type InfeasibleError struct {
	// Rules contains the conflict, in increasing order.
	Rules []int
	// Min and Max bound what the expectation can reach, if there is one rule.
	Min, Max float64
}

func (e *InfeasibleError) Error() string {
	if len(e.Rules) == 1 {
		return fmt.Sprintf("hard rule %d cannot hold: its expectation can only reach [%g, %g]", e.Rules[0], e.Min, e.Max)
	}
	return fmt.Sprintf("hard rules %v cannot hold together", e.Rules)
}

// A NotConvergedError accompanies the best result that the solver could reach.
type NotConvergedError struct {
	Gap float64 // the duality gap of that result, in nats
}

func (e *NotConvergedError) Error() string {
	return fmt.Sprintf("the multipliers did not converge: the duality gap is %.3g nats", e.Gap)
}
