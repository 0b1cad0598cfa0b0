package browser

import (
	"context"

	"computer-mcp/internal/guest/browser/cdp"
)

// HasBadCertificate reports whether the tab shows anything that came with a certificate error.
func (t *Tab) HasBadCertificate(ctx context.Context) (bool, error) {
	// The browser tells the present state before it answers.
	if err := t.call(ctx, t.page, "Security.enable", nil, nil); err != nil {
		return false, err
	}
	defer t.browser.conn.Send(t.page.session, "Security.disable", nil)
	t.browser.mu.Lock()
	defer t.browser.mu.Unlock()
	return t.page.badCertificate, nil
}

func hasBadCertificate(event cdp.Event) bool {
	state := decode[struct {
		VisibleSecurityState struct {
			SecurityState            string
			CertificateSecurityState *struct{}
		}
	}](event).VisibleSecurityState
	return state.SecurityState == "insecure-broken" && state.CertificateSecurityState != nil
}
