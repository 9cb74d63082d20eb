package main

import (
	"context"
	"fmt"
	"strconv"

	"github.com/regbayes/regbayes/models/lda"
)

// npmiMargin is how far coherence may lie below the peer's and still count as the same quality.
const npmiMargin = 0.02

// versusMallet gives regbayes more and more sweeps until it matches MALLET, then runs it as by default.
func versusMallet(ctx context.Context, s settings) error {
	fmt.Println("| corpus | tool | sweeps | seconds | perplexity | NPMI | MALLET's time ÷ this |")
	fmt.Println("| --- | --- | --- | --- | --- | --- | --- |")
	for _, race := range []struct {
		corpus         string
		topics, sweeps int
	}{{"comp", 20, 1000}, {"20ng", 100, 500}} {
		if err := withBench(s, race.corpus, func(b *bench) error { return b.race(ctx, race.topics, race.sweeps) }); err != nil {
			return err
		}
	}
	return nil
}

func (b *bench) race(ctx context.Context, topics, peerSweeps int) error {
	var peer score
	if err := b.script(ctx, &peer, "mallet_peer.py", b.file("train.txt.gz"), strconv.Itoa(topics), strconv.Itoa(peerSweeps), b.table); err != nil {
		return err
	}
	if err := b.scoreTable(ctx, &peer); err != nil {
		return err
	}
	row := func(tool string, sweeps float64, s score) {
		fmt.Printf("| %s, K=%d | %s | %.0f | %.3f | %.0f | %.3f | %.0f |\n",
			b.name, topics, tool, sweeps, s.Seconds, s.Perplexity, s.NPMI, peer.Seconds/s.Seconds)
	}
	row("MALLET", float64(peerSweeps), peer)

	matched := false
	for _, limit := range []int{10, 12, 15, 20, 30, 50, 100, 0} {
		if matched && limit > 0 {
			continue
		}
		sweeps := 0.0
		cfg := lda.Config{Topics: topics, Sweeps: limit, Alpha: benchAlpha, Beta: benchBeta, Threads: 1}
		ours, err := b.meanScore(ctx, nil, cfg, func(m *lda.Model) error {
			sweeps += float64(m.Training().Sweeps) / float64(b.seeds)
			return nil
		})
		if err != nil {
			return err
		}
		matched = ours.Perplexity <= peer.Perplexity && ours.NPMI >= peer.NPMI-npmiMargin
		switch {
		case limit == 0:
			row("regbayes, until converged", sweeps, ours)
		case matched:
			row("regbayes, to MALLET's quality", sweeps, ours)
		}
	}
	return nil
}
