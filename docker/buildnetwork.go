package docker

import (
	"archive/tar"
	"bytes"
	"cmp"
	"encoding/pem"
	"errors"
	"io"
	"path/filepath"
	"strings"
)

// withAuthorities fills the build context's empty file of authorities. The image keeps none, so its tag leaves them out.
func withAuthorities(archive []byte, authorities [][]byte) ([]byte, error) {
	if len(authorities) == 0 {
		return archive, nil
	}
	var text []byte
	for _, der := range authorities {
		text = append(text, pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: der})...)
	}
	var filled bytes.Buffer
	for from, to := tar.NewReader(bytes.NewReader(archive)), tar.NewWriter(&filled); ; {
		header, err := from.Next()
		if errors.Is(err, io.EOF) {
			err = to.Close()
			return filled.Bytes(), err
		}
		if err != nil {
			return nil, err
		}
		var content io.Reader = from
		if header.Name == "image/authorities.crt" {
			header.Size, content = int64(len(text)), bytes.NewReader(text)
		}
		err = to.WriteHeader(header)
		if _, copyErr := io.Copy(to, content); err != nil || copyErr != nil {
			return nil, errors.Join(err, copyErr)
		}
	}
}

// proxyArguments gives the build the setting PROXY, or else the Docker CLI's proxies. The builder keeps arguments of
// these names out of the image and its history.
func (d *driver) proxyArguments(e *engine) (map[string]string, error) {
	own, err := d.settings.Proxy()
	chosen := cliProxies{own.URL, own.URL, own.NoProxy}
	if own.URL == "" {
		chosen = d.finder.proxies(e.endpoint.host)
	}
	arguments := map[string]string{}
	for name, value := range map[string]string{"http_proxy": chosen.HTTPProxy, "https_proxy": chosen.HTTPSProxy, "no_proxy": chosen.NoProxy} {
		arguments[name], arguments[strings.ToUpper(name)] = value, value
	}
	return arguments, err
}

type cliProxies struct{ HTTPProxy, HTTPSProxy, NoProxy string }

// proxies passes over a configuration that cannot be read, as the Docker CLI does.
func (f finder) proxies(host string) cliProxies {
	home, _ := f.home()
	var file struct{ Proxies map[string]cliProxies }
	if config := f.configFolder(home); config != "" {
		_ = readJSON(filepath.Join(config, "config.json"), &file)
	}
	return cmp.Or(file.Proxies[host], file.Proxies["default"])
}
