package speed

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"

	"github.com/regbayes/regbayes/experiments/lab"
	"github.com/regbayes/regbayes/internal/safefile"
	"github.com/regbayes/regbayes/internal/sample"
)

// timedCommands are run in order, in the folder of [commandInputs].
var timedCommands = []string{
	"--help",
	"project rows-100k.csv --rules plain.rules -o out.csv",
	"project rows-1m.csv --rules plain.rules -o out.csv",
	"project rows-1m.csv --rules shares.rules -o out.csv",
	"project rows-1m.csv --rules linked.rules -o out.csv",
	"reweight draws.csv --rules draws.rules -o out.csv",
	"project texts-100k.csv --rules names-10.rules -o out.csv",
	"project texts-100k.csv --rules names-1m.rules -o out.csv",
	"fit topics texts-100k.csv -k 20 --sweeps 10 -o model",
	"predict model texts-100k.csv -o out.csv",
	"predict model texts-1m.csv -o out.csv",
}

// Commands times the command line from start to exit, on generated tables. They stay in the cache
// folder, so that a command can be run again by hand.
func Commands(ctx context.Context, l *lab.Lab) error {
	folder := filepath.Join(l.Cache, "commands")
	if _, err := os.Stat(folder); err != nil {
		if err := safefile.WriteFolder(folder, commandInputs(lab.Pick(l, 1_000_000, 3000))); err != nil {
			return err
		}
	}
	program, err := buildProgram(ctx, l)
	if err != nil {
		return err
	}
	t := l.Table("Medians, on all cores, in "+folder+".", "regbayes", "seconds", "of them once read", "CPU seconds", "peak MB")
	for _, command := range timedCommands {
		var wall, onceRead, cpu, peak sample.Sample
		for range l.Seeds {
			r, err := timeCommand(ctx, program, folder, command)
			if err != nil {
				return err
			}
			wall, onceRead = append(wall, r.wall), append(onceRead, r.wall-r.Seconds.Read)
			cpu, peak = append(cpu, r.cpu), append(peak, r.peak)
		}
		t.Row("`"+command+"`", lab.Number(wall.Median(), 3), lab.Number(onceRead.Median(), 3), lab.Number(cpu.Median(), 3), lab.Number(peak.Median(), 0))
	}
	return nil
}

func buildProgram(ctx context.Context, l *lab.Lab) (string, error) {
	program := filepath.Join(l.Scratch(), "regbayes.exe")
	if output, err := exec.CommandContext(ctx, "go", "build", "-o", program, "github.com/regbayes/regbayes/cmd/regbayes").CombinedOutput(); err != nil {
		return "", fmt.Errorf("go build: %w\n%s", err, output)
	}
	return program, nil
}

// A timing is what one command cost, in seconds and megabytes, with the times that it reported.
type timing struct {
	wall, cpu, peak float64
	Seconds         struct{ Read float64 }
}

func timeCommand(ctx context.Context, program, folder, command string) (t timing, err error) {
	forgetPeak()
	run, started := exec.CommandContext(ctx, program, append(strings.Fields(command), "--json")...), time.Now()
	run.Dir, run.Stderr = folder, io.Discard
	output, err := run.Output()
	if err != nil {
		return t, fmt.Errorf("regbayes %s: %w", command, err)
	}
	state := run.ProcessState
	t = timing{wall: time.Since(started).Seconds(), cpu: (state.UserTime() + state.SystemTime()).Seconds(), peak: peakMegabytes(state)}
	_ = json.Unmarshal(output, &t) // --help reads nothing, and prints no JSON
	return t, nil
}
