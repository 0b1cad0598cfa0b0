package secrets

import (
	"context"
	"crypto/sha256"
	"fmt"
	"log"
	"slices"
	"time"

	"computer-mcp/internal/api"
	"computer-mcp/internal/wait"
)

const (
	// leastLife is how long a code must still hold, for the form to be sent.
	leastLife = 3 * time.Second
	// mostWait is for the next code. It keeps a call within the minute that some clients give.
	mostWait = 33 * time.Second
	maxHomes = 2000
)

// Opened is a secret with its value.
type Opened struct {
	store  Store
	secret Secret
	value  string
}

// Open fetches a secret's value.
func (s Store) Open(ctx context.Context, secret Secret) (opened Opened, err error) {
	opened = Opened{store: s, secret: secret, value: secret.Value}
	if secret.Account != "" {
		opened.value, err = s.Keyring.Get(ctx, secret.Account)
	}
	if err == nil && opened.value == "" {
		err = errNoValue
	}
	if err != nil {
		return Opened{}, fmt.Errorf("the secret %s cannot be read: %w", secret.Name, err)
	}
	return opened, nil
}

// Known returns the value, for a computer that has had it before.
func (o Opened) Known() api.Secret { return api.Secret{Name: o.secret.Name, Value: o.value} }

// WasTypedIn reports whether the value was given to a computer with the home of that id.
func (s Secret) WasTypedIn(home string) bool { return slices.Contains(s.TypedIn, homeHash(home)) }

// homeHash keeps a reader of the file from posing as that home.
func homeHash(home string) string { return fmt.Sprintf("%.8x", sha256.Sum256([]byte(home))) }

// Lend returns what to type into a field, or a refusal for the agent. A seed is never lent.
func (o Opened) Lend(ctx context.Context, field api.SecretField) (api.Secret, error) {
	if err := o.secret.admits(field); err != nil {
		return api.Secret{}, err
	}
	if o.secret.TOTP {
		return o.lendCode(ctx)
	}
	if field.Home != "" && !o.secret.WasTypedIn(field.Home) {
		o.note(ctx, func(s *Secret) {
			s.TypedIn = append(s.TypedIn[max(0, len(s.TypedIn)-maxHomes+1):], homeHash(field.Home))
		})
	}
	return o.Known(), nil
}

// lendCode waits for the next code if this one is about to end, or has been typed: a site takes each only once.
func (o Opened) lendCode(ctx context.Context) (api.Secret, error) {
	seed, err := parseSeed(o.value)
	if err != nil {
		return api.Secret{}, err
	}
	from := time.Now()
	if end := seed.endOf(from); end.Sub(from) < leastLife {
		from = end
	}
	o.note(ctx, func(s *Secret) {
		if s.LastCode.After(from) && time.Until(s.LastCode) <= mostWait {
			from = s.LastCode
		}
		if end := seed.endOf(from); end.After(s.LastCode) || time.Until(s.LastCode) > time.Hour { // or the clock was wrong
			s.LastCode = end
		}
	})
	if err := wait.For(ctx, time.Until(from)); err != nil {
		return api.Secret{}, err
	}
	code, err := seed.codeAt(from)
	return api.Secret{Name: o.secret.Name, Value: code, Code: true}, err
}

// note keeps the books. A file that cannot be written, as on a read-only mount, does not stop a login.
func (o Opened) note(ctx context.Context, edit func(*Secret)) {
	err := o.store.change(ctx, func(all []Secret) ([]Secret, error) {
		if i := Index(all, o.secret.Name); i >= 0 && all[i].Account == o.secret.Account && all[i].Value == o.secret.Value {
			edit(&all[i])
		}
		return all, nil
	})
	if err != nil {
		log.Printf("the use of the secret %s is not recorded: %v", o.secret.Name, err)
	}
}
