package transfer

import (
	"bytes"
	"os"
	"strings"
	"testing"
)

func TestRepeatingAnInterruptedCopySaysHowToFinishIt(t *testing.T) {
	big := "b=" + strings.Repeat("x", 100_000)
	for _, name := range []string{"site", "renamed"} {
		source, to := tree(t, "site/a=1", "site/"+big)+"/site", t.TempDir()+"/"+name
		_, err := Unpack(bytes.NewReader(pack(t, source)[:50_000]), Destination{Path: to, SourceName: "site"})
		wantError(t, err, "Copied to "+to, FinishAdvice)

		copied, err := cp(t, source, Destination{Path: to, Overwrite: true})
		must(t, err)
		text := Describe(copied, 0)
		if !strings.Contains(text, "went inside "+to+",") || !strings.Contains(text, FinishAdvice) || strings.Contains(text, "same name") != (name == "site") {
			t.Errorf("got %q", text)
		}

		must(t, os.RemoveAll(copied.Path))
		copied, err = cp(t, source+"/.", Destination{Path: to, Overwrite: true})
		if err != nil || copied.Nested {
			t.Errorf("finishing gave %+v, %v", copied, err)
		}
		wantTree(t, to, "a=1", big)
	}
}

func TestAnOrdinaryCopyIsNotTakenForARepeat(t *testing.T) {
	source := tree(t, "site/a=1", "file=1")
	for _, c := range []struct{ from, existing, to string }{
		{"site", "work/other=1", "work"},
		{"site", "work/", "work/site"},
		{"site", "work/site/", "work"},
		{"file", "file/", "file"},
	} {
		copied, err := cp(t, source+"/"+c.from, Destination{Path: tree(t, c.existing) + "/" + c.to, Overwrite: true})
		if err != nil || copied.Nested {
			t.Errorf("%+v gave %+v, %v", c, copied, err)
		}
	}
}
