package lda

import (
	"cmp"
	"context"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/regbayes/regbayes/internal/kernel"
)

// revive tries to mend two poor fits that sweeps alone never leave. A seeded topic may hold its seeds
// beside some other theme; it then trades places with the topic of the seeds' documents. And some topics
// may hold two themes while others hold none; each of the smallest then takes half of a large one's
// documents. revive sweeps after each attempt, and calls keep if it was a gain. After a loss it stops,
// and leaves the state as it is.
func (t *trainer) revive(ctx context.Context, keep func()) {
	const mostAttempts, sweeps = 6, 12
	best := t.freeLikelihood()
	for attempt := range uint64(mostAttempts) {
		if trades := t.chooseTrades(); trades != nil {
			t.trade(trades)
		} else if splits := t.chooseSplits(); splits != nil {
			t.split(splits, rand.NewPCG(t.cfg.Seed, ^attempt))
		} else {
			return
		}
		t.recount()
		for sweep := 1; sweep <= sweeps && ctx.Err() == nil; sweep++ {
			if t.steering.steer(sweep); sweep < sweeps {
				t.sweep(t.steering.tilts, pass{overshoot: coolingOvershoot})
			} else {
				t.sweep(t.steering.tilts, pass{})
			}
		}
		t.recount()
		likelihood := t.freeLikelihood()
		if likelihood <= best {
			return
		}
		best = likelihood
		keep()
	}
}

// chooseTrades pairs each topic that rules ask for with the one that its ruled tokens' documents favour,
// where they favour it far more.
func (t *trainer) chooseTrades() (trades [][2]int) {
	const farMore = 2
	pulls, company := make([][]pull, len(t.steering.tilts)), map[int][]float64{}
	for class, tilt := range t.steering.tilts {
		pulls[class] = pullsOf(tilt)
	}
	t.eachPull(pulls, func(cell kernel.Cell, p pull) {
		if company[p.topic] == nil {
			company[p.topic] = make([]float64, t.topics)
		}
		for k, count := range t.docCounts[int(cell.Doc)*t.width:][:t.topics] {
			if k == p.topic {
				count -= cell.Count * kernel.Unit
			}
			company[p.topic][k] += float64(cell.Count*p.strength*count) / (t.totals[k] + 1)
		}
	})
	taken := slices.Clone(t.asked)
	for k, isAsked := range t.asked {
		if isAsked && company[k] != nil {
			if favoured := floats.MaxIdx(company[k]); !taken[favoured] && company[k][favoured] > farMore*company[k][k] {
				trades, taken[favoured] = append(trades, [2]int{k, favoured}), true
			}
		}
	}
	return trades
}

func (s *state) trade(trades [][2]int) {
	s.editRows(func(_ kernel.Cell, psi []uint16) {
		for _, pair := range trades {
			psi[pair[0]], psi[pair[1]] = psi[pair[1]], psi[pair[0]]
		}
	})
	for _, pair := range trades {
		s.alpha[pair[0]], s.alpha[pair[1]] = s.alpha[pair[1]], s.alpha[pair[0]]
	}
}

// A split gives a spare topic half of a parent's documents.
type split struct{ spare, parent int }

// chooseSplits pairs the smallest topics with the largest, while both stand out. It spares no topic
// that rules ask for.
func (t *trainer) chooseSplits() (splits []split) {
	const small, large = 0.6, 1.2 // of the median
	bySize := indexes(t.topics)
	slices.SortStableFunc(bySize, func(a, b int) int { return cmp.Compare(t.totals[a], t.totals[b]) })
	median := t.totals[bySize[t.topics/2]]
	for _, k := range bySize {
		parent := bySize[t.topics-1-len(splits)]
		if t.totals[k] < small*median && t.totals[parent] > large*median && (t.asked == nil || !t.asked[k]) {
			splits = append(splits, split{k, parent})
		}
	}
	return splits
}

func (s *state) split(splits []split, random rand.Source) {
	coins := make([]uint64, len(s.lengths))
	for row := range coins {
		coins[row] = random.Uint64()
	}
	s.editRows(func(cell kernel.Cell, psi []uint16) {
		for j, x := range splits {
			if psi[x.spare] = 0; coins[cell.Doc]>>(j%64)&1 == 1 {
				psi[x.spare], psi[x.parent] = psi[x.parent], 0
			}
		}
	})
	for _, x := range splits {
		s.alpha[x.parent] /= 2
		s.alpha[x.spare] = s.alpha[x.parent]
	}
}

// freeLikelihood sums over cells the log-likelihood of a token given all the others, without the rules
// and up to a constant.
func (s *state) freeLikelihood() float64 {
	clear(s.scores)
	s.eachBlock(func(w *worker, b *block) {
		w.refresh(s)
		w.tilt(nil)
		w.weigh(stretch{cells: b.cells, psi: b.psi}, func(cells []kernel.Cell, _ []uint16, _ int) { w.addScores(len(cells)) })
		w.spread(&b.peaked, func(i int, psi []uint16, _ []kernel.Peak) {
			w.weighPeaked(b.peaked.cells[i:i+1], psi)
			w.addScores(1)
		})
	})
	return floats.Sum(s.scores)
}
