// Package secrets keeps the user's passwords and seeds of one-time codes on the host, and decides where each may be typed.
package secrets

import (
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/gofrs/flock"

	"computer-mcp/internal/settings"
	"computer-mcp/internal/transfer"
)

const (
	format    = 1
	lockLimit = 10 * time.Second
)

// Secret is an entry of the secrets file.
type Secret struct {
	Name  string   `json:"name"`
	Sites []string `json:"sites"`
	TOTP  bool     `json:"totp,omitempty"`
	// Account is the value's name in the keyring. It is new for each value, so that a value and its sites change in one step.
	Account string `json:"account,omitempty"`
	Value   string `json:"value,omitempty"` // if it is not in the keyring
	// TypedIn has a hash for each of the latest homes that were given the value. LastCode is the end of the latest code's time.
	TypedIn  []string  `json:"typedIn,omitempty"`
	LastCode time.Time `json:"lastCode,omitzero"`
}

type stored struct {
	Version int      `json:"version"`
	Secrets []Secret `json:"secrets"`
}

// Store is safe for concurrent use, also with other processes.
type Store struct {
	Path    string
	Keyring Keyring
}

// OfUser returns the user's store. Its place depends on no variable, since clients pass few of those on.
func OfUser() (Store, error) {
	home, err := settings.UserHome()
	return Store{Path: filepath.Join(home, ".config", "computer-mcp", "secrets.json"), Keyring: systemKeyring{}}, err
}

// List returns the secrets, by name.
func (s Store) List() ([]Secret, error) {
	text, err := os.ReadFile(s.Path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	if err != nil {
		return nil, fmt.Errorf("the secrets cannot be read: %w", err)
	}
	var content stored
	// The decoder's own words may quote a value.
	if decoded, _ := decodeText(text); json.Unmarshal([]byte(decoded), &content) != nil || content.Version < 1 {
		return nil, fmt.Errorf("%s is damaged, and is left as it is; mend it, or move it away and set the secrets again", s.Path)
	}
	if content.Version > format {
		return nil, fmt.Errorf("%s is in format %d, of a later release; upgrade computer-mcp", s.Path, content.Version)
	}
	return content.Secrets, nil
}

func (s Store) change(ctx context.Context, edit func([]Secret) ([]Secret, error)) error {
	if err := os.MkdirAll(filepath.Dir(s.Path), 0o700); err != nil {
		return err
	}
	ctx, cancel := context.WithTimeout(ctx, lockLimit)
	defer cancel()
	lock := flock.New(s.Path + ".lock")
	if _, err := lock.TryLockContext(ctx, 20*time.Millisecond); err != nil {
		return fmt.Errorf("%s cannot be locked (%w); try again", s.Path, err)
	}
	defer func() { _ = lock.Unlock() }()
	all, err := s.List()
	if err == nil {
		all, err = edit(all)
	}
	if err != nil {
		return err
	}
	slices.SortFunc(all, func(a, b Secret) int { return strings.Compare(a.Name, b.Name) })
	return transfer.WritePrivate(s.Path, func(file *os.File) error {
		encoder := json.NewEncoder(file)
		encoder.SetIndent("", "  ")
		return encoder.Encode(stored{Version: format, Secrets: all})
	})
}

// Index returns the place of the secret of that name, in any case, or -1.
func Index(all []Secret, name string) int {
	return slices.IndexFunc(all, func(s Secret) bool { return strings.EqualFold(s.Name, name) })
}

var validName = regexp.MustCompile(`^[A-Za-z0-9][\w.@-]{0,39}$`)

// Describe returns a secret with no value yet, or says what is wrong with its name or sites.
func Describe(name string, sites []string, totp bool) (Secret, error) {
	if !validName.MatchString(name) || strings.EqualFold(name, "none") {
		return Secret{}, fmt.Errorf("%.60q cannot name a secret; use up to 40 letters, digits and . _ @ -, such as github or github-code", name)
	}
	secret := Secret{Name: name, TOTP: totp}
	for _, given := range sites {
		site, err := parseSite(given)
		if err != nil {
			return Secret{}, fmt.Errorf("the site %.80q %w", given, err)
		}
		if !slices.Contains(secret.Sites, site.String()) {
			secret.Sites = append(secret.Sites, site.String())
		}
	}
	if len(secret.Sites) == 0 {
		return Secret{}, errors.New("a secret needs a site; add --site with the host of its login page")
	}
	return secret, nil
}

// Set stores a secret from Describe with a value from ReadValue, in place of any of that name. The value goes
// into the file only if inFile asks for that.
func (s Store) Set(ctx context.Context, secret Secret, value string, inFile bool) error {
	if inFile {
		secret.Value = value
	} else {
		secret.Account = secret.Name + " " + rand.Text()[:8]
		if err := s.Keyring.Set(ctx, secret.Account, value); err != nil {
			return err
		}
	}
	var old Secret
	err := s.change(ctx, func(all []Secret) ([]Secret, error) {
		if i := Index(all, secret.Name); i >= 0 {
			old = all[i]
			all = slices.Delete(all, i, i+1)
		}
		if old.TypedIn != nil { // it may be set again only for its sites
			if opened, err := s.Open(ctx, old); err == nil && opened.value == value {
				secret.TypedIn = old.TypedIn
			}
		}
		return append(all, secret), nil
	})
	if err != nil {
		return errors.Join(err, s.dropValue(ctx, secret))
	}
	return s.dropValue(ctx, old)
}

// Remove deletes a secret. Agents lose it even if the keyring then fails.
func (s Store) Remove(ctx context.Context, name string) error {
	var old Secret
	err := s.change(ctx, func(all []Secret) ([]Secret, error) {
		i := Index(all, name)
		if i < 0 {
			return nil, fmt.Errorf("there is no secret named %.60q; `computer-mcp secret list` shows them", name)
		}
		old = all[i]
		return slices.Delete(all, i, i+1), nil
	})
	if err != nil {
		return err
	}
	return s.dropValue(ctx, old)
}

func (s Store) dropValue(ctx context.Context, old Secret) error {
	if old.Account == "" {
		return nil
	}
	if err := s.Keyring.Delete(ctx, old.Account); err != nil {
		return fmt.Errorf("the list of secrets is up to date, but a value that it no longer uses is still in the keyring, "+
			"as %q of %s; delete it there. The cause: %w", old.Account, service, err)
	}
	return nil
}
