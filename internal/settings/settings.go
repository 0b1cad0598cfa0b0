package settings

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"
)

// Settings reads values on demand. The zero value has every default.
type Settings struct {
	lookup func(name string) string
}

// New returns settings that ask lookup for a name such as "SCREEN_SIZE". An empty answer means the default.
func New(lookup func(name string) string) Settings { return Settings{lookup: lookup} }

// Check returns an error that names every bad value.
func (s Settings) Check() error {
	var errs [9]error
	_, errs[0] = s.Name()
	_, errs[1] = s.Build()
	_, errs[2] = s.Container()
	_, errs[3] = s.Session()
	_, errs[4] = s.Open()
	_, errs[5] = s.HostRoots()
	_, errs[6] = s.StopAfter()
	_, errs[7] = s.Network()
	errs[8] = s.checkEngine()
	return errors.Join(errs[:]...)
}

// Flag returns the setting's command-line flag, without the leading dashes.
func (s Setting) Flag() string { return strings.ToLower(strings.ReplaceAll(s.Name, "_", "-")) }

func row(name string) Setting {
	return Table[slices.IndexFunc(Table, func(s Setting) bool { return s.Name == name })]
}

func (s Settings) text(name string) string {
	var given string
	if s.lookup != nil {
		given = strings.TrimSpace(s.lookup(name))
	}
	return cmp.Or(given, row(name).Default)
}

func (s Settings) invalid(name, accepted string) error {
	return fmt.Errorf("%s%s (--%s) is %q, but must be %s; correct it and start computer-mcp again",
		Prefix, name, row(name).Flag(), s.text(name), accepted)
}

var decimal = regexp.MustCompile(`^\d+(\.\d+)?$`)

func (s Settings) duration(name string) (time.Duration, error) {
	text := strings.ToLower(strings.ReplaceAll(s.text(name), " ", ""))
	if decimal.MatchString(text) {
		text += "s"
	}
	d, err := time.ParseDuration(text)
	if err != nil || d <= 0 {
		return 0, s.invalid(name, "a duration above zero, such as 90, 90s, 30m or 2h")
	}
	return d, nil
}

func (s Settings) off(name string) (bool, error) {
	switch strings.ToLower(s.text(name)) {
	case "on", "true", "yes", "1":
		return false, nil
	case "off", "false", "no", "0":
		return true, nil
	}
	return false, s.invalid(name, "on or off")
}

func between(text string, low, high int) (int, bool) {
	n, err := strconv.Atoi(strings.TrimSpace(text))
	return n, err == nil && low <= n && n <= high
}
