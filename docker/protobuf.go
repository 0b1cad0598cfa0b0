package docker

import (
	"encoding/binary"
	"iter"
)

// The wire types of protocol buffers.
const (
	wireNumber  = 0
	wireFixed64 = 1
	wireBytes   = 2
	wireFixed32 = 5
)

// protobuf is an encoded message. BuildKit's own types would bring gRPC into the binary.
type protobuf []byte

// all yields each value of a field, a number still encoded. It stops where the message is malformed.
func (m protobuf) all(field uint64) iter.Seq[protobuf] {
	return func(yield func(protobuf) bool) {
		for rest := m; ; {
			key, n := binary.Uvarint(rest)
			if n <= 0 {
				return
			}
			value, after, ok := rest[n:].cut(key & 7)
			if !ok || key>>3 == field && !yield(value) {
				return
			}
			rest = after
		}
	}
}

// cut splits off a value of that wire type.
func (m protobuf) cut(kind uint64) (value, rest protobuf, ok bool) {
	number, n := binary.Uvarint(m)
	var size uint64
	switch {
	case kind == wireFixed64:
		size = 8
	case kind == wireFixed32:
		size = 4
	case kind == wireNumber && n > 0:
		size = uint64(n)
	case kind == wireBytes && n > 0:
		size, m = number, m[n:]
	default:
		return nil, nil, false
	}
	if size > uint64(len(m)) {
		return nil, nil, false
	}
	return m[:size], m[size:], true
}

// get returns nil for a field that is not there.
func (m protobuf) get(field uint64) protobuf {
	for value := range m.all(field) {
		return value
	}
	return nil
}

func (m protobuf) text(field uint64) string { return string(m.get(field)) }

func (m protobuf) number(field uint64) int64 {
	value, _ := binary.Uvarint(m.get(field))
	return int64(value)
}

// with appends a field of bytes.
func (m protobuf) with(field uint64, value []byte) protobuf {
	return append(binary.AppendUvarint(binary.AppendUvarint(m, field<<3|wireBytes), uint64(len(value))), value...)
}
