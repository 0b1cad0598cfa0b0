package settings

import (
	"bytes"
	"encoding/pem"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"
)

func TestNetworkSettings(t *testing.T) {
	got, err := values{"HOST_PORTS": "8002, 3000 8000-8002", "PROXY": "me:pw@localhost:3000", "NO_PROXY": "a.test b.test"}.settings().Network()
	if err != nil || got.Restricted || !slices.Equal(got.HostPorts, []int{3000, 8000, 8001, 8002}) ||
		got.Proxy.URL != "http://me:pw@localhost:3000" || got.Proxy.NoProxy != "a.test,b.test" {
		t.Errorf("got %+v, %v", got, err)
	}
	if got, err = (values{"NETWORK": "Public", "PROXY": "me:pw@p:1"}).settings().Network(); err != nil || !got.Restricted || got.Proxy.URL != "" {
		t.Errorf("a restricted computer is sent %+v, %v", got, err)
	}
	for want, bad := range map[string]values{
		`COMPUTER_MCP_ALLOW has the rule "b..test"`: {"NETWORK": "allowed", "ALLOW": "a.test,b..test"},
		"set that to allowed or public":             {"ALLOW": "a.test"},
		"at most 100 ports":                         {"HOST_PORTS": "1-65535"},
		`"3000:4000"`:                               {"HOST_PORTS": "3000:4000"},
		"the computer's own":                        {"HOST_PORTS": "20905"},
		"only if HOST_PORTS has 3128":               {"PROXY": "me:s3cret@127.0.0.1:3128"},
		"gateway cannot reach":                      {"NETWORK": "public", "PROXY": "me:s3cret@localhost:3128"},
		"COMPUTER_MCP_PROXY must be":                {"PROXY": "https://me:s3cret@p"},
		"is not a file":                             {"CA_FILE": t.TempDir()},
		"cannot be opened":                          {"CA_FILE": "~/no such file"},
	} {
		if err := bad.settings().Check(); err == nil || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), "s3cret") {
			t.Errorf("%v gives %v, want %q", bad, err, want)
		}
	}
}

func TestAuthoritiesAreReadHoweverTheyWereSaved(t *testing.T) {
	server := httptest.NewTLSServer(nil)
	defer server.Close()
	der := server.Certificate().Raw
	clean := string(pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: der}))
	utf16, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(strings.ReplaceAll(clean, "\n", "\r\n"))
	read := func(content string) ([][]byte, error) {
		path := filepath.Join(t.TempDir(), "ca.pem")
		if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
			t.Fatal(err)
		}
		return values{"CA_FILE": path}.settings().Authorities()
	}
	key := string(pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: []byte("secret")}))
	for i, content := range []string{
		clean, string(der), utf16, "\ufeff" + clean, strings.TrimSpace(clean), "Issuer: caf\xe9\n" + key + clean,
		strings.ReplaceAll(clean, "\n", "\r"), strings.ReplaceAll(clean, "\n", " \n\n\t"),
	} {
		if got, err := read(content); err != nil || len(got) != 1 || !bytes.Equal(got[0], der) {
			t.Errorf("form %d gives %d certificates and %v", i, len(got), err)
		}
	}
	for content, want := range map[string]string{
		key: "holds no certificate", clean + clean[:200]: "certificate 2", clean[:100] + clean[104:]: "certificate 1", strings.Repeat(clean, 2000): "over 1 MB",
	} {
		if _, err := read(content); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}
