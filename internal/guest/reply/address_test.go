package reply

import "testing"

func TestTheTimelineGetsNoCredentialsFromAnAddress(t *testing.T) {
	for address, want := range map[string]string{
		"http://a/?q=shoes&page=2#top":        "http://a/?q=shoes&page=2#top",
		"http://a:8080/@ann?zipcode=12":       "http://a:8080/@ann?zipcode=12",
		"http://a/?user=ann&pw=hunter2":       "http://a/?user=ann&pw=[7 characters]",
		"http://a/?u%5Bpassword%5D=x&cvc=123": "http://a/?u%5Bpassword%5D=[1 characters]&cvc=[3 characters]",
		"http://a/#access_token=abc&x=1":      "http://a/#access_token=[3 characters]&x=1",
		"https://ann:p@ss@a/b":                "https://ann:[4 characters]@a/b",
	} {
		if got := (wording{timeline: true}).address(address); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
		if got := (wording{}).address(address); got != address {
			t.Errorf("the agent got %s", got)
		}
	}
}
