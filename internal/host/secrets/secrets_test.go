package secrets

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"computer-mcp/internal/api"
)

type fakeKeyring struct {
	values map[string]string
	err    error
}

func (k *fakeKeyring) Check(context.Context) error { return k.err }

func (k *fakeKeyring) Get(_ context.Context, account string) (string, error) {
	return k.values[account], k.err
}

func (k *fakeKeyring) Set(_ context.Context, account, value string) error {
	if k.err == nil {
		k.values[account] = value
	}
	return k.err
}

func (k *fakeKeyring) Delete(_ context.Context, account string) error {
	if k.err == nil {
		delete(k.values, account)
	}
	return k.err
}

func newStore(t *testing.T) (Store, *fakeKeyring) {
	keyring := &fakeKeyring{values: map[string]string{}}
	return Store{Path: filepath.Join(t.TempDir(), "new", "secrets.json"), Keyring: keyring}, keyring
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func wantError(t *testing.T, err error, words string) {
	t.Helper()
	if (err == nil) != (words == "") || err != nil && !strings.Contains(err.Error(), words) {
		t.Errorf("got the error %v, want %q", err, words)
	}
}

func find(t *testing.T, s Store, name string) Secret {
	t.Helper()
	all, err := s.List()
	check(t, err)
	return all[Index(all, name)]
}

func set(t *testing.T, s Store, name, value string, sites ...string) Secret {
	t.Helper()
	secret, err := Describe(name, sites, strings.HasSuffix(name, "code"))
	check(t, err)
	check(t, s.Set(t.Context(), secret, value, false))
	return find(t, s, name)
}

func lend(t *testing.T, s Store, name string) string {
	t.Helper()
	opened, err := s.Open(t.Context(), find(t, s, name))
	check(t, err)
	lent, err := opened.Lend(t.Context(), api.SecretField{Origin: "https://example.com", Home: "pc"})
	check(t, err)
	return lent.Value
}

func TestAValueIsKeptOnceAndGoesWithItsSecret(t *testing.T) {
	s, keyring := newStore(t)
	set(t, s, "mail", "first value", "example.com")
	lend(t, s, "mail")
	if again := set(t, s, "Mail", "first value", "example.com", "example.org"); len(again.TypedIn) != 1 {
		t.Errorf("new sites made it %+v", again)
	}
	second := set(t, s, "mail", "second value", "example.com")
	text, _ := os.ReadFile(s.Path)
	if second.TypedIn != nil || len(keyring.values) != 1 || strings.Contains(string(text), "value") || lend(t, s, "mail") != "second value" {
		t.Errorf("the keyring has %v, and the file %s", keyring.values, text)
	}
	if info, _ := os.Stat(s.Path); runtime.GOOS != "windows" && info.Mode() != 0o600 {
		t.Errorf("the mode is %v", info.Mode())
	}

	keyring.err = errLocked
	wantError(t, s.Set(t.Context(), second, "third value", false), "locked")
	_, err := s.Open(t.Context(), second)
	wantError(t, err, "locked")
	keyring.err = nil
	check(t, s.Set(t.Context(), Secret{Name: "mail", Sites: second.Sites}, "in the file", true))
	if len(keyring.values) != 0 || lend(t, s, "mail") != "in the file" {
		t.Errorf("the keyring has %v", keyring.values)
	}
	check(t, s.Remove(t.Context(), "MAIL"))
	wantError(t, s.Remove(t.Context(), "mail"), "no secret named")
}

func TestVersion1OpensAndAnyOtherFileIsLeftAlone(t *testing.T) {
	s, _ := newStore(t)
	check(t, os.MkdirAll(filepath.Dir(s.Path), 0o700))
	const first = `{"version": 1, "secrets": [{"name": "a", "sites": ["example.com"], "value": "the value", "typedIn": ["pc"]}]}`
	for text, words := range map[string]string{
		first: "", "\ufeff" + first + "\r\n": "", `{"version": 2}`: "later release", first[:80]: "damaged", "": "damaged", "{}": "damaged",
	} {
		check(t, os.WriteFile(s.Path, []byte(text), 0o600))
		wantError(t, s.Set(t.Context(), Secret{Name: "b"}, "another one", true), words)
		if now, _ := os.ReadFile(s.Path); words != "" && string(now) != text || words == "" && lend(t, s, "a") != "the value" {
			t.Errorf("%q became %q", text, now)
		}
	}
}

func TestSecretsThatAreSetTogetherAreAllKept(t *testing.T) {
	s, _ := newStore(t)
	var setters sync.WaitGroup
	for i := range 8 {
		setters.Go(func() { wantError(t, s.Set(t.Context(), Secret{Name: fmt.Sprint(i)}, "some value", true), "") })
	}
	setters.Wait()
	if all, _ := s.List(); len(all) != 8 {
		t.Errorf("got %v", all)
	}
}

func TestAValueIsReadAsPeopleSaveIt(t *testing.T) {
	const value = "pässword 1"
	for _, saved := range []string{
		value, value + "\n", value + "\r\n\r\n", value + "\r", "\ufeff" + value,
		"\xff\xfep\x00\xe4\x00s\x00s\x00w\x00o\x00r\x00d\x00 \x001\x00\r\x00\n\x00",
	} {
		if got, err := (Secret{}).ReadValue(strings.NewReader(saved)); got != value {
			t.Errorf("%q gave %q, %v", saved, got, err)
		}
	}
	for saved, words := range map[string]string{
		"\n": "empty", "hunter2": "fewer than 8", "  hunter2  ": "fewer than 8", "hunter22\nuser": "more than one line", "p\xe4sshunter": "UTF-8",
		"h\x00u\x00n\x00t\x00e\x00r\x00": "UTF-8", strings.Repeat("hunter", 9999): "2000 bytes", "otpauth://totp/hunter": "--totp",
	} {
		_, err := (Secret{}).ReadValue(strings.NewReader(saved))
		wantError(t, err, words)
		if err != nil && strings.Contains(err.Error(), "hunter") {
			t.Errorf("%v quotes the value", err)
		}
	}
}

// The seed and the codes are those of RFC 6238.
func TestSeedsGiveTheStandardsCodes(t *testing.T) {
	const key = "GEZDGNBVGY3TQOJQGEZDGNBVGY3TQOJQ"
	for text, want := range map[string]string{
		key: "081804", " gezd gnbv gy3t qojq gezd-gnbv gy3t qojq ": "081804",
		"otpauth://totp/A:b?digits=8&secret=" + key:                                             "07081804",
		"otpauth://totp/A?algorithm=SHA256&digits=8&secret=" + key + "GEZDGNBVGY3TQOJQGEZA====": "68084774",
		"123456": "", "GEZDGNBV": "", "a password, not a key!": "", "otpauth://hotp/A?secret=" + key: "", "otpauth://totp/A?period=0&secret=" + key: "",
	} {
		var got string
		seed, err := parseSeed(text)
		if err == nil {
			got, _ = seed.codeAt(time.Unix(1111111109, 0))
		}
		if got != want || want == "" && !errors.Is(err, errSeed) {
			t.Errorf("%q gave %q, %v", text, got, err)
		}
	}
}

func TestNoCodeIsLentTwiceOrAtItsEnd(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s, _ := newStore(t)
		set(t, s, "code", "JBSWY3DPEHPK3PXP", "example.com")
		seed, _ := parseSeed("JBSWY3DPEHPK3PXP")
		began := time.Now() // at the start of a code's time
		for _, step := range [][2]int{{5, 5}, {6, 30}, {88, 90}, {130, 130}} {
			time.Sleep(time.Until(began.Add(time.Duration(step[0]) * time.Second)))
			got := lend(t, s, "code")
			if want, _ := seed.codeAt(time.Now()); got != want || time.Since(began) != time.Duration(step[1])*time.Second {
				t.Errorf("asked at %d s, it gave %s at %v", step[0], got, time.Since(began))
			}
		}
	})
}

func TestWhereASecretMayBeTyped(t *testing.T) {
	secret, err := Describe("a", []string{"https://Example.com/login?x", "*.corp.example.org", "bücher.example:8443", "localhost:3000", "[::1]", "10.0.0.5"}, false)
	check(t, err)
	for origin, words := range map[string]string{
		"https://example.com": "", "https://example.com:8443": "", "https://a.b.corp.example.org": "", "https://xn--bcher-kva.example:8443": "",
		"http://localhost:3000": "", "http://[::1]:9": "", "https://10.0.0.5": "",
		"http://example.com": "plain HTTP", "http://10.0.0.5": "plain HTTP",
		"https://www.example.com": "is on", "https://notexample.com": "is on", "https://example.com.evil.test": "is on", "https://corp.example.org": "is on",
		"https://evilcorp.example.org": "is on", "https://xn--bcher-kva.example": "is on", "http://localhost:3001": "is on", "http://127.0.0.1:3000": "is on",
		"null": "no site", "file://": "no site", "chrome://example.com": "no site", "": "no site",
	} {
		t.Run(origin, func(t *testing.T) { wantError(t, secret.admits(api.SecretField{Origin: origin}), words) })
	}
	wantError(t, secret.admits(api.SecretField{Origin: "https://example.com", Untrusted: true}), "certificate")
	for site, words := range map[string]string{
		"*": "no host", "*.com": "anyone", "*.co.uk": "anyone", "*.github.io": "anyone", "a.*.com": "no host", "a b": "no host", "": "no host", "a.com:0": "no host",
		"a.com@b.com": "no host", "http://example.com": "plain HTTP", "ftp://example.com": "no host", "*.localhost": "",
	} {
		_, err := Describe("a", []string{site}, false)
		t.Run(site, func(t *testing.T) { wantError(t, err, words) })
	}
	for word, want := range map[string]bool{"example.com": true, "a.test": true, "localhost:3000": true, "hunter22": false, "Pass.word1": false, "my.password": false} {
		if IsPlainlySite(word) != want {
			t.Errorf("is %q a site?", word)
		}
	}
}
