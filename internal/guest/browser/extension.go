package browser

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"time"

	"computer-mcp/internal/guest/browser/cdp"
	"computer-mcp/internal/guest/browser/logins"
)

const (
	extensionParts = "/usr/share/computer"
	workerFile     = "computer-worker.js"
	rulesFile      = "rules.json"
)

func (c Config) extension() string { return filepath.Join(c.Scratch, "extension") }

// writeExtension assembles the extension that announces cookies and blocks ads. Each browser has its own
// copy, because Chromium writes its index of the rules beside them.
func writeExtension(c Config) error {
	manifest := map[string]any{
		"manifest_version": 3, "name": "computer-mcp", "version": "1", "description": "Shares logins and blocks ads.",
		"permissions": []string{"cookies", "declarativeNetRequest"}, "host_permissions": []string{"<all_urls>"},
		"background": map[string]string{"service_worker": workerFile},
	}
	parts := []string{workerFile}
	if c.AdBlock {
		parts = append(parts, rulesFile)
		manifest["declarative_net_request"] = map[string]any{"rule_resources": []map[string]any{{"id": "ads", "enabled": true, "path": rulesFile}}}
	}
	text, _ := json.Marshal(manifest)
	err := errors.Join(os.MkdirAll(c.extension(), 0o700), os.WriteFile(filepath.Join(c.extension(), "manifest.json"), text, 0o600))
	for _, name := range parts {
		content, readErr := os.ReadFile(filepath.Join(extensionParts, name))
		err = errors.Join(err, readErr, os.WriteFile(filepath.Join(c.extension(), name), content, 0o600))
	}
	return err
}

func isOurWorker(info targetInfo) bool {
	return strings.HasPrefix(info.URL, "chrome-extension://") && strings.HasSuffix(info.URL, "/"+workerFile)
}

// listen hears the worker's announcements. Being attached also keeps the worker alive.
func (b *Browser) listen(worker *target) {
	ctx, cancel := context.WithTimeout(context.Background(), launchLimit)
	defer cancel()
	b.conn.Send(worker.session, "Runtime.runIfWaitingForDebugger", nil)
	b.conn.Send(worker.session, "Runtime.enable", nil)
	// The worker's script has run once it has listeners, and the rules are in force once they are listed.
	const check = `globalThis.cookieChanged && globalThis.chrome?.cookies?.onChanged.hasListeners() &&
	  chrome.declarativeNetRequest.getEnabledRulesets().then(() => true)`
	for ready := false; !ready; time.Sleep(5 * time.Millisecond) {
		var reply scriptReply
		b.conn.Send(worker.session, "Runtime.addBinding", cdp.Params{"name": "cookieChanged"})
		if b.conn.Call(ctx, worker.session, "Runtime.evaluate", cdp.Params{"expression": check, "awaitPromise": true}, &reply) != nil {
			return
		}
		_ = reply.into(&ready)
	}
	b.setListening(true)
	if b.storage != nil {
		b.storage.Lasting(worker.session)
	}
	b.extensionReady()
}

func (b *Browser) workerGone(t *target) {
	if t.kind == "service_worker" {
		b.setListening(false)
	}
}

func (b *Browser) setListening(on bool) {
	if b.member != nil {
		b.member.Listening(on)
	}
}

func (b *Browser) announce(event cdp.Event) {
	var cookie logins.Cookie
	if b.member != nil && json.Unmarshal([]byte(decode[struct{ Payload string }](event).Payload), &cookie) == nil {
		b.member.Announce(cookie)
	}
}

// Cookies returns all the browser's cookies.
func (b *Browser) Cookies(ctx context.Context) ([]logins.Cookie, error) {
	var reply struct{ Cookies []logins.Cookie }
	err := b.conn.Call(ctx, "", "Storage.getCookies", nil, &reply)
	return reply.Cookies, err
}

// SetCookies sets cookies, and deletes those that have expired.
func (b *Browser) SetCookies(ctx context.Context, cookies []logins.Cookie) error {
	err := b.conn.Call(ctx, "", "Storage.setCookies", cdp.Params{"cookies": cookies}, nil)
	if _, refused := errors.AsType[*cdp.Error](err); refused {
		return fmt.Errorf("%w: %w", logins.ErrRefused, err)
	}
	return err
}
