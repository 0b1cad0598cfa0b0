package act

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"testing"

	"computer-mcp/internal/api"
	"computer-mcp/internal/guest/surface"
	"computer-mcp/internal/guest/system/files"
)

// receiver is a field that takes a secret, and then passes the keyboard on if it is full.
type receiver struct {
	rig        *rig
	field      surface.Field
	site, text string
	next       *receiver
}

func (b *receiver) Origin(context.Context) (surface.Origin, error) {
	return surface.Origin{Address: b.site}, nil
}
func (b *receiver) Keeps(context.Context) (bool, error) { return true, nil }

func (b *receiver) Receive(_ context.Context, from surface.Origin, text string, _ surface.Placement) (surface.Receipt, error) {
	if from.Address != b.site {
		return "", surface.ErrGone
	}
	b.text += text
	if b.next != nil && len(b.text) >= b.field.Limit {
		b.next.focus()
	}
	return surface.Taken, nil
}

func (b *receiver) focus() {
	b.field.Receiver, b.field.Key = b, fmt.Sprintf("%p", b)
	b.rig.front.Set(func(s *state) { s.Field = b.field })
}

func TestASecretIsEnteredWithoutKeysAndStaysInItsRow(t *testing.T) {
	one, three, plain := surface.Field{Box: true, Limit: 1}, surface.Field{Limit: 3}, surface.Field{}
	for name, c := range map[string]struct {
		fields []surface.Field
		sites  string
		want   string
		err    error
	}{
		"one field":              {[]surface.Field{plain}, "a", "123456", nil},
		"two halves":             {[]surface.Field{three, three}, "aa", "123 456", nil},
		"boxes with no limit":    {[]surface.Field{{Box: true}, {Box: true}}, "aa", "1 23456", nil},
		"too few boxes":          {[]surface.Field{one, one}, "aa", "1 2", ErrSecretCut},
		"on to a search field":   {[]surface.Field{one, plain}, "aa", "1 ", ErrSecretCut},
		"on to another site":     {[]surface.Field{one, one}, "ab", "1 ", ErrSecretUnsure},
		"a field that is locked": {[]surface.Field{{ReadOnly: true}}, "a", "", ErrNoSecretField},
	} {
		run(t, name, func(r *rig) {
			boxes := make([]*receiver, len(c.fields)+1)
			for i := len(c.fields) - 1; i >= 0; i-- {
				boxes[i] = &receiver{rig: r, field: c.fields[i], site: c.sites[i : i+1], next: boxes[i+1]}
			}
			boxes[0].focus()
			_, err := r.actor.Act(r.Context(), r.request(`{"actions":[{"kind":"type","secret":"n"}]}`), files.Place{},
				func(context.Context, api.SecretField) (api.Secret, error) {
					return api.Secret{Value: "123456", Code: true}, nil
				})
			var texts []string
			for _, b := range boxes[:len(c.fields)] {
				texts = append(texts, b.text)
			}
			if got := strings.Join(texts, " "); got != c.want || !errors.Is(err, c.err) {
				r.Errorf("got %q, %v", got, err)
			}
			r.wantInput("")
		})
	}
}
