package rfb

import (
	"errors"
	"fmt"
	"io"
	"slices"
)

const (
	protocolVersion = "RFB 003.008\n"
	securityNone    = 1
)

// exchange writes, then reads n bytes.
func exchange(conn io.ReadWriter, send []byte, n int) ([]byte, error) {
	if len(send) > 0 {
		if _, err := conn.Write(send); err != nil {
			return nil, err
		}
	}
	return readMore(conn, nil, n)
}

// Join shakes hands with a server that asks for no password, as a client that shares the screen. The
// server's next bytes are its ServerInit.
func Join(server io.ReadWriter) error {
	if _, err := exchange(server, nil, len(protocolVersion)); err != nil {
		return err
	}
	// The count of security types and the only one, then the result.
	offer, err := exchange(server, []byte(protocolVersion), 2)
	if err != nil {
		return err
	}
	result, err := exchange(server, []byte{securityNone}, 4)
	if err != nil {
		return err
	}
	if !slices.Equal(offer, []byte{1, securityNone}) || !slices.Equal(result, make([]byte, 4)) {
		return errors.New("the screen's VNC server refused the connection")
	}
	_, err = server.Write([]byte{1})
	return err
}

// Admit shakes hands with a client that has been authenticated by other means. The client then awaits
// the ServerInit.
func Admit(client io.ReadWriter) error {
	version, err := exchange(client, []byte(protocolVersion), len(protocolVersion))
	if err != nil {
		return err
	}
	if string(version) != protocolVersion {
		return fmt.Errorf("unknown RFB version %q", version)
	}
	if _, err := exchange(client, []byte{1, securityNone}, 1); err != nil {
		return err
	}
	_, err = exchange(client, make([]byte, 4), 1)
	return err
}
