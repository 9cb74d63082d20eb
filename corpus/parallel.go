package corpus

import (
	"runtime"

	"github.com/regbayes/regbayes/internal/parallel"
)

// A block is a run of consecutive texts.
type block struct{ start, end int }

// cut parts texts into at most one block a thread, of about equal size in bytes.
func cut(texts []string, threads int) []block {
	const leastBytes = 1 << 16 // less is not worth a goroutine
	if threads <= 0 {
		threads = runtime.GOMAXPROCS(0)
	}
	share := max(totalBytes(texts)/int64(threads)+1, leastBytes)
	var blocks []block
	start, size := 0, int64(0)
	for i, text := range texts {
		if size += int64(len(text)); size >= share || i == len(texts)-1 {
			blocks = append(blocks, block{start, i + 1})
			start, size = i+1, 0
		}
	}
	return blocks
}

// inParallel calls work for each block, on a thread of its own.
func inParallel(blocks []block, work func(i int, b block)) {
	team := parallel.NewTeam(max(len(blocks), 1))
	defer team.Close()
	team.Each(len(blocks), func(_, i int) { work(i, blocks[i]) })
}

func totalBytes(texts []string) int64 {
	var n int64
	for _, text := range texts {
		n += int64(len(text))
	}
	return n
}
