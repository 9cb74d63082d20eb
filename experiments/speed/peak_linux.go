package speed

import (
	"os"
	"runtime/debug"
	"syscall"
)

func peakMegabytes(state *os.ProcessState) float64 {
	return float64(state.SysUsage().(*syscall.Rusage).Maxrss) * 1024 / 1e6
}

// forgetPeak lowers this program's peak to what it needs now, since a child's starts from its parent's.
func forgetPeak() {
	debug.FreeOSMemory()
	_ = os.WriteFile("/proc/self/clear_refs", []byte("5"), 0) // where that is forbidden, peaks come out too high
}
