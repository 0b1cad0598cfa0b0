// Package args derives a tool's JSON schema from a struct, and fills that struct from arguments as clients
// really send them. A field is a string, bool, int, float64 or struct, or a pointer to or slice of one, and
// embedded structs are flattened. The tags are:
//
//	arg:"name"                 optional; null and "" leave it unset
//	arg:"name,required"        must be given, and not as ""
//	arg:"name,required,empty"  must be given, and "" is a value
//	help:"..."                 the description
//	hint:"..."                 said in place of that if it is missing; the schema leaves it out
//	enum:"a,b"                 a string's values, in lower case
//	alias:"c,d"                other accepted names, which the schema leaves out
package args

import (
	"cmp"
	"reflect"
	"slices"
	"strings"
)

type field struct {
	reflect.StructField
	name, help, hint string
	required, empty  bool
	enum, aliases    []string
}

func fieldsOf(t reflect.Type) []field {
	var fields []field
	for _, f := range reflect.VisibleFields(t) {
		tag := split(f.Tag.Get("arg"))
		if len(tag) == 0 {
			continue
		}
		fields = append(fields, field{
			StructField: f,
			name:        tag[0],
			help:        f.Tag.Get("help"),
			hint:        cmp.Or(f.Tag.Get("hint"), f.Tag.Get("help")),
			required:    slices.Contains(tag[1:], "required"),
			empty:       slices.Contains(tag[1:], "empty"),
			enum:        split(f.Tag.Get("enum")),
			aliases:     split(f.Tag.Get("alias")),
		})
	}
	return fields
}

func split(list string) []string {
	if list == "" {
		return nil
	}
	return strings.Split(list, ",")
}
