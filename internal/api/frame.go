package api

import (
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net"
)

// MaxFrame bounds one message.
const MaxFrame = 32 << 20

// A frame is two big-endian 32-bit lengths, an envelope in JSON, and a payload of raw bytes.
type envelope struct {
	Session string          `json:"session,omitempty"`
	Script  *Script         `json:"script,omitempty"`
	Body    json.RawMessage `json:"body,omitempty"`
	Error   *Error          `json:"error,omitempty"`
	Opened  *ScreenOpened   `json:"opened,omitempty"`
}

// Script marks a call as made by a program in the computer. The agent may never see its reply.
type Script struct {
	// Data asks for the reply as one JSON object, in place of its text.
	Data bool `json:"data,omitempty"`
}

// ScreenOpened reports that a call opened a screen, whether or not the call then succeeded.
type ScreenOpened struct {
	Screen   int  `json:"screen"`
	PageOpen bool `json:"pageOpen"` // a viewer page is connected already
}

// carrier is a message with a field that travels as raw bytes.
type carrier interface{ payload() *[]byte }

var errFrameSize = fmt.Errorf("the message is larger than the limit of %d MiB; send less at a time", MaxFrame>>20)

func encodeFrame(head envelope, body any) (net.Buffers, error) {
	var payload []byte
	if c, ok := body.(carrier); ok {
		payload = *c.payload()
	}
	var err error
	if head.Body, err = json.Marshal(body); err != nil {
		return nil, err
	}
	text, err := json.Marshal(head)
	if err != nil {
		return nil, err
	}
	if len(text)+len(payload) > MaxFrame {
		return nil, errFrameSize
	}
	start := binary.BigEndian.AppendUint32(make([]byte, 0, 8+len(text)), uint32(len(text)))
	start = binary.BigEndian.AppendUint32(start, uint32(len(payload)))
	return net.Buffers{append(start, text...), payload}, nil
}

func decodeFrame(r io.Reader, body any) (envelope, error) {
	var head envelope
	var lengths [8]byte
	if _, err := io.ReadFull(r, lengths[:]); err != nil {
		return head, err
	}
	text, payload := int64(binary.BigEndian.Uint32(lengths[:])), int64(binary.BigEndian.Uint32(lengths[4:]))
	if text+payload > MaxFrame {
		return head, errFrameSize
	}
	data := make([]byte, text+payload)
	if _, err := io.ReadFull(r, data); err != nil {
		return head, err
	}
	err := json.Unmarshal(data[:text], &head)
	if err == nil && head.Error == nil {
		err = json.Unmarshal(head.Body, body)
	}
	if err != nil {
		return head, errors.Join(errors.New("malformed message"), err)
	}
	if c, ok := body.(carrier); ok {
		*c.payload() = data[text:]
	}
	return head, nil
}
