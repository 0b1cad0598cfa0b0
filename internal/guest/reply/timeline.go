package reply

import (
	"encoding/json"
	"errors"
	"slices"
	"strings"
	"sync"

	"computer-mcp/internal/api"
	"computer-mcp/internal/guest/act"
	"computer-mcp/internal/guest/screen"
)

const (
	maxSummary   = 160
	maxArguments = 8000
	vncPassword  = 8 // characters of the viewer key
)

// Record is a call as the timeline and the viewer show it.
type Record struct {
	Summary, Arguments, Result string
	Image                      []byte
	ImageType                  string
	// Outcome is empty after a success. Otherwise the call "failed", or a person's control "refused" or "interrupted" it.
	Outcome string
}

// Redactor words one session's calls for its timeline. It remembers the card numbers and one-time codes that
// the session has come across, and hides them wherever they show up later. It is safe for concurrent use.
type Redactor struct {
	key   string
	vault *Vault

	mu      sync.Mutex
	secrets secrets
	// sawKey is whether the viewer key has passed through the session, which may then show it on screen.
	sawKey bool
}

// NewRedactor returns a redactor that also hides the viewer key, and the vault's values.
func NewRedactor(viewerKey string, vault *Vault) *Redactor {
	return &Redactor{key: viewerKey, vault: vault}
}

// WithoutKey returns text without the viewer key and its beginning, which is the VNC password.
func WithoutKey(text, key string) string {
	if !strings.Contains(text, key[:vncPassword]) {
		return text
	}
	return strings.NewReplacer(key, "[viewer key]", key[:vncPassword], "[viewer key]").Replace(text)
}

// Summary describes a call that has just begun, in a few words.
func (r *Redactor) Summary(tool string, request any) string {
	r.mu.Lock()
	defer r.mu.Unlock()
	if batch, ok := request.(api.Act); ok {
		// The key may be in text that is about to be masked.
		r.sawKey = r.sawKey || slices.ContainsFunc(batch.Actions, func(a api.Action) bool { return WithoutKey(a.Text, r.key) != a.Text })
	}
	summary, _ := describe(tool, request, nil)
	return r.summary(hiderFor(request)(r.vault.Hide(summary)))
}

// Record describes a call that has ended.
func (r *Redactor) Record(tool string, request any, result Reply, err error) Record {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.secrets = r.secrets.with(result.secrets, distinctive)
	w := wording{timeline: true, secrets: r.secrets.with(result.secrets, always)}

	result = result.Hiding(r.vault)
	summary, arguments := describe(tool, request, result.effects)
	hide, given := hiderFor(request), string(r.vault.HideInJSON([]byte(asJSON(arguments))))
	record := Record{Summary: r.summary(hide(r.vault.Hide(summary))), Arguments: cut(r.redact(inStrings(given, hide)), maxArguments)}
	if err != nil {
		record.Result, record.Outcome = r.redact(hide(result.failure(w, err))), outcomeOf(err)
		return record
	}
	record.Result = r.redact(hide(strings.Join(result.blocks(w), "\n")))
	if !r.sawKey {
		record.Image, record.ImageType = result.image, result.imageType
	}
	return record
}

func outcomeOf(err error) string {
	_, began := errors.AsType[*act.Stopped](err)
	switch {
	case !errors.Is(err, screen.ErrUserHasControl):
		return "failed"
	case began:
		return "interrupted"
	}
	return "refused"
}

func (r *Redactor) summary(text string) string {
	const enough = 1000 // bytes to fill a summary with
	return cut(strings.Join(strings.Fields(r.redact(cut(text, enough))), " "), maxSummary)
}

func (r *Redactor) redact(text string) string {
	redacted := WithoutKey(text, r.key)
	r.sawKey = r.sawKey || redacted != text
	return r.secrets.hide(redacted)
}

func asJSON(value any) string {
	var text strings.Builder
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(value) // only our own plain types
	return strings.TrimSpace(text.String())
}
