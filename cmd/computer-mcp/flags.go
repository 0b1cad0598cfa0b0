package main

import (
	"cmp"
	"fmt"
	"reflect"

	"github.com/alecthomas/kong"

	"computer-mcp/internal/egress"
	"computer-mcp/internal/settings"
)

var settingsGroup = kong.Group{
	Key:         "settings",
	Title:       "Settings:",
	Description: "Each is also a variable: --screen-size is " + settings.Prefix + "SCREEN_SIZE. The flag wins.",
}

// lookup returns what the user gave for a setting, or "".
type lookup func(name string) string

// settingFlags returns a struct with a flag for each setting, for kong to fill, and a lookup that reads it.
// The flags are strings, so that a bad value does not stop the server from starting.
func settingFlags(getenv func(string) string) (any, lookup) {
	var fields []reflect.StructField
	for _, s := range settings.Table {
		help := fmt.Sprintf("%s Default: %s.", s.Help, cmp.Or(s.Default, s.Unset))
		tag := fmt.Sprintf(`name:%q help:%q group:%q placeholder:"VALUE"`, s.Flag(), help, settingsGroup.Key)
		fields = append(fields, reflect.StructField{Name: s.Name, Type: reflect.TypeFor[string](), Tag: reflect.StructTag(tag)})
	}
	flags := reflect.New(reflect.StructOf(fields))
	return flags.Interface(), func(name string) string {
		return cmp.Or(flags.Elem().FieldByName(name).String(), getenv(settings.Prefix+name))
	}
}

// with returns the lookup with one setting changed.
func (given lookup) with(name, value string) lookup {
	return func(asked string) string {
		if asked == name {
			return value
		}
		return given(asked)
	}
}

// flags returns the arguments that repeat what the user gave, but for a password.
func (given lookup) flags() []string {
	var args []string
	for _, s := range settings.Table {
		if value := given(s.Name); value != "" {
			if s.Name == "PROXY" {
				value = egress.HidePasswords(value)
			}
			args = append(args, "--"+s.Flag()+"="+value)
		}
	}
	return args
}
