// Package crash keeps a bug in one goroutine from ending the daemon, and every session with it.
//
// Work that a call waits for runs in a conc.WaitGroup instead, which hands a panic to that call.
package crash

import (
	"log"
	"time"

	"github.com/sourcegraph/conc/panics"
)

// Go runs background work in a goroutine of its own. A panic is logged, and ends only that work.
func Go(work func()) { go Contain(work) }

// AfterFunc is time.AfterFunc, with a panic logged.
func AfterFunc(delay time.Duration, work func()) *time.Timer {
	return time.AfterFunc(delay, func() { Contain(work) })
}

// Contain runs work, and logs a panic in place of passing it on.
func Contain(work func()) {
	if caught := panics.Try(work); caught != nil {
		log.Print(caught)
	}
}
