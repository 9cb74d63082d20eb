package lda

import "math"

// A rule may need any one of a sentence's tokens to take a topic. Under mean field the first to be
// visited would, however ill it suits. So the loose rules' pull on a token rises by steps, and the
// likeliest token yields before the others feel it in full.
const (
	pullStep   = 3 // nats
	mostEasing = 5 // visits after a pass

	ruledLag = 3 * pullStep // for a token with a rule of its own, whose multiplier may not have risen yet
)

// A tether is how hard the loose rules have pulled a token so far, in nats.
type tether float32

func newTethers(cellOf []cellAddress) []tether {
	tethers := make([]tether, len(cellOf))
	for member, at := range cellOf {
		if at.class != 0 {
			tethers[member] = -ruledLag
		}
	}
	return tethers
}

// ease scales logs down so that none is more than a step beyond the tether, and reports whether it had to.
func (t *tether) ease(logs []float64, topics []int) bool {
	most := max(float64(*t)+pullStep, 1)
	top := highest(logs, topics, most)
	if top == most {
		return false
	}
	for _, k := range topics {
		logs[k] *= most / top
	}
	*t += pullStep
	return true
}

// atStake reports whether logs pull a token to some topic, or bear on one that it may well take.
func atStake(q, logs []float64, topics []int) bool {
	const leastPull, leastStake = 1, 1e-2
	stake := 0.0
	for _, k := range topics {
		if logs[k] > leastPull {
			return true
		}
		stake += q[k] * math.Abs(logs[k])
	}
	return stake > leastStake
}

// passLoosely tilts some of the loose tier's members, by run, and finds its rules' scores. While any was
// eased it goes back over those with something at stake.
func (n *linkage) passLoosely(runs [][]int32) {
	n.pass(n.loose, func(v *visitor, run int) {
		members := runs[run]
		for visits, eased := 0, true; eased && visits <= mostEasing; visits++ {
			staked := n.staked[run][:0] // overwrites members only behind the visit
			eased = false
			v.begin(members, visits == 0)
			for _, member := range members {
				v.ask(member)
				eased = n.tethers[member].ease(v.logs, v.tier.named) || eased
				if v.tilt(member); atStake(v.q, v.logs, v.tier.named) {
					staked = append(staked, member)
				}
			}
			members, n.staked[run] = staked, staked
		}
	})
}
