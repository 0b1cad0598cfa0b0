package daemon

import (
	"fmt"
	"os"
	"runtime"
	"runtime/metrics"

	"computer-mcp/internal/api"
)

// usage leaves at zero what it cannot read.
func usage() api.Usage {
	heap := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}
	metrics.Read(heap)
	files, _ := os.ReadDir("/proc/self/fd")
	pages, _ := os.ReadFile("/proc/self/statm")
	var mapped, resident int
	_, _ = fmt.Sscan(string(pages), &mapped, &resident)
	return api.Usage{
		Goroutines: runtime.NumGoroutine(), OpenFiles: len(files),
		HeapBytes: int(heap[0].Value.Uint64()), ResidentBytes: resident * os.Getpagesize(),
	}
}
