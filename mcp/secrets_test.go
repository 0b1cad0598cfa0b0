package mcp

import (
	"context"
	"path/filepath"
	"strings"
	"testing"

	"computer-mcp/internal/api"
	"computer-mcp/internal/host/secrets"
)

func withSecrets(t *testing.T) *fake {
	f := newFake()
	f.secrets.Path = filepath.Join(t.TempDir(), "secrets.json")
	for _, name := range []string{"mail", "bank"} {
		if err := f.secrets.Set(t.Context(), secrets.Secret{Name: name, Sites: []string{name + ".example"}}, "value of "+name, true); err != nil {
			t.Fatal(err)
		}
	}
	return f
}

func typeSecret(name string) object {
	return object{"actions": []object{{"kind": "type", "secret": name}}}
}

func TestAnOlderDaemonGetsNoBatchWithASecret(t *testing.T) {
	f := withSecrets(t)
	batches := record(f, api.OpAct, api.Reply{})
	contains(t, f.connect(t).call("computer_act", typeSecret("mail")), "ERROR", "too old")
	if len(batches) > 0 {
		t.Error("it ran")
	}
}

func TestAComputerGetsOnlyTheSecretThatTheAgentNamed(t *testing.T) {
	f := withSecrets(t)
	fields, given := make(chan api.SecretField, 2), record(f, api.OpGiveSecret, api.None{})
	hidden := record(f, api.OpHideSecrets, api.None{})
	api.Handle(f.daemon, api.OpAwaitField, func(context.Context, *api.Request[api.Ticket]) (api.SecretField, error) { return <-fields, nil })
	api.Handle(f.daemon, api.OpAct, func(context.Context, *api.Request[api.Act]) (api.Reply, error) {
		answer := <-given
		return api.TextReply(answer.Secret.Value + answer.Refusal), nil
	})
	a := f.connect(t)
	contains(t, a.startComputer(), "\nsecrets: bank (bank.example); mail (mail.example)")

	fields <- api.SecretField{Origin: "https://bank.example"}
	if got := a.call("computer_act", typeSecret("mail")); strings.Contains(got, "value of") || !strings.Contains(got, "not typed") || len(hidden) > 0 {
		t.Errorf("got %q", got)
	}
	fields <- api.SecretField{Origin: "https://mail.example", Home: "h"}
	contains(t, a.call("computer_act", typeSecret("mail")), "value of mail")
	a.startComputer()
	if got := <-hidden; len(got) != 1 || got[0].Value != "value of mail" {
		t.Errorf("a later session brought %v", got)
	}
}
