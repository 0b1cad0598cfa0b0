package e2e

import (
	"fmt"
	"net/url"
	"strings"
	"testing"

	"computer-mcp/e2e/harness"
)

// Names under localhost reach loopback, count as secure, and have cookies of their own.
func onSite(site, page string) string {
	return strings.Replace(harness.Page(page), "127.0.0.1", site+".localhost", 1)
}

func visit(s *harness.Session, site, page string) harness.Reply {
	return s.MustCall("open_path", args{"path": onSite(site, page)})
}

// exchange has the open page make a request that sets cookies, and returns those that it sent.
func exchange(s *harness.Session, set ...string) string {
	return evaluate(s, fmt.Sprintf(`fetch('cookies?%s').then(r => r.text()).then(t => t.slice(7, -8))`, url.Values{"set": set}.Encode()))
}

func awaitCookies(t *testing.T, want string, sessions ...*harness.Session) {
	t.Helper()
	for _, s := range sessions {
		harness.Eventually(t, "the cookies "+want, func() bool { return exchange(s) == want })
	}
}

func privateSession(t *testing.T, on *harness.Server) *harness.Session {
	return startSession(t, on, args{"title": "private", "private": true})
}

func TestLoginsAreSharedByEveryScreen(t *testing.T) {
	a, b, c, private := newSession(t), newSession(t), newSession(t), privateSession(t, server)
	for _, s := range []*harness.Session{a, b, private} {
		visit(s, "shared", "cookies")
	}
	exchange(private, "secret=1; Max-Age=999")
	exchange(a, "token=1; HttpOnly; Max-Age=9999", "session=1", "__Host-part=1; Secure; Path=/; SameSite=None; Partitioned", "elsewhere=1; Path=/other")
	const loggedIn = "[__Host-part=1 session=1 token=1]"
	wantTitle(t, visit(c, "shared", "cookies"), loggedIn)
	awaitCookies(t, loggedIn, b)
	equal(t, "the partition", evaluate(b, `cookieStore.get('__Host-part').then(c => c.partitioned)`), "true")
	equal(t, "what scripts see", evaluate(b, `document.cookie.includes('token')`), "false")
	equal(t, "the private browser's", exchange(private), "[secret=1]")

	// Each time, another screen's response renews the old token at about the same moment.
	for i, s := range []*harness.Session{b, c, a, b} {
		stale := map[*harness.Session]*harness.Session{a: b, b: c, c: a}[s]
		exchange(stale, fmt.Sprintf("token=%d; HttpOnly; Max-Age=%d", i+1, 20000+100*i))
		exchange(s, fmt.Sprintf("token=%d; HttpOnly; Max-Age=9999", i+2))
		awaitCookies(t, fmt.Sprintf("[__Host-part=1 session=1 token=%d]", i+2), a, b, c)
	}
	evaluate(b, `document.cookie = 'session=2'`)
	exchange(a, "token=5; HttpOnly; Max-Age=50000")
	exchange(c, "token=; Max-Age=0", "__Host-part=; Secure; Path=/; SameSite=None; Partitioned; Max-Age=0")
	awaitCookies(t, "[session=2]", a, b, c)

	number := screenNumber(private)
	for _, s := range []*harness.Session{a, b, c, private} {
		s.MustCall("end_session", nil)
	}
	later := newSession(t)
	later.Shell("! grep -rqs secret ~/.computer-mcp/logins.json && test ! -e /tmp/.computerd/" + number + " -a ! -e ~/.computer-mcp/timeline/" + private.ID)
	wantTitle(t, visit(later, "shared", "cookies"), "[session=2]")
}

func TestLoginsBookmarksAndPreferencesLast(t *testing.T) {
	own := product.NewComputer(t)
	on := own.NewServer(t)
	restart := func() *harness.Session {
		s := on.NewSession(t)
		own.ServeFixtures(t)
		return s
	}
	s := restart()
	visit(s, "kept", "cookies?set=login%3D1%3BHttpOnly")
	s.Await("grep -q login ~/.computer-mcp/logins.json")
	equal(t, "mode", s.Shell("stat -c %a ~/.computer-mcp/logins.json"), "600")
	harness.Docker(t, "kill", own.Name)

	s = restart()
	wantTitle(t, visit(s, "kept", "cookies"), "[login=1]")
	s.Act(key("ctrl+d"))
	s.Act(key("enter"))
	s.Act(key("ctrl+shift+b"), key("ctrl+plus"))
	const layout = `[devicePixelRatio.toFixed(1), Math.round(innerHeight * devicePixelRatio)].join()`
	changed := evaluate(s, layout)
	if !strings.HasPrefix(changed, "1.1,6") {
		t.Fatalf("zoom and height with the bookmarks bar: %s", changed)
	}
	second := on.NewSession(t)
	second.Observe()
	s.MustCall("end_session", nil)
	visit(second, "kept", "cookies")
	equal(t, "zoom and height on a later screen", evaluate(second, layout), changed)
	second.Act(key("ctrl+shift+o"))
	equal(t, "bookmarks", evaluate(second, `chrome.bookmarks.search({}).then(all => all.map(b => b.url).join())`), onSite("kept", "cookies"))

	second.MustCall("end_session", nil)
	own.Exec(t, "sudo chown root ~/.computer-mcp/*.json")
	harness.Docker(t, "kill", own.Name)
	s = restart()
	equal(t, "files that were replaced", s.Shell("find ~/.computer-mcp -maxdepth 1 -type f ! -user root"), "")
	refusal := s.MustFail("open_path", args{"path": onSite("kept", "cookies")}, "logins.json", "permission denied").Text()
	s.Shell(strings.Split(refusal, "`")[1]) // the fix that it names
	wantTitle(t, visit(s, "kept", "cookies"), "[login=1]")

	s.MustCall("end_session", nil)
	own.Exec(t, "truncate -s 30 ~/.computer-mcp/logins.json")
	harness.Docker(t, "kill", own.Name)
	s = restart()
	wantTitle(t, visit(s, "kept", "cookies"), "[]")
	equal(t, "set aside", s.Shell("cat ~/.computer-mcp/logins.json.unreadable-* | wc -c"), "30")
}

func awaitValue(t *testing.T, s *harness.Session, script, want string) {
	t.Helper()
	harness.Eventually(t, script+" to be "+want, func() bool { return evaluate(s, script) == want })
}

func TestLocalStorageAndIndexedDBAreShared(t *testing.T) {
	a, b, private := newSession(t), newSession(t), privateSession(t, server)
	visit(a, "stored", "stored.html")
	evaluate(a, `localStorage.token = 1; localStorage['\ud800'] = '\udc00<é'; localStorage.empty = ''`)
	evaluate(a, `sample().then(v => put('sample', v)).then(() => put([1, 'k'], 0))`)
	evaluate(a, `inStore('users', s => (s.add({mail: 'ann'}), s.add({mail: 'bob'}), s.delete(2)))`)

	visit(b, "stored", "stored.html?db")
	equal(t, "tabs", strings.Count(b.MustCall("computer_read", args{"what": "windows"}).Text(), `tab "`), 1)
	equal(t, "localStorage at the first script", evaluate(b, `escape(first)`), evaluate(a, `escape(local())`))
	equal(t, "IndexedDB at the first script", evaluate(b, `firstKeys`), "[sample 1,k]")
	equal(t, "the clone", evaluate(b, `get('sample').then(describe)`), evaluate(a, `sample().then(describe)`))
	equal(t, "by index", evaluate(b, `inStore('users', s => s.index('mail').getKey('ann'))`), "1")
	equal(t, "the next key", evaluate(b, `inStore('users', s => s.add({mail: 'cy'}))`), "3")
	awaitValue(t, a, `inStore('users', s => s.getAllKeys()).then(String)`, "1,3")
	evaluate(a, `database(2).then(db => db.close())`)
	awaitValue(t, b, `database().then(db => (db.close(), [db.version, ...db.objectStoreNames].join()))`, "2,added,users,values")

	evaluate(b, `localStorage.clear(); localStorage.token = 2`)
	awaitValue(t, a, `local()`, "token=2")
	equal(t, "storage events", evaluate(a, `heard.includes('token=2') && heard.includes('empty=null')`), "true")

	wantTitle(t, visit(private, "stored", "stored.html"), "[]")
	evaluate(private, `localStorage.secret = 1`)
	visit(b, "embedder", "stored.html")
	equal(t, "a frame under another site", evaluate(b, fmt.Sprintf(`framed(%q)`, onSite("stored", "stored.html#partitioned"))), "[]")
	equal(t, "a frame under its own site", evaluate(a, fmt.Sprintf(`framed(%q)`, onSite("in.stored", "stored.html#own"))), "[]")
	wantTitle(t, visit(b, "in.stored", "stored.html"), "[framed=own]")
	wantTitle(t, visit(b, "stored", "stored.html"), "[token=2]")

	// What cannot be copied whole is not copied at all, and stays where it is.
	for site, value := range map[string]string{"keyed": `aes(false)`, "large": `Promise.resolve(new Blob([new Uint8Array(6 << 20)]))`} {
		visit(a, site, "stored.html")
		evaluate(a, `put('plain', 1).then(() => `+value+`).then(v => put('hard', v)).then(() => localStorage.token = 1)`)
		wantTitle(t, visit(b, site, "stored.html?db"), "[token=1]")
		equal(t, "copied from "+site, evaluate(b, `firstKeys`), "[]")
		equal(t, "left on "+site, evaluate(a, `keys()`), "[hard plain]")
	}
}

func TestAClosedProfileUndoesNoLogout(t *testing.T) {
	t.Parallel()
	own := product.NewComputer(t)
	on := own.NewServer(t)
	a, b := on.NewSession(t), on.NewSession(t)
	own.ServeFixtures(t)
	visit(a, "app", "stored.html")
	evaluate(a, `localStorage.token = 1; localStorage.theme = 'dark'; put('user', 1).then(() => put('draft', 1))`)
	wantTitle(t, visit(b, "app", "stored.html"), "[theme=dark token=1]")
	evaluate(b, `navigator.serviceWorker.register('offline.js').then(() => navigator.serviceWorker.ready).then(() => true)`)
	b.MustCall("end_session", nil)

	evaluate(a, `localStorage.removeItem('token'); inStore('values', s => s.delete('user'))`)
	a.MustCall("end_session", nil)
	equal(t, "modes", own.Exec(t, "cd ~/.computer-mcp/site-data && stat -c %a . * | sort -u | xargs"), "600 700")
	harness.Docker(t, "kill", own.Name)

	a, b = on.NewSession(t), on.NewSession(t)
	own.ServeFixtures(t)
	a.Observe()
	wantTitle(t, visit(b, "app", "stored.html"), "[theme=dark]")
	equal(t, "served by the worker", evaluate(b, `navigator.serviceWorker.controller !== null`), "true")
	equal(t, "records where it was closed", evaluate(b, `keys()`), "[draft]")
	wantTitle(t, visit(a, "app", "stored.html?db"), "[theme=dark]")
	equal(t, "records where it logged out", evaluate(a, `firstKeys`), "[draft]")
}
