// Package parallel runs many short loops on all cores.
package parallel

import (
	"runtime"
	"sync/atomic"
	"time"
)

// patience is how long an idle helper spins before it sleeps. A sweep's rounds can last under
// 100 µs, which is about what it costs to wake a thread.
const patience = 2 * time.Millisecond

// A Team is a set of goroutines that share loops with their caller. One goroutine owns it.
type Team struct {
	size   int
	loop   atomic.Pointer[loop]
	wake   chan struct{}
	closed atomic.Bool
}

type loop struct {
	work   func(worker, item int)
	shares []share // by worker
	left   atomic.Int64
}

// A share is the items that one worker takes first. The same worker meets the same items in every
// loop, and so finds their data in its own cache.
type share struct {
	next atomic.Int64
	end  int64
	_    [48]byte // to a cache line
}

// NewTeam starts a team of the given size, or of one worker a core if that is fewer or size is 0.
func NewTeam(size int) *Team {
	if cores := runtime.GOMAXPROCS(0); size <= 0 || size > cores {
		size = cores
	}
	t := &Team{size: size, wake: make(chan struct{}, size-1)}
	for worker := 1; worker < size; worker++ {
		go t.help(worker)
	}
	return t
}

// Size returns the number of workers, the caller among them.
func (t *Team) Size() int { return t.size }

// Close ends the helpers.
func (t *Team) Close() {
	t.closed.Store(true)
	close(t.wake)
}

// Each calls work for the items 0 to n-1, and returns when all are done. Which worker takes an item
// varies, so a worker's number may select scratch space but must not affect the result.
func (t *Team) Each(n int, work func(worker, item int)) {
	l := &loop{work: work, shares: make([]share, t.size)}
	l.left.Store(int64(n))
	for i := range l.shares {
		l.shares[i].next.Store(int64(i * n / t.size))
		l.shares[i].end = int64((i + 1) * n / t.size)
	}
	if n > 1 {
		t.loop.Store(l)
		for len(t.wake) < cap(t.wake) {
			t.wake <- struct{}{}
		}
	}
	l.run(0)
	for spins := 1; l.left.Load() > 0; spins++ {
		relax(spins)
	}
	l.work = nil // the team keeps its last loop, but need not keep all that the loop refers to
}

// Ranges is Each for items too light to hand out singly: work gets runs of them, start up to end.
func (t *Team) Ranges(n int, work func(worker, start, end int)) {
	runs := min(n, 16*t.size)
	t.Each(runs, func(worker, i int) { work(worker, i*n/runs, (i+1)*n/runs) })
}

// run does a worker's own share, then helps with the others'.
func (l *loop) run(worker int) {
	done := int64(0)
	for i := range l.shares {
		s := &l.shares[(worker+i)%len(l.shares)]
		for item := s.next.Add(1) - 1; item < s.end; item = s.next.Add(1) - 1 {
			l.work(worker, int(item))
			done++
		}
	}
	l.left.Add(-done)
}

func (t *Team) help(worker int) {
	var finished *loop
	for range t.wake {
		for spins, idle := 1, time.Now(); !t.closed.Load(); spins++ {
			if l := t.loop.Load(); l != finished {
				l.run(worker)
				finished, idle = l, time.Now()
			} else if relax(spins) && time.Since(idle) > patience {
				break
			}
		}
	}
}

// relax lets other goroutines run now and then, and reports whether it did.
func relax(spins int) bool {
	const between = 1 << 12
	if spins%between == 0 {
		runtime.Gosched()
	}
	return spins%between == 0
}
