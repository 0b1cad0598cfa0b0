package reply

import (
	"encoding/base64"
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"html"
	"net/url"
	"os"
	"strconv"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"pgregory.net/rapid"

	"computer-mcp/internal/api"
)

func vaultOf(values ...string) *Vault {
	var v Vault
	for _, value := range values {
		v.Add(api.Secret{Name: "n", Value: value})
	}
	return &v
}

func inJSON(text string) string {
	quoted, _ := json.Marshal(text)
	return string(quoted[1 : len(quoted)-1])
}

func TestAValueIsHiddenHoweverItIsEscaped(t *testing.T) {
	escapes := map[string]func(string) string{
		"plain": func(s string) string { return s }, "query": url.QueryEscape, "path": url.PathEscape, "JSON": inJSON, "HTML": html.EscapeString,
		"quoted":       func(s string) string { return strings.TrimSuffix(strconv.Quote(s)[1:], `"`) },
		"query twice":  func(s string) string { return url.QueryEscape(url.QueryEscape(s)) },
		"JSON twice":   func(s string) string { return inJSON(inJSON(s)) },
		"JSON in URL":  func(s string) string { return url.QueryEscape(inJSON(s)) },
		"PHP's JSON":   func(s string) string { return strings.ReplaceAll(inJSON(s), "/", `\/`) },
		"lower %":      func(s string) string { return strings.ReplaceAll(fmt.Sprintf(" % x", s), " ", "%") },
		"on two lines": func(s string) string { r := []rune(s); return string(r[:5]) + "\r\n" + string(r[5:]) },
	}
	characters := rapid.RuneFrom([]rune(`aZ25u &%+/\"'<;#=-ü漢😀`))
	if err := flag.Set("rapid.seed", "1"); err != nil {
		t.Fatal(err)
	}
	rapid.Check(t, func(t *rapid.T) {
		value := rapid.StringOfN(characters, 8, 30, -1).Filter(func(s string) bool { return s == strings.TrimSpace(s) }).Draw(t, "value")
		v := vaultOf("some other value", value)
		for name, escape := range escapes {
			if got := v.Hide("(" + escape(value) + ")"); got != "([secret n])" {
				t.Fatalf("%s: %q became %q", name, escape(value), got)
			}
		}
		for lead := range 3 {
			for _, alphabet := range []*base64.Encoding{base64.StdEncoding, base64.RawURLEncoding} {
				encoded := alphabet.EncodeToString([]byte(strings.Repeat("x", 3+lead) + value + "\n"))
				for _, text := range []string{encoded, url.QueryEscape(encoded), encoded[:9] + "\n" + encoded[9:]} {
					if got := v.Hide(text); len(got) > len("eHh4eHh[secret n]xxCg%3D%3D") || !strings.Contains(got, "[secret n]") {
						t.Fatalf("%q became %q", text, got)
					}
				}
			}
		}
	})
}

func TestWhatTheVaultHidesAndLeaves(t *testing.T) {
	v := vaultOf("hunter2hunter2", "two  spaces here", "it's päss", "424242424242", "hunter2hunter2 and more", strings.Repeat(`\`, 30)+"x")
	for text, want := range map[string]string{
		"hunter2hunter2hunter2hunter2":             "[secret n]",
		"a hunter2hunter2 and more.":               "a [secret n].",
		"two spaces here":                          "[secret n]",
		`value="hunter2hu…"`:                       `value="[secret n]…"`,
		"hunter2h\n[... 9 dropped ...]\nnter2 x":   "[secret n]\n[... 9 dropped ...]\n[secret n] x",
		"hunter2hunter3 hu… …r2":                   "",
		"HUNTER2HUNTER2":                           "[secret n]",
		"a hunter2hun\nb hunter2\nc hunter2h":      "a [secret n]\nb hunter2\nc [secret n]",
		`+ x='it'\''s p\xc3\xa4ss' 4242+4242+4242`: "+ x='[secret n]' [secret n]",
		"Hunter2hunter2":                           "",
		strings.Repeat(`\`, 90) + "y":              "",
		"h":                                        "",
	} {
		if want == "" {
			want = text
		}
		if got := v.Hide(text); got != want {
			t.Errorf("%q became %q, want %q", text, got, want)
		}
	}
}

func TestACodeIsHiddenOnlyAsANumberAndForAWhile(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		v := vaultOf("a lasting value")
		v.Add(api.Secret{Name: "otp", Value: "123456", Code: true})
		const text = "code=123456 1234567 0123456 a lasting value"
		if got := v.Hide(text); got != "code=[secret otp] 1234567 0123456 [secret n]" {
			t.Error(got)
		}
		if got := string(v.HideInJSON([]byte(`{"n":123456,"s":"123456"}`))); got != `{"n":123456,"s":"[secret otp]"}` {
			t.Error(got)
		}
		if got := v.Hide("123 456, 1 | 2 | 3 | 4 | 5 | 6"); got != "[secret otp], [secret otp]" {
			t.Error(got)
		}
		time.Sleep(codeLife)
		if got := v.Hide(text); got != "code=123456 1234567 0123456 [secret n]" {
			t.Error(got)
		}
	})
}

func TestEveryReaderGetsTheMarker(t *testing.T) {
	const value = `pa"ss word\1`
	v := vaultOf(value)
	result, cause := Plain(api.TextReply("is "+value)).Hiding(v), errors.New("no "+value)
	forAgent, _ := ForAgent(result, nil)
	forScript, _ := AsData(result, nil)
	_, failure := ForAgent(result, cause)
	redactor, request := NewRedactor(viewerKey, v), api.Shell{Command: strings.Repeat("x", maxSummary-10) + value}
	for _, text := range []string{
		forAgent.Text[0], forScript.Text[0], failure.Error(), v.HideInError(cause).Error(), redactor.Summary("shell", request),
		whole(redactor.Record("shell", request, Plain(api.TextReply(value)), nil)), whole(redactor.Record("shell", request, Reply{}, cause)),
	} {
		if !strings.Contains(text, "[secret") {
			t.Errorf("no marker is in %q", text)
		}
		lacks(t, text, `pa"`, `pa\"`, "word")
	}
}

func BenchmarkHidingIn30KB(b *testing.B) {
	text, err := os.ReadFile("../../../docs/tools.md")
	if err != nil {
		b.Fatal(err)
	}
	v, reply := vaultOf("correct horse battery", "Tr0ub4dor&3", "the-Quick-1987"), strings.Repeat(string(text), 3)[:30_000]
	for b.Loop() {
		v.Hide(reply)
	}
}
