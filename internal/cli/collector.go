package cli

import "runtime/debug"

// collectEarly keeps less garbage until restore is called. Most of a fit's heap is numbers, which cost nothing to mark.
func collectEarly() (restore func()) {
	before := debug.SetGCPercent(30)
	return func() { debug.SetGCPercent(before) }
}
