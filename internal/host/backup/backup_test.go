package backup

import (
	"archive/tar"
	"bytes"
	"context"
	"errors"
	"io"
	"net"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/klauspost/compress/zstd"

	"computer-mcp/internal/api"
)

// version1 is an archive as the first release with backups wrote them.
func version1() []byte {
	const manifest = `{"version":1,"computer":"pc","created":"2027-01-02T03:04:05Z","release":"0.12.0"}`
	var packed bytes.Buffer
	compressed, _ := zstd.NewWriter(&packed)
	w := tar.NewWriter(compressed)
	_ = w.WriteHeader(&tar.Header{Name: "computer-mcp-backup.json", Size: int64(len(manifest))})
	_, _ = io.WriteString(w, manifest)
	_ = w.WriteHeader(&tar.Header{Name: "computer/", Typeflag: tar.TypeDir})
	_, _ = w.Close(), compressed.Close()
	return packed.Bytes()
}

func TestOnlyAWholeArchivePasses(t *testing.T) {
	archive := version1()
	if m, err := inspect(bytes.NewReader(archive), true); err != nil || m.Computer != "pc" {
		t.Errorf("got %+v, %v", m, err)
	}
	for length := range archive {
		if _, err := inspect(bytes.NewReader(archive[:length]), true); err == nil {
			t.Errorf("its first %d bytes passed", length)
		}
	}
}

// fake is a running computer, and the listener of its daemon.
type fake struct {
	Computer
	net.Listener
	conns chan net.Conn
}

func (f fake) Dial(context.Context) (net.Conn, error) {
	near, far := net.Pipe()
	f.conns <- far
	return near, nil
}

func (f fake) Accept() (net.Conn, error) {
	if conn, open := <-f.conns; open {
		return conn, nil
	}
	return nil, net.ErrClosed
}

func (fake) CheckRestart(context.Context) error { return nil }

func (fake) Close() error   { return nil }
func (fake) Addr() net.Addr { return &net.UnixAddr{} }

func TestARestoreIsReportedAsTheNextDaemonFoundIt(t *testing.T) {
	for want, c := range map[string]struct {
		last api.Restored
		err  error
	}{
		"":                    {last: api.Restored{Done: true}},
		"was not seen":        {},
		"Nothing was changed": {err: errors.New("no rename")},
	} {
		synctest.Test(t, func(t *testing.T) {
			daemon, f := api.NewServer("1"), fake{conns: make(chan net.Conn)}
			defer close(f.conns)
			var copied atomic.Bool
			api.Handle(daemon, api.OpCheckRestore, func(context.Context, *api.Request[api.Restore]) (api.None, error) { return api.None{}, nil })
			api.Handle(daemon, api.OpRestore, func(_ context.Context, r *api.Request[api.Restore]) (api.None, error) {
				copied.Store(r.Body.Copy)
				_, err := io.Copy(io.Discard, r.Stream)
				return api.None{}, err
			})
			over := time.Now().Add(10 * time.Minute) // a large home takes long to delete
			api.Handle(daemon, api.OpRestored, func(context.Context, *api.Request[api.Restore]) (api.Restored, error) {
				time.Sleep(time.Second)
				return api.Restored{Done: c.last.Done, Pending: time.Now().Before(over)}, c.err
			})
			go func() { _ = daemon.Serve(f) }()
			job := Job{Computer: f, Name: "other", Path: filepath.Join(t.TempDir(), "a"), Progress: func(string) {}}
			if err := os.WriteFile(job.Path, version1(), 0o600); err != nil {
				t.Fatal(err)
			}
			if _, err := job.Restore(t.Context(), false); (err == nil) != (want == "") || err != nil && !strings.Contains(err.Error(), want) || !copied.Load() {
				t.Errorf("got %v, want %q", err, want)
			}
		})
	}
}
