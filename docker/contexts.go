package docker

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	clidocker "github.com/docker/cli/cli/context/docker"
	"github.com/docker/cli/cli/context/store"
	"github.com/docker/go-connections/tlsconfig"
)

const defaultContext = "default"

// currentContext reads the Docker CLI's configuration folder. It returns "" if that names no context.
func currentContext(config string) (string, error) {
	if config == "" {
		return "", nil
	}
	var file struct{ CurrentContext string }
	path := filepath.Join(config, "config.json")
	if err := readJSON(path, &file); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return "", fmt.Errorf("cannot read the current Docker context from %s: %w; repair that file, or set DOCKER_HOST", path, err)
	}
	return file.CurrentContext, nil
}

// readContext reads the Docker CLI's context store.
func readContext(config, name, reason string) (*endpoint, error) {
	endpoints := store.EndpointTypeGetter(clidocker.DockerEndpoint, func() any { return new(clidocker.EndpointMeta) })
	contexts := store.New(filepath.Join(config, "contexts"), store.NewConfig(nil, endpoints))
	var found clidocker.EndpointMeta
	meta, err := contexts.GetMetadata(name)
	if err == nil {
		found, err = clidocker.EndpointFromContext(meta)
	}
	if err != nil {
		return nil, fmt.Errorf("cannot read %s: %w; choose one that `docker context ls` lists", reason, err)
	}
	p := &endpoint{host: found.Host, reason: reason}
	certificates := filepath.Join(contexts.GetStorageInfo(name).TLSPath, clidocker.DockerEndpoint)
	if ifExists(certificates) == "" && !found.SkipTLSVerify {
		return p, nil
	}
	return p, p.loadTLS(certificates, found.SkipTLSVerify)
}

// loadTLS takes whichever of the CLI's three files the folder has. Only TCP hosts use TLS.
func (p *endpoint) loadTLS(folder string, skipVerify bool) (err error) {
	if !strings.HasPrefix(p.host, "tcp://") {
		return nil
	}
	p.tls, err = tlsconfig.Client(tlsconfig.Options{
		CAFile:             ifExists(filepath.Join(folder, "ca.pem")),
		CertFile:           ifExists(filepath.Join(folder, "cert.pem")),
		KeyFile:            ifExists(filepath.Join(folder, "key.pem")),
		InsecureSkipVerify: skipVerify,
		ExclusiveRootPools: true,
	})
	if err != nil {
		return fmt.Errorf("cannot load the certificates for %s: %w; check ca.pem, cert.pem and key.pem in %s", p, err, folder)
	}
	return nil
}

func ifExists(path string) string {
	if _, err := os.Stat(path); errors.Is(err, fs.ErrNotExist) {
		return ""
	}
	return path
}

func readJSON(path string, value any) error {
	data, err := os.ReadFile(path)
	if err != nil || len(bytes.TrimSpace(data)) == 0 {
		return err
	}
	return json.Unmarshal(data, value)
}
