package logins

import (
	"cmp"
	"context"
	"errors"
	"log"
	"maps"
	"slices"
	"sync"
	"time"

	"computer-mcp/internal/guest/system/crash"
	"computer-mcp/internal/wait"
)

const (
	// gather lets the cookies of one response arrive together, and bounds the work that a restless page causes.
	gather = 150 * time.Millisecond
	// pollPace is for a browser that does not announce its changes, and for one that has just failed to answer.
	pollPace = time.Second
	// announcementLag lets the last announcement of a closing browser arrive.
	announcementLag = 50 * time.Millisecond
	syncLimit       = 10 * time.Second
)

// ErrRefused is what a Browser wraps when it will not take some cookie of a list.
var ErrRefused = errors.New("a cookie was refused")

// Browser is a browser's cookie store.
type Browser interface {
	Cookies(context.Context) ([]Cookie, error)
	SetCookies(context.Context, []Cookie) error
}

// Member keeps one browser in step with the jar.
type Member struct {
	jar     *Jar
	browser Browser
	woken   chan struct{}
	stop    context.CancelFunc

	turn    wait.Lock // held for a sync; guards the next two
	has     map[key]held
	vouches bool // every change since the last read has been announced

	mu        sync.Mutex
	announced map[key]announcement
	listening bool
}

// held is a cookie that the browser had at the last read, or was sent since.
type held struct {
	Cookie
	seen    bool // it was there at the last read
	renewal bool // it was sent only for a new expiry
}

// announcement is what a browser has lately said of one cookie.
type announcement struct {
	at     time.Time
	states []Cookie // the last few
}

// overwritten returns a new value or deletion that a renewal replaced before it could be read.
func (a announcement) overwritten(h held) (Cookie, bool) {
	for _, state := range slices.Backward(a.states) {
		if h.renewal && (state.Value != h.Value || state.expired(a.at)) {
			h.Value, h.Expires = state.Value, state.Expires
			return h.Cookie, true
		}
	}
	return Cookie{}, false
}

// NewMember returns the member for a browser that has no cookies. It takes announcements from now on.
func (j *Jar) NewMember(browser Browser) *Member {
	return &Member{
		jar: j, browser: browser, woken: make(chan struct{}, 1), turn: wait.NewLock(),
		has: map[key]held{}, announced: map[key]announcement{}, stop: func() {},
	}
}

// Join fills the browser, and keeps it in step until Leave.
func (m *Member) Join(ctx context.Context) error {
	j := m.jar
	j.catchUp(ctx)
	j.mu.Lock()
	j.members = append(j.members, m)
	j.mu.Unlock()
	life, stop := context.WithCancel(context.Background())
	m.stop = stop
	crash.Go(func() { m.run(life) })
	return m.sync(ctx)
}

// Leave takes the browser's last changes, if it still answers, and saves the jar.
func (m *Member) Leave() {
	m.stop()
	ctx, cancel := context.WithTimeout(context.Background(), 2*time.Second)
	defer cancel()
	time.Sleep(announcementLag)
	if err := m.sync(ctx); err != nil {
		log.Printf("a closing browser did not answer, so its last changes to logins may be lost: %v", err)
	}
	j := m.jar
	j.mu.Lock()
	j.members = slices.DeleteFunc(j.members, func(other *Member) bool { return other == m })
	j.mu.Unlock()
	j.save(true)
}

// Listening says whether the browser now announces every change. While it does not, it is polled.
func (m *Member) Listening(on bool) {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.listening = on
	m.wake()
}

// Announce says that the browser has just set, changed or deleted a cookie, the last by an expiry in the past.
func (m *Member) Announce(c Cookie) {
	m.mu.Lock()
	defer m.mu.Unlock()
	states := slices.Concat(m.announced[c.key()].states, []Cookie{c})
	m.announced[c.key()] = announcement{time.Now(), states[max(0, len(states)-4):]}
	m.wake()
}

func (m *Member) wake() {
	select {
	case m.woken <- struct{}{}:
	default:
	}
}

func (m *Member) run(life context.Context) {
	for poll := time.After(pollPace); ; {
		select {
		case <-life.Done():
			return
		case <-poll:
		case <-m.woken:
			time.Sleep(gather)
		}
		ctx, cancel := context.WithTimeout(life, syncLimit)
		err := m.sync(ctx)
		cancel()
		m.jar.save(false)
		m.mu.Lock()
		poll = time.After(lazySave)
		if err != nil || !m.listening {
			poll = time.After(pollPace)
		}
		m.mu.Unlock()
	}
}

// sync merges the browser's changes into the jar, then sends it what it lacks.
func (m *Member) sync(ctx context.Context) error {
	if err := m.turn.Acquire(ctx); err != nil {
		return err
	}
	defer m.turn.Release()
	if err := m.read(ctx); err != nil {
		return err
	}
	wanted := m.jar.current()
	var deletions, sets []Cookie
	for k, h := range m.has {
		// A cookie that is not secure cannot replace one that is.
		if c, ok := wanted[k]; !ok || h.Secure && !c.Secure {
			deletions = append(deletions, h.deleted())
		}
	}
	for k, c := range wanted {
		if h, ok := m.has[k]; !ok || !h.same(c) {
			sets = append(sets, c)
		}
	}
	return errors.Join(m.send(ctx, deletions), m.send(ctx, sets))
}

func (m *Member) read(ctx context.Context) error {
	m.mu.Lock()
	announced, listening := m.announced, m.listening
	m.announced = map[key]announcement{}
	m.mu.Unlock()
	vouched := m.vouches && listening
	if vouched && len(announced) == 0 {
		return nil
	}
	cookies, err := m.browser.Cookies(ctx)
	if err != nil {
		m.mu.Lock()
		defer m.mu.Unlock()
		maps.Copy(announced, m.announced)
		m.announced = announced
		return err
	}
	m.vouches = listening
	m.jar.merge(m, m.compare(cookies, announced, vouched))
	return nil
}

// compare returns how the browser's cookies differ from the last look, and makes them the last look.
func (m *Member) compare(cookies []Cookie, announced map[key]announcement, vouched bool) map[key]change {
	now, changes, present := time.Now(), map[key]change{}, make(map[key]bool, len(cookies))
	when := func(k key) time.Time { return cmp.Or(announced[k].at, now) }
	for _, c := range slices.DeleteFunc(cookies, func(c Cookie) bool { return c.Opaque }) {
		k := c.key()
		h, had := m.has[k]
		switch lost, wasLost := announced[k].overwritten(h); {
		case !had:
			changes[k] = change{after: &c, at: when(k)}
		case wasLost && c.Value == h.Value && lost.expired(now):
			changes[k] = change{before: &h.Cookie, at: when(k)}
		case wasLost && c.Value == h.Value:
			changes[k] = change{before: &h.Cookie, after: &lost, at: when(k)}
		case !h.same(c):
			changes[k] = change{before: &h.Cookie, after: &c, at: when(k)}
		}
		m.has[k], present[k] = held{Cookie: c, seen: true}, true
	}
	for k, h := range m.has {
		// A missing cookie is a deletion only on evidence. It may have been refused, or lost in a crash of
		// the browser's network process, and neither is a reason to log every screen out.
		_, wasAnnounced := announced[k]
		if !present[k] && (wasAnnounced || h.seen && !vouched) {
			delete(m.has, k)
			if !h.expired(now) {
				changes[k] = change{before: &h.Cookie, at: when(k)}
			}
		} else if !present[k] {
			m.has[k] = held{Cookie: h.Cookie}
		}
	}
	return changes
}

// send sets cookies. One bad cookie fails a whole list, so a refused list is halved until that one is alone.
func (m *Member) send(ctx context.Context, cookies []Cookie) error {
	if len(cookies) == 0 {
		return nil
	}
	err := m.browser.SetCookies(ctx, cookies)
	if half := len(cookies) / 2; errors.Is(err, ErrRefused) && half > 0 {
		return errors.Join(m.send(ctx, cookies[:half]), m.send(ctx, cookies[half:]))
	}
	if err != nil && !errors.Is(err, ErrRefused) {
		return err
	}
	for _, c := range cookies {
		if c == c.deleted() {
			delete(m.has, c.key())
		} else {
			old, had := m.has[c.key()]
			m.has[c.key()] = held{Cookie: c, renewal: had && old.Value == c.Value}
		}
	}
	return nil
}
