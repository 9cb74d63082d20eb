package speed

import (
	"context"
	"fmt"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/regbayes/regbayes/experiments/lab"
	"github.com/regbayes/regbayes/internal/safefile"
	"github.com/regbayes/regbayes/models/lda"
)

// npmiMargin is how far coherence may lie below the peer's and still count as the same quality.
const npmiMargin = 0.02

// Mallet gives regbayes more and more sweeps until it matches MALLET, then runs it as by default.
func Mallet(ctx context.Context, l *lab.Lab) error {
	t := l.Table("One thread, with fixed priors.", "corpus", "tool", "sweeps", "seconds", "perplexity", "NPMI", "MALLET's time ÷ this",
		"the command's seconds", "its peak MB")
	program, err := buildProgram(ctx, l)
	if err != nil {
		return err
	}
	races := []struct {
		corpus         string
		topics, sweeps int
	}{{"comp", 20, 1000}, {"20ng", 100, 500}, {"20ng", 1000, 500}}
	for _, race := range lab.Pick(l, races, races[:1]) {
		if err := withBench(l, race.corpus, func(b *bench) error { return b.race(ctx, t, program, race.topics, race.sweeps) }); err != nil {
			return err
		}
	}
	return nil
}

// peer runs MALLET. A quick run, which lacks it, races against regbayes itself.
func (b *bench) peer(ctx context.Context, topics, sweeps int) (peer score, err error) {
	if b.Quick {
		return b.meanScore(ctx, nil, lda.Config{Topics: topics, Sweeps: 10, Alpha: benchAlpha, Beta: benchBeta, Threads: 1}, func(*lda.Model) error { return nil })
	}
	if err = script(ctx, b.Lab, &peer, "mallet_peer.py", b.file(b.name+"/train.txt.gz"), strconv.Itoa(topics), strconv.Itoa(sweeps), b.table); err == nil {
		err = b.scoreTable(ctx, &peer)
	}
	return peer, err
}

func (b *bench) race(ctx context.Context, t lab.Table, program string, topics, peerSweeps int) error {
	peer, err := b.peer(ctx, topics, peerSweeps)
	if err != nil {
		return err
	}
	row := func(tool string, sweeps float64, s score, seconds, peak string) {
		t.Row(fmt.Sprintf("%s, K=%d", b.name, topics), tool, lab.Number(sweeps, 0), lab.Number(s.Seconds, 3),
			lab.Number(s.Perplexity, 0), lab.Number(s.NPMI, 3), lab.Number(peer.Seconds/s.Seconds, 1), seconds, peak)
	}
	row(lab.Pick(b.Lab, "MALLET", "a stand-in"), float64(peerSweeps), peer, "–", "–")

	matched, hopeless := false, false
	for _, limit := range []int{10, 12, 15, 20, 30, 50, 100, 0} {
		if (matched || hopeless) && limit > 0 {
			continue
		}
		sweeps := 0.0
		cfg := lda.Config{Topics: topics, Sweeps: limit, Alpha: benchAlpha, Beta: benchBeta, Threads: 1}
		ours, err := b.meanScore(ctx, nil, cfg, func(m *lda.Model) error {
			sweeps += float64(m.Training().Sweeps) / float64(b.Seeds)
			return nil
		})
		if err != nil {
			return err
		}
		matched = ours.Perplexity <= peer.Perplexity && ours.NPMI >= peer.NPMI-npmiMargin
		hopeless = ours.Seconds > peer.Seconds/8
		tool := "regbayes, to MALLET's quality"
		if limit == 0 {
			tool = "regbayes, until converged"
		} else if !matched {
			continue
		}
		command, err := b.timeFit(ctx, program, cfg)
		if err != nil {
			return err
		}
		row(tool, sweeps, ours, lab.Number(command.wall, 2), lab.Number(command.peak, 0))
	}
	return nil
}

// timeFit makes a fit by the command line, from the file to a written folder.
func (b *bench) timeFit(ctx context.Context, program string, cfg lda.Config) (timing, error) {
	var lines strings.Builder
	for d := range b.train.Len() {
		lines.WriteString(b.train.Document(d) + "\n")
	}
	if err := safefile.Write(filepath.Join(b.Scratch(), "train.txt"), literal(lines.String())); err != nil {
		return timing{}, err
	}
	return timeCommand(ctx, program, b.Scratch(), fmt.Sprintf("fit topics train.txt --tokenized -k %d --sweeps %d --alpha %g --beta %g --threads 1 -o model",
		cfg.Topics, cfg.Sweeps, cfg.Alpha, cfg.Beta))
}
