package adblock

import (
	"encoding/json"
	"testing"
)

func TestConvert(t *testing.T) {
	rules := Convert(`[Adblock Plus 2.0]
! comment
||a.example^
example.com##.ad
||t.example^$third-party
||b.example^
/banner/*$image,domain=x.example|~y.x.example
@@||a.example/needed.js$~image
@@||friend.example^$document
||popup.example^$popup
||r.example^$redirect=noop.js
/^https?:\/\/ads/$script
/ad.js$domain=site.*
$script
||ünicode.example^
`)
	want := []string{
		`block {"requestDomains":["a.example","b.example"]}`,
		`block {"requestDomains":["t.example"],"domainType":"thirdParty"}`,
		`block {"urlFilter":"/banner/*","initiatorDomains":["x.example"],"excludedInitiatorDomains":["y.x.example"],"resourceTypes":["image"]}`,
		`allow {"urlFilter":"||a.example/needed.js","excludedResourceTypes":["image","main_frame"]}`,
		`allowAllRequests {"requestDomains":["friend.example"],"resourceTypes":["main_frame","sub_frame"]}`,
	}
	if len(rules) != len(want) {
		t.Fatalf("got %+v", rules)
	}
	for i, rule := range rules {
		condition, _ := json.Marshal(rule.Condition)
		if got := rule.Action.Type + " " + string(condition); got != want[i] || rule.ID != i+1 {
			t.Errorf("rule %d is %s, want %s", rule.ID, got, want[i])
		}
	}
}
