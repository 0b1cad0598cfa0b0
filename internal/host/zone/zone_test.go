package zone

import "testing"

func TestZoneName(t *testing.T) {
	for text, want := range map[string]string{
		"Europe/Paris\n": "Europe/Paris",
		":Asia/Tokyo":    "Asia/Tokyo",
		"EST5EDT":        "EST5EDT",
		"../usr/share/zoneinfo/America/Argentina/Salta": "America/Argentina/Salta",
		"/var/db/timezone/zoneinfo/Asia/Kolkata":        "Asia/Kolkata",
		"/usr/share/zoneinfo.default/UTC":               "UTC",
		"/usr/share/zoneinfo/posix/Europe/Oslo":         "Europe/Oslo",
		":/etc/localtime":                               "",
	} {
		if got := zoneName(text); got != want {
			t.Errorf("%q: got %q, want %q", text, got, want)
		}
	}
}

func TestFixedZone(t *testing.T) {
	for offset, want := range map[int]string{0: "Etc/GMT+0", 7200: "Etc/GMT-2", 19800: "<+0530>-5:30", -12600: "<-0330>+3:30"} {
		if got := fixedZone(offset); got != want {
			t.Errorf("%d: got %q, want %q", offset, got, want)
		}
	}
}
