//go:build linux

package files

import (
	"errors"
	"fmt"
	"os"
	"strings"
	"testing"
	"time"

	"computer-mcp/internal/api"
)

func readOriginal(t *testing.T, p Place, path string) original {
	o, err := p.load(path)
	must(t, err)
	t.Cleanup(func() { _ = o.file.Close() })
	return o
}

func TestAFileThatChangedSinceItWasReadIsNotReplaced(t *testing.T) {
	for want, change := range map[string]func(path string) error{
		"old and more": func(path string) error { return appendTo(path, []byte(" and more")) },
		"odd":          func(path string) error { return os.WriteFile(path, []byte("odd"), 0o644) },
		"":             func(path string) error { return os.Truncate(path, 0) },
		"renamed":      func(path string) error { return WriteAtomic(path, []byte("renamed"), 0o644) },
	} {
		p := newPlace(t)
		path := put(t, p, "file", "old")
		o := readOriginal(t, p, path)
		must(t, change(path))
		if err := o.supersede(put(t, p, "draft", "new"), path); !errors.Is(err, errChanged) {
			t.Errorf("%q: got %v", want, err)
		}
		wantContent(t, path, want)
	}
}

func TestAFileThatIsOpenForWritingIsNotEdited(t *testing.T) {
	p := newPlace(t)
	path := put(t, p, "log", "old\n")
	writer, err := os.OpenFile(path, os.O_WRONLY|os.O_APPEND, 0)
	must(t, err)
	request := api.EditFile{Path: path, OldText: "old", NewText: "new"}
	if _, err := p.Edit(t.Context(), request); !errors.Is(err, errInUse) || !strings.Contains(err.Error(), "was not changed") {
		t.Errorf("got %v", err)
	}
	_, err = writer.WriteString("row\n")
	must(t, errors.Join(err, writer.Close()))
	_, err = p.Edit(t.Context(), request)
	must(t, err)
	wantContent(t, path, "new\nrow\n")
}

func TestWhatALateWriterAppendsIsCarriedOver(t *testing.T) {
	for _, closes := range []bool{true, false} {
		p := newPlace(t)
		path := put(t, p, "log", "old\n")
		o := readOriginal(t, p, path)
		writer, err := os.OpenFile(path, os.O_WRONLY|os.O_APPEND, 0)
		must(t, errors.Join(err, WriteAtomic(path, []byte("new\n"), 0o644)))
		t.Cleanup(func() { _ = writer.Close() })
		_, err = writer.WriteString("row\n")
		must(t, err)
		if closes {
			must(t, writer.Close())
		}
		if err := o.carryOver(path); (err == nil) != closes {
			t.Errorf("a writer that closes (%v) gave %v", closes, err)
		}
		wantContent(t, path, "new\nrow\n")
	}
}

func TestEditsLoseNoRowThatIsAppendedMeanwhile(t *testing.T) {
	const rows = 1000
	p := newPlace(t)
	path := put(t, p, "log", "edits: 0.\n")
	appended := make(chan error, 1)
	go func() {
		var err error
		for row := 0; row < rows && err == nil; row++ {
			err = appendTo(path, []byte("row\n"))
			time.Sleep(time.Duration(row%20) * 100 * time.Microsecond)
		}
		appended <- err
	}()
	edits := 0
	for len(appended) == 0 {
		_, err := p.Edit(t.Context(), api.EditFile{Path: path, OldText: fmt.Sprintf(" %d.", edits), NewText: fmt.Sprintf(" %d.", edits+1)})
		if err == nil {
			edits++
		} else if !overtaken(err) {
			t.Error(err)
		}
	}
	must(t, <-appended)
	wantContent(t, path, fmt.Sprintf("edits: %d.\n", edits)+strings.Repeat("row\n", rows))
}
