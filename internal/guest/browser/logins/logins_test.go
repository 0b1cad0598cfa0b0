package logins

import (
	"context"
	"maps"
	"path/filepath"
	"slices"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"
)

// fake is a browser's cookie store. It refuses a cookie named "bad".
type fake struct {
	*Member
	mu      sync.Mutex
	cookies map[key]Cookie
	reads   int
	// beforeSet, if not nil, runs once at the worst moment: just before the jar writes.
	beforeSet atomic.Pointer[func()]
}

func (f *fake) Cookies(context.Context) ([]Cookie, error) {
	f.mu.Lock()
	defer f.mu.Unlock()
	f.reads++
	return slices.Collect(maps.Values(f.cookies)), nil
}

func (f *fake) SetCookies(_ context.Context, cookies []Cookie) error {
	if slices.ContainsFunc(cookies, func(c Cookie) bool { return c.Name == "bad" }) {
		return ErrRefused
	}
	if run := f.beforeSet.Swap(nil); run != nil {
		(*run)()
	}
	for _, c := range cookies {
		f.set(c)
	}
	return nil
}

func (f *fake) set(c Cookie) {
	f.mu.Lock()
	defer f.mu.Unlock()
	f.cookies[c.key()] = c
	if c.expired(time.Now()) {
		delete(f.cookies, c.key())
	}
	f.Announce(c)
}

func token(value string, days int) Cookie {
	return Cookie{Name: "token", Value: value, Expires: float64(time.Now().AddDate(0, 0, days).Unix())}
}

func join(t *testing.T, j *Jar, listening bool) *fake {
	f := &fake{cookies: map[key]Cookie{}}
	f.Member = j.NewMember(f)
	f.Listening(listening)
	if err := f.Join(t.Context()); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { f.Leave(); time.Sleep(time.Second) })
	return f
}

func wantToken(t *testing.T, value string, browsers ...*fake) {
	t.Helper()
	for i, f := range browsers {
		cookies, _ := f.Cookies(t.Context())
		got := ""
		if at := slices.IndexFunc(cookies, func(c Cookie) bool { return c.Name == "token" }); at >= 0 {
			got = cookies[at].Value
		}
		if got != value {
			t.Fatalf("browser %d has token %q, want %q", i, got, value)
		}
	}
}

// loggedIn runs a scenario on three browsers that hold the token "old".
func loggedIn(t *testing.T, listening bool, scenario func(t *testing.T, path string, a, b, c *fake)) {
	synctest.Test(t, func(t *testing.T) {
		path := filepath.Join(t.TempDir(), "logins.json")
		j := open(t, path)
		a, b, c := join(t, j, listening), join(t, j, listening), join(t, j, listening)
		a.set(token("old", 1))
		time.Sleep(4 * time.Second)
		wantToken(t, "old", a, b, c)
		scenario(t, path, a, b, c)
	})
}

func TestARenewedStaleTokenNeverWins(t *testing.T) {
	for _, listening := range []bool{true, false} {
		for _, lag := range []time.Duration{-100 * time.Millisecond, 0, 100 * time.Millisecond} {
			for value, days := range map[string]int{"rotated": 1, "": -1} {
				loggedIn(t, listening, func(t *testing.T, path string, a, b, c *fake) {
					time.AfterFunc(time.Second+lag, func() { b.set(token("old", 2)) })
					time.Sleep(time.Second)
					a.set(token(value, days))
					time.Sleep(2 * time.Second)
					wantToken(t, value, a, b, c, join(t, open(t, path), true))
				})
			}
		}
	}
}

func TestARenewalThatOverwritesANewTokenIsUndone(t *testing.T) {
	for value, days := range map[string]int{"rotated": 1, "": -1} {
		loggedIn(t, true, func(t *testing.T, _ string, a, b, c *fake) {
			a.beforeSet.Store(new(func() { a.set(token(value, days)) }))
			b.set(token("old", 2))
			time.Sleep(2 * time.Second)
			wantToken(t, value, a, b, c)
		})
	}
}

func TestTheLaterOfTwoNewValuesWins(t *testing.T) {
	loggedIn(t, true, func(t *testing.T, _ string, a, b, c *fake) {
		a.set(Cookie{Name: "other"}) // so that a is read first
		time.Sleep(10 * time.Millisecond)
		b.set(token("earlier", 1))
		time.Sleep(10 * time.Millisecond)
		a.set(token("later", 1))
		time.Sleep(2 * time.Second)
		wantToken(t, "later", a, b, c)
	})
}

func TestANewBrowserHasWhatWasJustSet(t *testing.T) {
	loggedIn(t, true, func(t *testing.T, _ string, a, _, _ *fake) {
		a.set(token("new", 1))
		wantToken(t, "new", join(t, a.jar, true))
	})
}

func TestLostAndRefusedCookiesAreNoLogout(t *testing.T) {
	loggedIn(t, true, func(t *testing.T, _ string, a, b, c *fake) {
		b.mu.Lock()
		clear(b.cookies)
		b.mu.Unlock()
		a.set(Cookie{Name: "bad"})
		a.set(Cookie{Name: "good"})
		time.Sleep(2 * time.Second)
		b.Listening(false)
		b.Leave()
		time.Sleep(2 * time.Second)
		wantToken(t, "old", a, c)
		if ofA, _ := a.Cookies(t.Context()); len(ofA) != 3 {
			t.Fatalf("the first browser has %v", ofA)
		}
		if ofC, _ := c.Cookies(t.Context()); len(ofC) != 2 {
			t.Fatalf("the third browser has %v", ofC)
		}
	})
}

func TestIdleBrowsersAreNotRead(t *testing.T) {
	loggedIn(t, true, func(t *testing.T, _ string, a, _, _ *fake) {
		reads := func() int { a.mu.Lock(); defer a.mu.Unlock(); return a.reads }
		before := reads()
		time.Sleep(time.Hour)
		if after := reads(); after != before {
			t.Fatalf("%d reads in an idle hour", after-before)
		}
	})
}

func open(t *testing.T, path string) *Jar {
	t.Helper()
	j := NewJar(path)
	if err := j.Load(); err != nil {
		t.Fatal(err)
	}
	return j
}
