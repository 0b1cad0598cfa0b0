package args

import (
	"encoding/json"
	"reflect"
)

// schema is the subset of JSON Schema that every client accepts.
type schema struct {
	Type        string     `json:"type"`
	Description string     `json:"description,omitempty"`
	Enum        []string   `json:"enum,omitempty"`
	Items       *schema    `json:"items,omitempty"`
	Properties  properties `json:"properties,omitempty"`
	Required    []string   `json:"required,omitempty"`
}

// properties keeps the order of declaration, which is the order that a model reads and writes them in.
type properties []field

func (p properties) MarshalJSON() ([]byte, error) {
	out := []byte{'{'}
	for i, f := range p {
		s := schemaOf(f.Type, f.enum)
		s.Description = f.help
		member, err := json.Marshal(map[string]*schema{f.name: s})
		if err != nil {
			return nil, err
		}
		if i > 0 {
			out = append(out, ',')
		}
		out = append(out, member[1:len(member)-1]...)
	}
	return append(out, '}'), nil
}

// Schema describes the struct T. It panics if a field has a type that Decode cannot fill.
func Schema[T any]() json.RawMessage {
	text, err := json.Marshal(schemaOf(reflect.TypeFor[T](), nil))
	if err != nil {
		panic(err)
	}
	return text
}

func schemaOf(t reflect.Type, enum []string) *schema {
	switch t.Kind() {
	case reflect.Pointer:
		return schemaOf(t.Elem(), enum)
	case reflect.String:
		return &schema{Type: "string", Enum: enum}
	case reflect.Bool:
		return &schema{Type: "boolean"}
	case reflect.Int:
		return &schema{Type: "integer"}
	case reflect.Float64:
		return &schema{Type: "number"}
	case reflect.Slice:
		return &schema{Type: "array", Items: schemaOf(t.Elem(), enum)}
	case reflect.Struct:
		s := &schema{Type: "object", Properties: fieldsOf(t)}
		for _, f := range s.Properties {
			if f.required {
				s.Required = append(s.Required, f.name)
			}
		}
		return s
	}
	panic("args: unsupported type " + t.String())
}
