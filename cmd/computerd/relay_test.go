//go:build linux

package main

import (
	"bytes"
	"math/rand/v2"
	"os"
	"path/filepath"
	"testing"
)

func TestPumpPassesEveryByteWithOrWithoutSplice(t *testing.T) {
	sent := make([]byte, 3*pipeSize+17)
	_, _ = rand.NewChaCha8([32]byte{}).Read(sent)
	for _, mode := range []int{0, os.O_APPEND} { // the kernel does not splice into a file that is appended to
		path := filepath.Join(t.TempDir(), "out")
		to, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|mode, 0o600)
		if err != nil {
			t.Fatal(err)
		}
		from, w, err := os.Pipe()
		if err != nil {
			t.Fatal(err)
		}
		go func() {
			_, _ = w.Write(sent)
			_ = w.Close()
		}()
		err = pump(to, from)
		if got, _ := os.ReadFile(path); err != nil || !bytes.Equal(got, sent) {
			t.Errorf("mode %#x: %d of %d bytes: %v", mode, len(got), len(sent), err)
		}
	}
}
