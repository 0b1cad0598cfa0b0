package network

import (
	"slices"
	"sync"
	"time"

	"computer-mcp/internal/api"
)

// maxListed bounds each list of failures.
const maxListed = 100

// report tells the session that has the address, and keeps a refusal for the user.
func (n *Network) report(caller string, f api.Failure) {
	if f.Fix != "" {
		n.refused.add(f, time.Now())
	}
	if m := n.memberAt(caller); m != nil {
		m.news.add(f)
	}
}

// news is the failures that no reply has told of, each once.
type news struct {
	mu       sync.Mutex
	failures []api.Failure
}

func (n *news) add(f api.Failure) {
	n.mu.Lock()
	defer n.mu.Unlock()
	if len(n.failures) < maxListed && !slices.Contains(n.failures, f) {
		n.failures = append(n.failures, f)
	}
}

// News returns the session's connections that have failed since it was last called, oldest first.
func (m *Member) News() []api.Failure {
	m.news.mu.Lock()
	defer m.news.mu.Unlock()
	all := m.news.failures
	m.news.failures = nil
	return all
}

// refusedList is the places that were refused last, latest first.
type refusedList struct {
	mu     sync.Mutex
	places []api.Refused
}

func (l *refusedList) add(f api.Failure, now time.Time) {
	l.mu.Lock()
	defer l.mu.Unlock()
	latest := api.Refused{Failure: f, Count: 1, Last: now}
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
