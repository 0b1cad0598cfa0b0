package sitedata

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"
)

const origin = "https://app.example"

var (
	local   = Area{origin, Local}
	indexed = Area{origin, Indexed}
)

// fake is a screen's profile, and the browser that runs on it.
type fake struct {
	*Member
	t   *testing.T
	dir string

	mu         sync.Mutex
	areas      map[Area]Items
	reads      int
	uncopyable bool
	failWrites bool // each stops after one item
}

func (f *fake) Read(_ context.Context, area Area) (Items, error) {
	f.mu.Lock()
	defer f.mu.Unlock()
	f.reads++
	if f.uncopyable && area.Kind == Indexed {
		return nil, ErrUncopyable
	}
	items := Items{}
	maps.Copy(items, f.areas[area])
	return items, nil
}

func (f *fake) Write(_ context.Context, area Area, has, want Items) error {
	for _, key := range Differing(has, want) {
		f.set(area, key, want[key])
		f.mu.Lock()
		failing := f.failWrites
		f.mu.Unlock()
		if failing {
			return errors.New("the disk is full")
		}
	}
	return nil
}

// put changes the profile unannounced. An empty value deletes.
func (f *fake) put(area Area, key, value string) {
	f.mu.Lock()
	defer f.mu.Unlock()
	if f.areas[area] == nil {
		f.areas[area] = Items{}
	}
	f.areas[area][key] = value
	if value == "" {
		delete(f.areas[area], key)
	}
}

func (f *fake) set(area Area, key, value string) {
	time.Sleep(time.Millisecond)
	f.put(area, key, value)
	f.Changed(area, key)
}

func (f *fake) locked(change func()) {
	f.mu.Lock()
	defer f.mu.Unlock()
	change()
}

func (f *fake) start(s *Store) *fake {
	f.Member = s.Join(f, f.dir)
	f.t.Cleanup(f.Leave)
	return f
}

func (f *fake) quit() {
	f.Leave()
	synctest.Wait()
	f.Exited()
}

// visit returns when the page's first script would run.
func (f *fake) visit() *fake {
	f.t.Helper()
	if err := f.Prepare(f.t.Context(), origin); err != nil {
		f.t.Fatal(err)
	}
	f.Opened(origin)
	return f
}

func (f *fake) has(area Area, want Items) {
	f.t.Helper()
	f.mu.Lock()
	defer f.mu.Unlock()
	if !maps.Equal(f.areas[area], want) {
		f.t.Errorf("%s has %q, want %q", filepath.Base(f.dir), f.areas[area], want)
	}
}

func settle() { time.Sleep(2 * time.Second) }

// scenario runs with a store and three profiles, whose browsers have not started.
func scenario(t *testing.T, body func(t *testing.T, s *Store, a, b, c *fake)) {
	synctest.Test(t, func(t *testing.T) {
		dir := t.TempDir()
		t.Cleanup(settle)
		profile := func(name string) *fake { return &fake{t: t, dir: filepath.Join(dir, name), areas: map[Area]Items{}} }
		body(t, NewStore(filepath.Join(dir, "site-data")), profile("a"), profile("b"), profile("c"))
	})
}

func TestChangesReachOpenBrowsersAndLaterOnes(t *testing.T) {
	scenario(t, func(_ *testing.T, s *Store, a, b, c *fake) {
		a.start(s).visit()
		b.start(s).visit()
		a.set(local, "token", "1")
		c.start(s).visit().has(local, Items{"token": "1"})
		settle()
		b.has(local, Items{"token": "1"})

		b.set(local, "token", "earlier")
		b.set(local, "theme", "dark")
		a.set(local, "token", "later")
		settle()
		for _, f := range []*fake{a, b, c} {
			f.has(local, Items{"token": "later", "theme": "dark"})
		}
	})
}

func TestABrowserInStepIsNotRead(t *testing.T) {
	scenario(t, func(t *testing.T, s *Store, a, b, _ *fake) {
		a.start(s).visit().set(local, "token", "1")
		b.start(s)
		settle()
		a.quit()
		a.reads = 0
		a.start(NewStore(s.dir)).visit()
		a.locked(func() {
			if a.reads+b.reads > 0 {
				t.Errorf("%d reads before a page of a profile in step, and %d with no page", a.reads, b.reads)
			}
		})
		time.Sleep(time.Hour)
		a.locked(func() {
			if a.reads != len(kinds) {
				t.Errorf("%d reads in an idle hour", a.reads)
			}
		})
	})
}

func TestAKilledBrowserBringsNothingOldBack(t *testing.T) {
	scenario(t, func(_ *testing.T, s *Store, a, b, _ *fake) {
		a.start(s).visit().set(local, "token", "1")
		a.set(local, "refresh", "1")
		a.quit()
		a.start(s).visit().set(local, "token", "")
		a.set(local, "refresh", "2")
		a.Leave()
		a.areas[local] = Items{"token": "1", "refresh": "1"} // all that had reached its disk

		s = NewStore(s.dir)
		a.start(s).visit().has(local, Items{"refresh": "2"})
		b.start(s).visit().has(local, Items{"refresh": "2"})
	})
}

func TestWhatProfilesHeldBeforeSharingIsKept(t *testing.T) {
	scenario(t, func(t *testing.T, s *Store, a, b, c *fake) {
		a.put(local, `"token"`, `"a"`)
		b.put(local, `"token"`, `"b"`)
		b.put(local, `"draft"`, `"b"`)
		c.put(local, `"token"`, `"c"`)
		a.start(s).visit()
		settle()
		b.start(s).visit()
		settle()
		a.has(local, Items{`"token"`: `"a"`, `"draft"`: `"b"`})
		b.has(local, Items{`"token"`: `"b"`, `"draft"`: `"b"`})

		a.set(local, `"token"`, "")
		c.start(s).visit().has(local, Items{`"draft"`: `"b"`})
		files, _ := filepath.Glob(filepath.Join(c.dir, "replaced-local-storage", "*"))
		if len(files) != 1 {
			t.Fatalf("set aside: %v", files)
		}
		if text, _ := os.ReadFile(files[0]); !strings.Contains(string(text), `[["token","c"]]`) {
			t.Errorf("set aside: %s", text)
		}
	})
}

func TestALogoutOutlastsClearingAndChurn(t *testing.T) {
	logouts := map[string]func(a *fake){
		"clear": func(a *fake) {
			a.locked(func() { a.areas[local] = nil })
			a.Changed(local, "")
		},
		"churn": func(a *fake) {
			a.set(local, "token", "")
			for i := range 2 * deletionsKept {
				a.set(local, fmt.Sprint(i), "1")
			}
			settle()
			for i := range 2 * deletionsKept {
				a.set(local, fmt.Sprint(i), "")
			}
		},
		"unannounced": func(a *fake) {
			a.put(local, "token", "")
			a.Closed(origin)
		},
	}
	for name, logout := range logouts {
		t.Run(name, func(t *testing.T) {
			scenario(t, func(t *testing.T, s *Store, a, b, _ *fake) {
				a.start(s).visit().set(local, "token", "1")
				b.start(s).visit().quit()
				logout(a)
				settle()
				b.start(s).visit().has(local, nil)
				settle()
				a.has(local, nil)
				if kept := len(s.areas[local].Entries); kept > deletionsKept {
					t.Errorf("%d deletions are kept", kept)
				}
			})
		})
	}
}

func TestIndexedDBPassesOnRecordsAndNotStaleOnes(t *testing.T) {
	scenario(t, func(_ *testing.T, s *Store, a, b, c *fake) {
		a.start(s).visit().set(indexed, "db", "v1")
		a.set(indexed, "db\ns\nuser", "1")
		b.start(s).visit()
		c.start(s).visit().quit()
		a.set(indexed, "db\ns\nuser", "")
		b.set(indexed, "db\ns\ncache", "1")
		settle()
		for _, f := range []*fake{a, b, c.start(s).visit()} {
			f.has(indexed, Items{"db": "v1", "db\ns\ncache": "1"})
		}

		a.set(indexed, "db", "v2")
		b.set(indexed, "db\ns\nold shape", "1")
		settle()
		b.has(indexed, Items{"db": "v2", "db\ns\ncache": "1"})
	})
}

func TestAnUnrelatedIndexedDBStaysApartUntilItIsEmpty(t *testing.T) {
	scenario(t, func(_ *testing.T, s *Store, a, b, _ *fake) {
		first, second := Items{"db": "v1", "db\ns\n1": "a"}, Items{"db": "v1", "db\ns\n1": "b"}
		a.areas[indexed], b.areas[indexed] = maps.Clone(first), maps.Clone(second)
		a.start(s).visit()
		settle()
		b.start(s).visit()
		settle()
		a.has(indexed, first)
		b.has(indexed, second)
		b.set(indexed, "db\ns\n1", "")
		settle()
		a.has(indexed, first)
		b.has(indexed, first)
	})
}

func TestAnIndexedDBThatCannotBeCopiedIsWithdrawnWhole(t *testing.T) {
	scenario(t, func(_ *testing.T, s *Store, a, b, c *fake) {
		a.start(s).visit().set(indexed, "db", "v1")
		a.set(indexed, "db\ns\nuser", "1")
		b.start(s).visit()
		a.locked(func() { a.uncopyable = true })
		a.set(indexed, "db\ns\nuser", "2")
		settle()
		c.start(s).visit().has(indexed, nil)
		b.has(indexed, Items{"db": "v1", "db\ns\nuser": "1"})

		a.locked(func() { a.uncopyable = false })
		a.Changed(indexed, "")
		settle()
		c.visit().has(indexed, Items{"db": "v1", "db\ns\nuser": "2"})
	})
}

func TestAFailedWriteIsNoChangeAndLosesNone(t *testing.T) {
	scenario(t, func(t *testing.T, s *Store, a, b, _ *fake) {
		a.start(s).visit()
		b.start(s).visit().locked(func() { b.failWrites = true })
		want := Items{"own": "b"}
		for i := range 20 {
			a.set(local, fmt.Sprint(i), "a")
			want[fmt.Sprint(i)] = "a"
		}
		settle()
		b.set(local, "own", "b")
		time.Sleep(time.Hour)
		a.has(local, want)
		b.locked(func() {
			b.failWrites = false
			if b.reads > 20 {
				t.Errorf("%d reads while writes failed", b.reads)
			}
		})
		b.visit().has(local, want)
	})
}

func TestTheStoreForgetsLargeAreasFirstAndProfilesKeepThem(t *testing.T) {
	scenario(t, func(t *testing.T, s *Store, a, b, _ *fake) {
		s.limit = 4 * smallFile
		a.start(s).visit().set(local, "token", "1")
		settle()
		large, value := Area{"https://large.example", Local}, strings.Repeat("x", 4*smallFile)
		a.set(large, "cache", value)
		settle()
		if files, _ := os.ReadDir(s.dir); len(files) != 1 {
			t.Errorf("files: %v", files)
		}
		a.has(large, Items{"cache": value})
		b.start(NewStore(s.dir)).visit().has(local, Items{"token": "1"})
	})
}
