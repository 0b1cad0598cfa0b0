package settings

import (
	"bytes"
	"crypto/x509"
	"encoding/base64"
	"errors"
	"fmt"
	"io"
	"os"
	"regexp"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// maxAuthorities is the size of several whole system stores.
const maxAuthorities = 1 << 20

// Authorities returns the certificates in CA_FILE, in DER. Nothing else in the file, such as a key, is passed on.
func (s Settings) Authorities() ([][]byte, error) {
	path := expandHome(s.text("CA_FILE"))
	if path == "" {
		return nil, nil
	}
	content, err := readSmall(path)
	var certificates [][]byte
	if err == nil {
		certificates, err = parseAuthorities(content)
	}
	if err != nil {
		return nil, correctable(fmt.Errorf("CA_FILE is %q, but %w", path, err))
	}
	return certificates, nil
}

func readSmall(path string) ([]byte, error) {
	if info, err := os.Stat(path); err == nil && !info.Mode().IsRegular() {
		return nil, errors.New("that is not a file")
	}
	file, err := os.Open(path)
	if err != nil {
		return nil, fmt.Errorf("that cannot be opened (%w)", errors.Unwrap(err))
	}
	defer func() { _ = file.Close() }()
	content, err := io.ReadAll(io.LimitReader(file, maxAuthorities+1))
	if len(content) > maxAuthorities {
		return nil, errors.New("that is over 1 MB, and should hold only your own authorities")
	}
	return content, err
}

// encoding/pem passes over a block that is damaged or indented, or has old Macintosh line ends, without a word.
var certificateBlock = regexp.MustCompile(`-----BEGIN CERTIFICATE-----([^-]*)(-----END CERTIFICATE-----)?`)

func parseAuthorities(content []byte) (all [][]byte, err error) {
	if certificate, err := x509.ParseCertificate(content); err == nil {
		return [][]byte{certificate.Raw}, nil
	}
	text, _, _ := transform.Bytes(unicode.BOMOverride(transform.Nop), content)
	for i, block := range certificateBlock.FindAllSubmatch(text, -1) {
		der, err := base64.StdEncoding.DecodeString(string(bytes.Join(bytes.Fields(block[1]), nil)))
		if err == nil {
			_, err = x509.ParseCertificate(der)
		}
		if err != nil || block[2] == nil {
			return nil, fmt.Errorf("certificate %d in it is damaged or cut short", i+1)
		}
		all = append(all, der)
	}
	if all == nil {
		return nil, errors.New("that holds no certificate in PEM or DER form; a .p7b or .pfx file must first be converted to PEM")
	}
	return all, nil
}
