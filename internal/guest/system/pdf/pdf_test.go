//go:build linux

package pdf

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// read puts scripts in the place of Poppler's programs.
func read(t *testing.T, pdfinfo, pdftotext string, first, count int) (Text, error) {
	t.Helper()
	folder := t.TempDir()
	for name, script := range map[string]string{"pdfinfo": pdfinfo, "pdftotext": pdftotext} {
		if err := os.WriteFile(filepath.Join(folder, name), []byte("#!/bin/sh\n"+script), 0o700); err != nil {
			t.Fatal(err)
		}
	}
	t.Setenv("PATH", folder)
	return Document{Path: "/a.pdf"}.Read(t.Context(), first, count, 200)
}

const ninePages = `printf 'Title: x\nPages: 1\nPages:     9\n'`

func TestPagesAreTidiedAndNumbered(t *testing.T) {
	text, err := read(t, ninePages, `printf '\n   Tea        3 \n\n\n\nEnd . . . . . . . %s\f\f' "$5-$7"`, 8, 5)
	want := "--- page 8 of 9 ---\nTea  3\n\nEnd … 8-9\n\n--- page 9 of 9 ---\n(no text; it may be a picture)\n"
	if err != nil || text.String() != want || text.Blank() {
		t.Errorf("got %q, %v", text, err)
	}
}

func TestReadingStopsAtTheBudget(t *testing.T) {
	text, err := read(t, ninePages, `while :; do printf '%060d\f' 0; done`, 1, 0)
	if err != nil || text.Last() != 2 || text.Cut {
		t.Errorf("got %+v, %v", text, err)
	}
	text, err = read(t, ninePages, `printf '%0900d\f' 0`, 1, 0)
	if err != nil || text.Last() != 1 || !text.Cut || len(text.String()) > 200 {
		t.Errorf("got %+v, %v", text, err)
	}
}

func TestFailuresNameTheirCause(t *testing.T) {
	for pdfinfo, want := range map[string]string{
		`echo Incorrect password >&2; exit 1`: "is encrypted", `echo no xref >&2; exit 1`: "damaged or incomplete (no xref)",
		`kill -9 $$`: "memory", `echo Pages: 1`: "has 1 pages",
	} {
		if _, err := read(t, pdfinfo, "", 2, 0); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v", pdfinfo, err)
		}
	}
}
