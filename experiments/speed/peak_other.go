//go:build !linux

package speed

import (
	"math"
	"os"
)

func peakMegabytes(*os.ProcessState) float64 { return math.NaN() }

func forgetPeak() {}
