package storage

import (
	"encoding/json"
	"testing"

	"computer-mcp/internal/guest/browser/logins/sitedata"
)

func TestOnlyAnOriginsOwnStorageHasAnOwner(t *testing.T) {
	for key, want := range map[string]string{
		"https://a.example/":                    "https://a.example",
		"http://[::1]:8080/":                    "http://[::1]:8080",
		"https://a.example/^0https://b.example": "",
		"https://a.example/^31":                 "",
		"chrome-extension://abc/":               "",
		"file:///":                              "",
		"":                                      "",
	} {
		if got := ownerOf(key); got != want {
			t.Errorf("the owner of %q is %q, want %q", key, got, want)
		}
	}
	if got := originOf("https://user:word@a.example:8443/100%?b"); got != "https://a.example:8443" {
		t.Errorf("origin: %q", got)
	}
}

func TestADatabaseIsRebuiltOnlyForAnotherSchema(t *testing.T) {
	has := sitedata.Items{`"db"`: "1", "\"db\"\ns\nkept": "k", "\"db\"\ns\ngone": "g"}
	for expected, want := range map[string]sitedata.Items{
		`[{"name":"db","schema":1,"rebuild":false,"items":{"\"db\"\ns\ngone":""}}]`:                        {`"db"`: "1", "\"db\"\ns\nkept": "k"},
		`[{"name":"db","schema":2,"rebuild":true,"items":{"\"db\"\ns\ngone":"","\"db\"\ns\nkept":"k"}}]`:   {`"db"`: "2", "\"db\"\ns\nkept": "k"},
		`[{"name":"db","schema":null,"rebuild":true,"items":{"\"db\"\ns\ngone":"","\"db\"\ns\nkept":""}}]`: {},
	} {
		if got, _ := json.Marshal(updates(has, want)); string(got) != expected {
			t.Errorf("got %s, want %s", got, expected)
		}
	}
}
