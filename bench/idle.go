package main

import (
	"fmt"
	"strconv"
	"strings"
	"time"

	"computer-mcp/e2e/harness"
)

const idleWindow = 5 * time.Second

// processorTime compares the processor time that the whole computer uses, while nothing is asked of it,
// with the time that passes.
func (r rig) processorTime() (call, baseline sampler) {
	used := func() float64 {
		nanoseconds, err := strconv.ParseFloat(r.session.Shell(
			`cat /sys/fs/cgroup/cpuacct/cpuacct.usage 2>/dev/null || awk '/^usage_usec/ { print $2 "000" }' /sys/fs/cgroup/cpu.stat`), 64)
		if err != nil {
			r.t.Fatalf("reading the processor time: %v", err)
		}
		return nanoseconds / 1e6
	}
	time.Sleep(2 * idleWindow) // for start-up work to end
	call = func() float64 {
		before := used()
		time.Sleep(idleWindow)
		return used() - before
	}
	return call, func() float64 { return millis(idleWindow) }
}

// moreSessions starts sessions that end with the case.
func (r rig) moreSessions(count int) (sessions []*harness.Session) {
	for range count {
		sessions = append(sessions, r.server.NewSession(r.t))
	}
	return sessions
}

// idleLogins has four browsers hold 3,000 cookies. The figure includes the browsers' own idling.
func idleLogins(r rig) (call, baseline sampler) {
	page := func(site int, query string) string {
		return strings.Replace(harness.Page("cookies?"+query), "127.0.0.1", fmt.Sprintf("site%d.localhost", site), 1)
	}
	var sets []string
	for i := range 100 {
		sets = append(sets, fmt.Sprintf("set=cookie%d%%3D%s", i, strings.Repeat("v", 40)))
	}
	r.session.Open("green.html")
	for site := range 30 {
		r.session.MustCall("open_path", harness.Args{"path": page(site, strings.Join(sets, "&"))})
		r.session.Act(harness.Args{"kind": "key", "key": "ctrl+w"})
	}
	r.session.Await(`[ "$(jq '.data.cookies | length' ~/.computer-mcp/logins.json)" = 3000 ]`)
	for _, s := range r.moreSessions(3) {
		s.MustCall("open_path", harness.Args{"path": page(29, "")}).Contains("cookie0=")
	}
	return r.processorTime()
}

// idleTiles shows sixteen screens in the viewer. The figure includes the browser that shows the page.
func idleTiles(r rig) (call, baseline sampler) {
	var number string
	for _, s := range r.moreSessions(15) {
		s.Observe()
		number = s.Shell("echo ${DISPLAY#:}")
	}
	_, key, _ := strings.Cut(r.session.Viewer, "#")
	r.session.MustCall("open_path", harness.Args{"path": "http://127.0.0.1:20900/#" + key + "&screen=" + number})
	return r.processorTime()
}
