package viewer

import (
	"crypto/rand"
	"log"

	"computer-mcp/internal/guest/system/store"
)

type storedKey struct {
	Key string `json:"key"`
}

// LoadKey returns the key stored at the path, which it first makes if there is none.
func LoadKey(path string) string {
	file := store.File[storedKey]{Path: path, Version: 1}
	stored, _ := file.Load() // Save fails for the same reason
	if len(stored.Key) >= keyLength {
		return stored.Key
	}
	key := newKey()
	if err := file.Save(storedKey{key}); err != nil {
		log.Printf("the viewer link is for this run only: %v", err)
	}
	return key
}

// keyLength leaves 128 random bits after the eight characters that are also the VNC password.
const keyLength = 32

func newKey() string {
	const alphabet = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789"
	key := make([]byte, 0, keyLength)
	for b := make([]byte, 1); len(key) < keyLength; {
		_, _ = rand.Read(b) // never fails
		if i := int(b[0] & 63); i < len(alphabet) {
			key = append(key, alphabet[i])
		}
	}
	return string(key)
}
