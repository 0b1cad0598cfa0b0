package mcp

import (
	"cmp"
	"context"
	"crypto/rand"
	"fmt"
	"slices"
	"strings"

	"computer-mcp/internal/api"
	"computer-mcp/internal/host/secrets"
)

func listSecrets(all []secrets.Secret) string {
	var entries []string
	for _, one := range all {
		kind := ""
		if one.TOTP {
			kind = "one-time code for "
		}
		entries = append(entries, fmt.Sprintf("%s (%s%s)", one.Name, kind, strings.Join(one.Sites, ", ")))
	}
	return strings.Join(entries, "; ")
}

// introduceSecrets returns the lines of start_computer's reply on secrets. It also gives the daemon the values that
// were typed in this home before, since its files may hold them.
func (s *server) introduceSecrets(ctx context.Context) (lines []string) {
	store, err := s.secrets()
	if err != nil {
		return nil // a user with no home folder has no secrets
	}
	all, err := store.List()
	if err != nil {
		return []string{"No secret can be typed: " + err.Error() + "."}
	}
	var status api.Status
	if slices.ContainsFunc(all, func(one secrets.Secret) bool { return one.TypedIn != nil }) {
		status, _ = api.Call(ctx, s.daemon, api.OpStatus, "", api.None{}) // a lost daemon gives no session
	}
	var known []api.Secret
	for _, one := range all {
		if !one.WasTypedIn(status.Home) {
			continue
		}
		opened, err := store.Open(ctx, one)
		if err != nil { // the others would each wait for the same keyring
			lines = append(lines, "Tell the user that a secret which was typed here before may show in replies, since "+err.Error()+".")
			break
		}
		known = append(known, opened.Known())
	}
	if known != nil {
		_, _ = api.Call(ctx, s.daemon, api.OpHideSecrets, "", known) // nor does this fail otherwise
	}
	if offered := s.offered(all); len(offered) > 0 {
		lines = append([]string{"secrets: " + listSecrets(offered)}, lines...)
	}
	return lines
}

// offered keeps those that this server's agents may type.
func (s *server) offered(all []secrets.Secret) []secrets.Secret {
	return slices.DeleteFunc(all, func(one secrets.Secret) bool { return !s.settings.OffersSecret(one.Name) })
}

// openSecrets fetches the values before any action runs.
func (s *server) openSecrets(ctx context.Context, names []string) (map[string]secrets.Opened, error) {
	store, err := s.secrets()
	if err != nil {
		return nil, err
	}
	all, err := store.List()
	if err != nil {
		return nil, err
	}
	all = s.offered(all)
	opened := map[string]secrets.Opened{}
	for _, name := range names {
		i := secrets.Index(all, name)
		if i < 0 { // which is not quoted, since it may be a password
			return nil, fmt.Errorf("secret must be the name of one of the user's secrets, and there are: %s. "+
				"The user can add one with `computer-mcp secret set NAME --site HOST`, or log in through ask_user", cmp.Or(listSecrets(all), "none"))
		}
		if opened[name], err = store.Open(ctx, all[i]); err != nil {
			return nil, fmt.Errorf("tell the user that %w", err)
		}
	}
	return opened, nil
}

// actWithSecrets runs a batch, and meanwhile answers the daemon's requests for the secrets that it names.
func (s *server) actWithSecrets(ctx context.Context, in actInput) (api.Reply, error) {
	// An older daemon would ignore the field.
	if err := s.daemon.Require(ctx, string(api.OpAwaitField)); err != nil {
		return api.Reply{}, err
	}
	opened, err := s.openSecrets(ctx, in.Secrets())
	if err != nil {
		return api.Reply{}, fmt.Errorf("%w. No action ran", err)
	}
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	ticket := rand.Text()
	go s.lendSecrets(ctx, in, ticket, opened)
	return in.CallWith(ctx, s.daemon, in.Session, ticket)
}

// lendSecrets gives out only what the batch names, once each and in order, whatever the computer asks for. If one
// of its calls fails, so has the batch's.
func (s *server) lendSecrets(ctx context.Context, in actInput, ticket string, opened map[string]secrets.Opened) {
	for _, name := range in.Secrets() {
		field, err := api.Call(ctx, s.daemon, api.OpAwaitField, in.Session, api.Ticket{Ticket: ticket})
		if err != nil {
			return
		}
		given := api.GiveSecret{Ticket: ticket}
		if given.Secret, err = opened[name].Lend(ctx, field); err != nil {
			given.Refusal = err.Error()
		}
		if _, err := api.Call(ctx, s.daemon, api.OpGiveSecret, in.Session, given); err != nil {
			return
		}
	}
}
