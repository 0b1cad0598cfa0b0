package harness

import (
	"context"
	"crypto/ed25519"
	"crypto/rand"
	"crypto/tls"
	"crypto/x509"
	"crypto/x509/pkix"
	"encoding/pem"
	"fmt"
	"io"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"sync"
	"time"
)

// Folder makes a temporary folder whose path is short enough for sockets.
func Folder(t T) string {
	t.Helper()
	dir, err := os.MkdirTemp("/tmp", "cm-")
	must(t, err)
	cleanUpWith(t, `rm -rf "$1"`, dir)
	return dir
}

// WriteFile writes a private, executable file, and makes its folder.
func WriteFile(t T, path, content string) {
	t.Helper()
	must(t, os.MkdirAll(filepath.Dir(path), 0o700))
	must(t, os.WriteFile(path, []byte(content), 0o700))
}

// Listen listens until t ends.
func Listen(t T, network, address string) net.Listener {
	t.Helper()
	l, err := net.Listen(network, address)
	must(t, err)
	t.Cleanup(func() { _ = l.Close() })
	return l
}

func must(t T, err error) {
	t.Helper()
	if err != nil {
		t.Fatalf("%v", err)
	}
}

// serveWith gives each connection to a new process, as its standard input and output.
func serveWith(t T, l net.Listener, command ...string) {
	ctx, cancel := context.WithCancel(context.Background())
	var running sync.WaitGroup
	t.Cleanup(func() { _ = l.Close(); cancel(); running.Wait() })
	running.Go(func() {
		for {
			conn, err := l.Accept()
			if err != nil {
				return
			}
			running.Go(func() {
				defer func() { _ = conn.Close() }()
				cmd := exec.CommandContext(ctx, command[0], command[1:]...)
				cmd.Stdout, cmd.WaitDelay = conn, time.Second
				// Unlike Stdin, a pipe lets Run return while the connection is silent.
				if input, err := cmd.StdinPipe(); err == nil {
					go func() { _, _ = io.Copy(input, conn); _ = input.Close() }()
					_ = cmd.Run() // the client sees a failure
				}
			})
		}
	})
}

// ServeEngine makes the listener another way to the tests' engine.
func ServeEngine(t T, l net.Listener) { serveWith(t, l, "docker", "system", "dial-stdio") }

// OverTLS puts a TLS front that demands a client certificate before the engine, and returns the variables that choose it.
func OverTLS(t T) []string {
	t.Helper()
	public, private, err := ed25519.GenerateKey(rand.Reader)
	must(t, err)
	// One certificate is the authority's, the server's and the client's.
	template := &x509.Certificate{
		NotAfter: time.Now().Add(time.Hour), IPAddresses: []net.IP{{127, 0, 0, 1}}, IsCA: true, BasicConstraintsValid: true,
		Subject: pkix.Name{CommonName: "test"},
	}
	certificate, err := x509.CreateCertificate(rand.Reader, template, template, public, private)
	must(t, err)
	key, err := x509.MarshalPKCS8PrivateKey(private)
	must(t, err)
	dir, authority := Folder(t), pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: certificate})
	WriteFile(t, dir+"/ca.pem", string(authority))
	WriteFile(t, dir+"/cert.pem", string(authority))
	WriteFile(t, dir+"/key.pem", string(pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: key})))

	config := &tls.Config{
		Certificates: []tls.Certificate{{Certificate: [][]byte{certificate}, PrivateKey: private}},
		ClientAuth:   tls.RequireAndVerifyClientCert, ClientCAs: x509.NewCertPool(),
	}
	config.ClientCAs.AppendCertsFromPEM(authority)
	l := Listen(t, "tcp", "127.0.0.1:0")
	ServeEngine(t, tls.NewListener(l, config))
	return []string{"DOCKER_HOST=tcp://" + l.Addr().String(), "DOCKER_TLS_VERIFY=1", "DOCKER_CERT_PATH=" + dir}
}

const sshdConfig = `HostKey %[1]s/host
AuthorizedKeysFile %[1]s/user.pub
AuthenticationMethods publickey
StrictModes no
PermitUserRC no
DisableForwarding yes
ForceCommand DOCKER_HOST='%[2]s' PATH='%[3]s' exec sh -c "$SSH_ORIGINAL_COMMAND"
`

const sshConfig = `IdentityFile %[1]s/user
IdentitiesOnly yes
IdentityAgent none
UserKnownHostsFile %[1]s/known
HostKeyAlias engine
BatchMode yes
`

// OverSSH puts an sshd with its own keys before the engine, and returns the variables that choose it.
func OverSSH(t T) []string {
	t.Helper()
	dir := Folder(t)
	for _, name := range []string{"host", "user"} {
		output(t, exec.Command("ssh-keygen", "-q", "-t", "ed25519", "-N", "", "-f", filepath.Join(dir, name)))
	}
	hostKey, err := os.ReadFile(dir + "/host.pub")
	must(t, err)
	ssh, err := exec.LookPath("ssh")
	must(t, err)
	sshd, err := exec.LookPath("sshd")
	must(t, err)
	engine := Docker(t, "context", "inspect", "--format", "{{.Endpoints.docker.Host}}")
	WriteFile(t, dir+"/known", "engine "+string(hostKey))
	WriteFile(t, dir+"/sshd_config", fmt.Sprintf(sshdConfig, dir, engine, os.Getenv("PATH")))
	WriteFile(t, dir+"/ssh_config", fmt.Sprintf(sshConfig, dir))
	// ssh finds its configuration through the account, not HOME.
	WriteFile(t, dir+"/bin/ssh", fmt.Sprintf("#!/bin/sh\nexec '%s' -F %s/ssh_config \"$@\"\n", ssh, dir))
	l := Listen(t, "tcp", "127.0.0.1:0")
	serveWith(t, l, sshd, "-i", "-f", dir+"/sshd_config")
	return []string{"DOCKER_HOST=ssh://" + l.Addr().String(), "PATH=" + dir + "/bin:" + os.Getenv("PATH")}
}
