// Command soak works a computer of its own from many sessions while it kills parts of it, and then looks for damage.
package main

import (
	"context"
	"flag"
	"math/rand/v2"
	"os"
	"sync"
	"sync/atomic"
	"time"

	"computer-mcp/e2e/harness"
	"computer-mcp/internal/api"
)

type options struct {
	seed                      uint64
	duration, pace            time.Duration
	sessions, servers, cycles int
}

func main() {
	var o options
	flag.Uint64Var(&o.seed, "seed", 1, "chooses the calls and the faults")
	flag.DurationVar(&o.duration, "duration", 10*time.Minute, "how long calls and faults go on")
	flag.DurationVar(&o.pace, "pace", 0, "a session's mean pause between calls (default 80ms times the sessions)")
	flag.IntVar(&o.sessions, "sessions", api.MaxScreens, "sessions at once, each with a screen")
	flag.IntVar(&o.servers, "servers", 4, "servers that they are spread over")
	flag.IntVar(&o.cycles, "cycles", 200, "sessions to open and close afterwards")
	flag.Parse()
	if o.pace <= 0 {
		o.pace = time.Duration(o.sessions) * 80 * time.Millisecond
	}
	os.Exit(harness.Main(func(t harness.T) int {
		if o.servers < 1 || o.sessions < o.servers || o.sessions > api.MaxScreens || o.cycles < 1 || o.duration <= 0 {
			t.Fatalf("-sessions must be from -servers to %d, and -servers, -cycles and -duration above 0", api.MaxScreens)
		}
		r := &run{options: o, t: t, computer: harness.Build(t).NewComputer(t), hostDir: harness.Folder(t)}
		r.computer.Dir = r.hostDir
		r.all()
		return r.tally.report(t)
	}))
}

// run is one soak. Only the main goroutine uses t.
type run struct {
	options
	t        harness.T
	computer *harness.Computer
	hostDir  string
	slots    []atomic.Pointer[harness.Server]
	tally    tally
	marks    marks
}

func (r *run) all() {
	r.t.Logf("seed %d: %d sessions on %d servers for %s, then %d cycles", r.seed, r.sessions, r.servers, r.duration, r.cycles)
	r.warmUp()
	before := r.census()

	r.slots = make([]atomic.Pointer[harness.Server], r.servers)
	for i := range r.slots {
		r.slots[i].Store(r.computer.NewServer(r.t))
	}
	ctx, stop := context.WithCancel(context.Background())
	defer stop()
	var working sync.WaitGroup
	workers := make([]*worker, r.sessions)
	for i := range workers {
		workers[i] = newWorker(r, i)
		working.Go(func() { workers[i].work(ctx) })
	}
	r.injectFaults()
	stop()
	working.Wait()
	for i := range r.slots {
		_ = r.slots[i].Load().Client.Close() // what it leaves behind shows in the census
	}

	r.checkMarks()
	r.checkLeaks(before) // which also lets the cycles start from an empty computer
	r.checkCycles()
	r.checkLeaks(before)
}

// warmUp makes what the daemon makes once and keeps, so that it does not count as a leak.
func (r *run) warmUp() {
	server := r.computer.NewServer(r.t)
	s := server.NewSession(r.t)
	s.MustCall("write_file", harness.Args{"path": markPage, "content": markPageSource})
	s.MustCall("open_path", harness.Args{"path": markPage})
	s.MustCall("computer_read", nil)
	s.MustCall("end_session", nil)
	_ = server.Client.Close()
}

// random gives each user of the seed a stream of its own, which timing elsewhere cannot shift.
func (r *run) random(stream int) *rand.Rand { return rand.New(rand.NewPCG(r.seed, uint64(stream))) }
