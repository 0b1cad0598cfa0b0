package backend

import (
	"testing"
	"time"
)

func TestAgeOrder(t *testing.T) {
	early, late := time.Unix(1, 0), time.Unix(2, 0)
	for _, c := range []struct {
		a, b Age
		want bool
	}{
		{Age{"0.10.0", early}, Age{"0.9.0", late}, true},
		{Age{"0.9.0", late}, Age{"0.10.0", early}, false},
		{Age{"1.0.0", late}, Age{"1.0.0", early}, true},
		{Age{"1.0.0", late}, Age{"1.0.0", late}, false},
		{Age{"1.0.0", late}, Age{Version: "1.0.0"}, false},
		{Age{"1.0.0", early}, Age{"1", late}, false},
		{Age{"1.0.0", late}, Age{"dev", early}, false},
		{Age{"", late}, Age{"0", early}, false},
	} {
		if got := c.a.After(c.b); got != c.want {
			t.Errorf("%v after %v: got %t", c.a, c.b, got)
		}
	}
}
