package posterior

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
)

// While every message and every edge is at least this, no product of them can underflow.
const (
	leastMessage = 1e-200
	leastEdge    = 1e-100
)

// A transition holds the steps that may lead to one position of a chain.
type transition struct {
	edges []edge  // in order of from
	shift float64 // the largest log
	steep bool    // some weight is below leastEdge
}

// An edge leads from one outcome to the next, with weight = exp(log − shift).
type edge struct {
	from, to    int32
	log, weight float64
}

// set reads log weights, a row for each previous outcome. −Inf forbids a step.
func (t *transition) set(logs []float64, outcomes int) {
	t.edges, t.shift, t.steep = t.edges[:0], floats.Max(logs), false
	for i, log := range logs {
		if !math.IsInf(log, -1) {
			weight := math.Exp(log - t.shift)
			t.edges = append(t.edges, edge{int32(i / outcomes), int32(i % outcomes), log, weight})
			t.steep = t.steep || weight < leastEdge
		}
	}
}

// A chain is a sequence of unknowns, in which a path weighs the product of its weights and its
// edges. It keeps its buffers from one sequence to the next.
type chain struct {
	outcomes int
	weights  []float64     // positions × outcomes
	steps    []*transition // into each position; the first leads from outcome 0 of a position before it

	entry transition
	// ahead is the weight of all that follows an outcome, its own weight included, and behind what
	// ahead sums to over the edges from each previous outcome. Each position has its own scale.
	ahead, behind []float64
	inLogs        bool
	moves, row    []float64
	back          []int32
}

// reset makes room for a sequence, whose weights and later steps the caller fills in.
func (c *chain) reset(positions, outcomes int) {
	c.outcomes = outcomes
	c.weights, c.steps = resized(c.weights, positions*outcomes), resized(c.steps, positions)
	for k := len(c.entry.edges); k < outcomes; k++ {
		c.entry.edges = append(c.entry.edges, edge{to: int32(k), weight: 1})
	}
	c.entry.edges, c.steps[0] = c.entry.edges[:outcomes], &c.entry
}

func (c *chain) at(rows []float64, t int) []float64 { return rows[t*c.outcomes:][:c.outcomes] }

// marginals writes each position's distribution to q and returns log Z. If no path is allowed, it
// returns −Inf and leaves q alone.
func (c *chain) marginals(q []float64) (logZ float64) {
	c.ahead, c.behind = resized(c.ahead, len(q)), zeroed(c.behind, len(q))
	logZ, ok := c.backward()
	if c.inLogs = !ok; c.inLogs {
		logZ = c.backwardInLogs()
	}
	if math.IsInf(logZ, -1) {
		return logZ
	}
	clear(q)
	for t, step := range c.steps {
		previous, row, moves := c.before(q, t), c.at(q, t), c.conditionals(t)
		for i := range step.edges {
			e := &step.edges[i]
			row[e.to] += previous[e.from] * moves[i]
		}
	}
	return logZ
}

var certain = []float64{1}

// before returns the marginals from which the edges into position t lead.
func (c *chain) before(q []float64, t int) []float64 {
	if t == 0 {
		return certain
	}
	return c.at(q, t-1)
}

// backward passes scaled messages. It gives up before any of them could underflow.
func (c *chain) backward() (logZ float64, ok bool) {
	logs := newLogSum()
	for t, step := range slices.Backward(c.steps) {
		ahead, behind, total := c.at(c.ahead, t), c.at(c.behind, t), 0.0
		for k, w := range c.at(c.weights, t) {
			rest := 1.0
			if t+1 < len(c.steps) {
				rest = c.behind[(t+1)*c.outcomes+k]
			}
			if ahead[k] = w * rest; ahead[k] < leastMessage && w > 0 && rest > 0 {
				return 0, false
			}
			total += ahead[k]
		}
		if total == 0 || step.steep {
			return 0, false
		}
		floats.Scale(1/total, ahead)
		logs.add(total, 1)
		logs.addLog(step.shift)
		for i, edges := 0, step.edges; i < len(edges); {
			from, sum := edges[i].from, 0.0
			for ; i < len(edges) && edges[i].from == from; i++ {
				sum += edges[i].weight * ahead[edges[i].to]
			}
			behind[from] = sum
		}
	}
	return logs.value(), true
}

// backwardInLogs is backward for any weights, at the price of an exponential for each edge.
func (c *chain) backwardInLogs() (logZ float64) {
	for t, step := range slices.Backward(c.steps) {
		ahead, behind := c.at(c.ahead, t), c.at(c.behind, t)
		for k, w := range c.at(c.weights, t) {
			if ahead[k], behind[k] = math.Log(w), math.Inf(-1); t+1 < len(c.steps) {
				ahead[k] += c.behind[(t+1)*c.outcomes+k]
			}
		}
		for _, e := range step.edges {
			behind[e.from] = max(behind[e.from], e.log+ahead[e.to])
		}
		c.row = zeroed(c.row, c.outcomes)
		for _, e := range step.edges {
			if !math.IsInf(ahead[e.to], -1) {
				c.row[e.from] += math.Exp(e.log + ahead[e.to] - behind[e.from])
			}
		}
		for k, sum := range c.row {
			behind[k] += math.Log(sum)
		}
	}
	return c.behind[0]
}

// conditionals returns the probability of each edge into position t, given the outcome that it
// leaves. It follows marginals, and its result lasts until the next call.
func (c *chain) conditionals(t int) []float64 {
	edges, ahead, behind := c.steps[t].edges, c.at(c.ahead, t), c.at(c.behind, t)
	c.moves, c.row = resized(c.moves, len(edges)), resized(c.row, c.outcomes)
	moves, inverses := c.moves[:len(edges)], c.row
	if c.inLogs {
		for i, e := range edges {
			if moves[i] = 0; !math.IsInf(ahead[e.to], -1) {
				moves[i] = math.Exp(e.log + ahead[e.to] - behind[e.from])
			}
		}
		return moves
	}
	for k, sum := range behind {
		if inverses[k] = 0; sum > 0 {
			inverses[k] = 1 / sum
		}
	}
	for i := range edges {
		e := &edges[i]
		moves[i] = e.weight * ahead[e.to] * inverses[e.from]
	}
	return moves
}

// viterbi finds the path with the largest sum of logs, positions × outcomes, and of its edges' logs.
// If no path is allowed, the sum is −Inf and reach is the first position that none arrives at.
// It overwrites logs.
func (c *chain) viterbi(logs []float64, path []int32) (sum float64, reach int) {
	c.back, c.row = resized(c.back, len(logs)), resized(c.row, c.outcomes)
	for t, step := range c.steps {
		row := c.at(logs, t)
		if t > 0 {
			previous, best, back := c.at(logs, t-1), c.row, c.back[t*c.outcomes:]
			for k := range best {
				best[k] = math.Inf(-1)
			}
			for i := range step.edges {
				if e := &step.edges[i]; previous[e.from]+e.log > best[e.to] {
					best[e.to], back[e.to] = previous[e.from]+e.log, e.from
				}
			}
			floats.Add(row, best)
		}
		path[t] = int32(floats.MaxIdx(row))
		if sum = row[path[t]]; math.IsInf(sum, -1) {
			return sum, t
		}
	}
	for t := len(c.steps) - 1; t > 0; t-- {
		path[t-1] = c.back[t*c.outcomes+int(path[t])]
	}
	return sum, len(c.steps)
}

// bestPath is viterbi on the chain's own weights, which it overwrites.
func (c *chain) bestPath(path []int32) (logWeight float64, reach int) {
	for i, w := range c.weights {
		c.weights[i] = math.Log(w)
	}
	return c.viterbi(c.weights, path)
}

// resized returns n elements of any value, in buffer if it has room.
func resized[T any](buffer []T, n int) []T { return slices.Grow(buffer[:0], n)[:n] }

// roomFor makes room for n more values by doubling. The growth of append leaves far more garbage.
func roomFor[T any](values []T, n int) []T {
	if len(values)+n <= cap(values) {
		return values
	}
	return slices.Grow(values, len(values)+n)
}
