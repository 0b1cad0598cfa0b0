package reply

import (
	"encoding/json"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"time"
	"unicode/utf8"

	"computer-mcp/internal/api"
)

// codeLife is how long a one-time code is hidden. By then it is of no use, and only a number that may mean something else.
const codeLife = 10 * time.Minute

// Vault hides the values of the secrets that have been typed in the computer, from every reader. The zero value
// is ready, and it is safe for concurrent use.
type Vault struct {
	mu      sync.Mutex
	values  []vaulted
	speller speller
	finder  atomic.Pointer[finder]
}

type vaulted struct {
	api.Secret
	forms []*form
	added time.Time
}

// finder finds forms in one pass, by the two bytes that they begin with.
type finder struct {
	forms   []*form
	opens   [1 << 16]bool
	opening map[uint16][]*form
	expires time.Time // zero if it has no code
}

func marker(name string) string { return "[secret " + name + "]" }

// Add hides a value from now on.
func (v *Vault) Add(secret api.Secret) {
	v.mu.Lock()
	defer v.mu.Unlock()
	known := slices.ContainsFunc(v.values, func(old vaulted) bool { return old.Value == secret.Value && !old.Code })
	if known || utf8.RuneCountInString(strings.TrimSpace(secret.Value)) < leastPart {
		return
	}
	if v.speller == nil {
		v.speller = speller{}
	}
	forms := v.speller.formsOf(secret.Value, marker(secret.Name))
	forms[0].number = secret.Code
	v.values = append(v.values, vaulted{Secret: secret, forms: forms, added: time.Now()})
	v.index()
}

// index needs mu.
func (v *Vault) index() {
	v.values = slices.DeleteFunc(v.values, func(old vaulted) bool { return old.Code && time.Since(old.added) >= codeLife })
	f := &finder{opening: map[uint16][]*form{}}
	for _, value := range v.values {
		if value.Code && f.expires.IsZero() {
			f.expires = value.added.Add(codeLife)
		}
		f.forms = append(f.forms, value.forms...)
	}
	for _, one := range f.forms {
		for _, pair := range one.openings() {
			f.opens[pair], f.opening[pair] = true, append(f.opening[pair], one)
		}
	}
	v.finder.Store(f)
}

// current is nil until a value has been added.
func (v *Vault) current() *finder {
	if f := v.finder.Load(); f != nil && !f.expires.IsZero() && !time.Now().Before(f.expires) {
		v.mu.Lock()
		defer v.mu.Unlock()
		v.index()
	}
	return v.finder.Load()
}

type span struct {
	start, end int
	marker     string
}

func (f *finder) find(text string) (found []span) {
	for at := f.next(text, 0); at >= 0; at = f.next(text, at+1) {
		for _, one := range f.opening[pairAt(text, at)] {
			if start, end := one.at(text, at); end > 0 {
				found = append(found, span{start, end, one.marker})
			}
		}
	}
	for _, mark := range cutsBefore {
		for _, rest, cut := strings.Cut(text, mark); cut; _, rest, cut = strings.Cut(rest, mark) {
			for _, one := range f.forms {
				if at, length := len(text)-len(rest), one.ending(rest); length > 0 {
					found = append(found, span{at, at + length, one.marker})
				}
			}
		}
	}
	return found
}

// next returns the first place from that byte on where a form may begin, or -1.
func (f *finder) next(text string, from int) int {
	opens := &f.opens
	for rest := text[from:]; len(rest) >= 2; rest = rest[1:] {
		if opens[pairAt(rest, 0)] {
			return len(text) - len(rest)
		}
	}
	return -1
}

// Hide returns the text with "[secret NAME]" in place of each value.
func (v *Vault) Hide(text string) string {
	f := v.current()
	if f == nil {
		return text
	}
	found := f.find(text)
	if found == nil {
		return text
	}
	slices.SortStableFunc(found, func(a, b span) int { return a.start - b.start })
	var hidden strings.Builder
	done := 0
	for _, s := range found {
		if s.start >= done {
			hidden.WriteString(text[done:s.start] + s.marker)
		}
		done = max(done, s.end)
	}
	return hidden.String() + text[done:]
}

// HideInJSON is Hide for the strings of a JSON text, which stays valid.
func (v *Vault) HideInJSON(text json.RawMessage) json.RawMessage {
	if v.Hide(string(text)) == string(text) {
		return text
	}
	return json.RawMessage(inStrings(string(text), v.Hide))
}

// HideInError is Hide for an error's words. Nil stays nil.
func (v *Vault) HideInError(err error) error {
	if err == nil {
		return nil
	}
	return &worded{text: v.Hide(err.Error()), cause: err}
}

// Marked returns the name of a secret whose marker is in the text, or "".
func (v *Vault) Marked(text string) string {
	v.mu.Lock()
	defer v.mu.Unlock()
	for _, value := range v.values {
		if strings.Contains(text, marker(value.Name)) {
			return value.Name
		}
	}
	return ""
}
