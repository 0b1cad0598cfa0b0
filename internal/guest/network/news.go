package network

import (
	"slices"
	"sync"
	"time"

	"computer-mcp/internal/api"
	"computer-mcp/internal/guest/network/proxy"
)

// maxListed bounds each list of failures.
const maxListed = 100

// report tells the session that has the address, and keeps a refusal for the user.
func (n *Network) report(caller string, f proxy.Failure) {
	if f.Fix != "" {
		n.refused.add(f, time.Now())
	}
	for _, m := range n.matching(func(m *Member) bool { return m.address.String() == caller }) {
		m.news.add(f)
	}
}

// news is the failures that no reply has told of, each once.
type news struct {
	mu       sync.Mutex
	failures []proxy.Failure
}

func (n *news) add(f proxy.Failure) {
	n.mu.Lock()
	defer n.mu.Unlock()
	if len(n.failures) < maxListed && !slices.Contains(n.failures, f) {
		n.failures = append(n.failures, f)
	}
}

// News returns the session's connections that have failed since it was last called, oldest first.
func (m *Member) News() []api.Refused {
	m.news.mu.Lock()
	defer m.news.mu.Unlock()
	var all []api.Refused
	for _, f := range m.news.failures {
		all = append(all, api.Refused{Target: f.Target, Reason: f.Reason, Fix: f.Fix})
	}
	m.news.failures = nil
	return all
}

// refusedList is the places that were refused last, latest first.
type refusedList struct {
	mu     sync.Mutex
	places []api.Refused
}

func (l *refusedList) add(f proxy.Failure, now time.Time) {
	l.mu.Lock()
	defer l.mu.Unlock()
	latest := api.Refused{Target: f.Target, Reason: f.Reason, Fix: f.Fix, Count: 1, Last: now}
	if i := slices.IndexFunc(l.places, func(old api.Refused) bool { return old.Target == f.Target }); i >= 0 {
		latest.Count += l.places[i].Count
		l.places = slices.Delete(l.places, i, i+1)
	}
	l.places = slices.Insert(l.places[:min(len(l.places), maxListed-1)], 0, latest)
}

func (l *refusedList) list() []api.Refused {
	l.mu.Lock()
	defer l.mu.Unlock()
	return slices.Clone(l.places)
}
