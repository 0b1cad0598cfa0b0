package secrets

import (
	"errors"
	"fmt"
	"io"
	"net/url"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"

	"github.com/pquerna/otp"
	"github.com/pquerna/otp/totp"
	encodings "golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

const (
	// leastLength is in characters. A shorter value would be hidden where it stands by chance, and so be given away.
	leastLength = 8
	// mostBytes is what every system's keyring takes.
	mostBytes = 2000
	leastSeed = 16 // characters, or 80 bits
)

// decodeText reads UTF-8, or whatever a byte order mark names.
func decodeText(raw []byte) (string, bool) {
	decoded, _, err := transform.Bytes(encodings.BOMOverride(transform.Nop), raw)
	return string(decoded), err == nil && utf8.Valid(decoded)
}

// ReadValue reads a secret's value: one line, whose end is no part of it. No error quotes it.
func (s Secret) ReadValue(from io.Reader) (string, error) {
	raw, err := io.ReadAll(io.LimitReader(from, 4*mostBytes))
	if err != nil {
		return "", fmt.Errorf("the value cannot be read: %w", err)
	}
	text, valid := decodeText(raw)
	value := strings.TrimRight(text, "\r\n")
	switch {
	case len(value) > mostBytes || len(raw) == 4*mostBytes:
		return "", fmt.Errorf("the value is over the limit of %d bytes; copy a key or a file in with file_transfer", mostBytes)
	case !valid || strings.ContainsAny(value, "\x00\ufffd"):
		return "", errors.New("the value is neither UTF-8 nor UTF-16 with a byte order mark; save it as UTF-8, or type it at the prompt")
	case strings.TrimSpace(value) == "":
		return "", errors.New("the value is empty; type it at the prompt, or pass it on standard input")
	case strings.ContainsFunc(value, unicode.IsControl):
		return "", errors.New("the value has more than one line, or a tab or other control character; give only the one line that is to be typed")
	case s.TOTP:
		_, err := parseSeed(value)
		return strings.TrimSpace(value), err
	case strings.HasPrefix(value, "otpauth:"):
		return "", errors.New("the value is the seed of one-time codes, which must never be typed itself; add --totp")
	case utf8.RuneCountInString(strings.TrimSpace(value)) < leastLength:
		return "", fmt.Errorf("the value has fewer than %d characters, so it cannot be hidden safely: it would also match other text. "+
			"Choose a longer one, or enter it yourself in the viewer", leastLength)
	}
	return value, nil
}

// seed makes one-time codes.
type seed struct {
	key     string
	options totp.ValidateOpts
}

var errSeed = errors.New("the value is no seed of one-time codes; give the setup key that the site shows beside its QR code " +
	"(16 or more of A to Z and 2 to 7), or the code's otpauth://totp/ address, and not a code itself")

// parseSeed takes a key as sites print it, or the address in a QR code.
func parseSeed(text string) (seed, error) {
	if text = strings.TrimSpace(text); !strings.Contains(text, "://") {
		text = "otpauth://totp/?secret=" + url.QueryEscape(text)
	}
	key, err := otp.NewKeyFromURL(text)
	if err != nil || key.Type() != "totp" || key.Period() < 1 || key.Period() > 300 || key.Digits() < 5 || key.Digits() > 9 {
		return seed{}, errSeed
	}
	s := seed{
		key:     strings.NewReplacer(" ", "", "-", "", "=", "").Replace(key.Secret()),
		options: totp.ValidateOpts{Period: uint(key.Period()), Digits: key.Digits(), Algorithm: key.Algorithm(), Encoder: key.Encoder()},
	}
	if _, err := s.codeAt(time.Now()); err != nil || len(s.key) < leastSeed || key.Algorithm() == otp.AlgorithmMD5 {
		return seed{}, errSeed
	}
	return s, nil
}

func (s seed) codeAt(at time.Time) (string, error) {
	return totp.GenerateCodeCustom(s.key, at, s.options)
}

// endOf returns when the code of that time gives way to the next.
func (s seed) endOf(at time.Time) time.Time {
	period := int64(s.options.Period)
	return time.Unix((at.Unix()/period+1)*period, 0).UTC()
}
