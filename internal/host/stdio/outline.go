package stdio

import "encoding/json"

// maxMember bounds the top-level names and values that an outline keeps.
const maxMember = 1024

// outline scans a message in pieces and in fixed memory, so that one which is too large or malformed to
// parse can still be answered. Some clients put the id last.
type outline struct {
	id, method []byte // as JSON
	deepest    int
	values     int

	depth             int
	inString, escaped bool
	name              string
	text              []byte // of the top-level name or value being read
}

func (o *outline) scan(piece []byte) {
	for _, c := range piece {
		switch {
		case o.escaped:
			o.escaped = false
		case o.inString:
			o.escaped, o.inString = c == '\\', c != '"'
		case c == '"':
			o.inString = true
		case o.punctuation(c):
			continue
		}
		if o.depth == 1 && len(o.text) < maxMember {
			o.text = append(o.text, c)
		}
	}
}

// punctuation handles a byte outside any string, and reports whether it was structure.
func (o *outline) punctuation(c byte) bool {
	switch c {
	case '{', '[':
		o.depth++
		o.deepest = max(o.deepest, o.depth)
	case '}', ']':
		o.endMember()
		o.depth--
	case ',':
		o.values++
		o.endMember()
	case ':':
		if o.depth == 1 {
			o.name, o.text = string(o.text), nil
		}
	case ' ', '\t', '\r', '\n':
	default:
		return false
	}
	return true
}

func (o *outline) endMember() {
	if o.depth != 1 {
		return
	}
	switch o.name {
	case `"id"`:
		o.id = o.text
	case `"method"`:
		o.method = o.text
	}
	o.name, o.text = "", nil
}

func (o *outline) methodName() string {
	var name string
	_ = json.Unmarshal(o.method, &name) // the server reports a method that is no string
	return name
}
