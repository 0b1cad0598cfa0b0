package rfb

import (
	"crypto/des"
	"crypto/rand"
	"crypto/subtle"
	"errors"
	"fmt"
	"io"
	"math/bits"
	"slices"
)

const (
	protocolVersion = "RFB 003.008\n"
	securityNone    = 1
	securityVNC     = 2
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
	minor, err := agree(client, securityNone)
	if err != nil {
		return err
	}
	var result []byte
	if minor == 8 {
		result = make([]byte, 4)
	}
	_, err = exchange(client, result, 1)
	return err
}

// Challenge is Admit for a client that must know the first eight characters of the password. Before the
// client hears the verdict, judged does.
func Challenge(client io.ReadWriter, password string, judged func(right bool)) error {
	minor, err := agree(client, securityVNC)
	if err != nil {
		return err
	}
	challenge := make([]byte, 16)
	_, _ = rand.Read(challenge) // never fails
	response, err := exchange(client, challenge, len(challenge))
	if err != nil {
		return err
	}
	right := subtle.ConstantTimeCompare(response, Respond(challenge, password)) == 1
	judged(right)
	if right {
		_, err = exchange(client, make([]byte, 4), 1)
		return err
	}
	const reason = "Authentication failed: the password is the first 8 characters of the viewer link's key"
	refusal := []byte{0, 0, 0, 1}
	if minor == 8 {
		refusal = append(append(refusal, 0, 0, 0, byte(len(reason))), reason...)
	}
	_, _ = client.Write(refusal)
	return errors.New("wrong password")
}

// Respond answers a challenge as VNC authentication does: by DES, with each byte of the password mirrored.
func Respond(challenge []byte, password string) []byte {
	key := make([]byte, 8)
	copy(key, password)
	for i := range key {
		key[i] = bits.Reverse8(key[i])
	}
	cipher, _ := des.NewCipher(key) // fails only for another length
	response := make([]byte, 16)
	cipher.Encrypt(response, challenge)
	cipher.Encrypt(response[8:], challenge[8:])
	return response
}

// agree settles the protocol's minor version and the one kind of security. Any version but 3.7 and 3.8
// is spoken as 3.3, in which the server simply announces the security; macOS's client needs that.
func agree(client io.ReadWriter, security byte) (minor int, err error) {
	version, err := exchange(client, []byte(protocolVersion), len(protocolVersion))
	if err != nil {
		return 0, err
	}
	if _, err := fmt.Sscanf(string(version), "RFB 003.%3d\n", &minor); err != nil {
		return 0, fmt.Errorf("unknown RFB version %q", version)
	}
	if minor != 7 && minor != 8 {
		_, err = client.Write([]byte{0, 0, 0, security})
		return 3, err
	}
	chosen, err := exchange(client, []byte{1, security}, 1)
	if err == nil && chosen[0] != security {
		err = fmt.Errorf("security type %d was not offered", chosen[0])
	}
	return minor, err
}
