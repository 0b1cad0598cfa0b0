package backend

import (
	"fmt"
	"strings"
	"testing"

	"computer-mcp/internal/settings"
)

// given reads "NETWORK ALLOW PROXY", of which any may be missing or "-".
func given(text string) settings.Settings {
	words := append(strings.Fields(text), "", "", "")
	values := map[string]string{"NETWORK": words[0], "ALLOW": words[1], "PROXY": words[2]}
	return settings.New(func(name string) string { return strings.Trim(values[name], "-") })
}

func TestARunningComputerIsUsedOnlyIfItIsNoLooser(t *testing.T) {
	const used, told, refused = " <nil>", "more restricted than", "so it is not used"
	for _, c := range []struct{ has, server, want string }{
		{"open", "", used},
		{"none", "", used},
		{"allowed a.test,b.test", "Allowed B.test,a.test", used},
		{"none", "open", told},
		{"allowed a.test:443", "allowed a.test,b.test", told},
		{"allowed *.a.test", "public", told},
		{"open", "public", refused},
		{"public", "allowed a.test", refused},
		{"allowed a.test", "public", refused}, // the name may have a private address
		{"allowed a.test", "none", refused},
		{"public - me:pw@p:1", "", used},
		{"public - me:pw@p:1", "public", "other proxy settings"},
		{"none", "nothing", "must be open, public"},
	} {
		has, _, _ := given(c.has).Restriction()
		note, err := New(nil, given(c.server), nil).compareNetwork(Instance{Network: has})
		if got := fmt.Sprint(note, " ", err); !strings.Contains(got, c.want) || c.want == used && got != used {
			t.Errorf("a computer with %q and a server with %q give %q, want %q", c.has, c.server, got, c.want)
		}
	}
}
