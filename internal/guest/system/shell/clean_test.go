package shell

import (
	"flag"
	"os"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"pgregory.net/rapid"
)

// TestMain fixes the seed of the property tests; -rapid.seed on the command line wins.
func TestMain(m *testing.M) {
	if err := flag.Set("rapid.seed", "1"); err != nil {
		panic(err)
	}
	os.Exit(m.Run())
}

func clean(input string, piece int) string {
	var out strings.Builder
	c := cleaner{out: func(text []byte, _ int) { out.Write(text) }}
	for part := range slices.Chunk([]byte(input), piece) {
		c.write(part)
	}
	c.close()
	return out.String()
}

var samples = map[string]string{
	"a\tb\n\n語👍\ufffd":                               "a\tb\n\n語👍\ufffd",
	"a\xff\x00b":                                     "a\ufffd␀b",
	"\xe8\xaaa\xe8語\xe8":                             "\ufffda\ufffd語\ufffd",
	"\x1b[31mred\x1b[0m\n1%\r99%\n":                  "red\n99%\n",
	"\x1b[38;2;1;2;3ma\x1b(B\x1b[m\x1b[?25l\x1b7":    "a",
	"a\r\nb\r\r\nc\r":                                "a\nb\nc",
	"100%\r\x1b[Kdone\x1b[K\n":                       "done\n",
	"wait\r\x1b[K\n":                                 "\n",
	"|\x1b[1G/\x1b[2K\x1b[Gok":                       "ok",
	"\x1b]0;título\ax":                               "x",
	"\x1b]8;;http://a\x1b\\link\x1b]8;;\x1b\\":       "link",
	"\x1b]never ends\nnext":                          "\nnext",
	"\x1b[1\nnext\x1b語\x1b":                          "\nnext語",
	"N\bNA\bA_\b語\a\n\bx":                            "NA語\nx",
	strings.Repeat("x", maxLine+5) + "\rshort":       strings.Repeat("x", maxLine+5) + "\nshort",
	strings.Repeat("12%\r", 10*maxLine) + "100%\r\n": "100%\n",
}

func TestClean(t *testing.T) {
	for input, want := range samples {
		for _, piece := range []int{1, 3, 1 << 20} {
			if got := clean(input, piece); got != want {
				t.Errorf("%.60q in pieces of %d gave %.60q, want %.60q", input, piece, got, want)
			}
		}
	}
}

func TestEndlessSequenceDoesNotSwallowAll(t *testing.T) {
	if got := clean("\x1b]"+strings.Repeat("x", maxSequence)+"end", 100); !strings.HasSuffix(got, "end") {
		t.Errorf("got %q", got)
	}
}

func checkClean(t interface{ Fatalf(string, ...any) }, input string, piece int) {
	got := clean(input, piece)
	if !utf8.ValidString(got) || strings.ContainsFunc(got, func(r rune) bool { return r < ' ' && !strings.ContainsRune("\t\n\f", r) }) {
		t.Fatalf("not plain text: %q", got)
	}
	if whole := clean(input, len(input)+1); got != whole {
		t.Fatalf("%q in pieces, %q at once", got, whole)
	}
	if again := clean(got, piece); again != got {
		t.Fatalf("%q cleaned again is %q", got, again)
	}
}

func TestAnyOutputBecomesPlainText(t *testing.T) {
	fragment := rapid.SampledFrom([]string{"\x1b", "[", "]", "\\", "2", "K", "G", "m", "\r", "\n", "\b", "\a", "\x00", "語", "\xe8", "\xaa", "a"})
	rapid.Check(t, func(t *rapid.T) {
		input := strings.Join(rapid.SliceOfN(fragment, 10, 200).Draw(t, "input"), "")
		checkClean(t, input, rapid.IntRange(1, 9).Draw(t, "piece"))
	})
}

func TestDecorationLeavesTheTextAlone(t *testing.T) {
	decoration := rapid.SampledFrom([]string{"", "\x1b[1;32m", "\x1b]0;title\a", "\x1b]8;;x\x1b\\", "\x1b(B"})
	rapid.Check(t, func(t *rapid.T) {
		text := rapid.StringMatching(`[ -~\t\né語👍]*`).Draw(t, "text")
		var input strings.Builder
		for _, r := range text {
			input.WriteString(decoration.Draw(t, "decoration") + string(r))
		}
		if got := clean(input.String(), rapid.IntRange(1, 9).Draw(t, "piece")); got != text {
			t.Fatalf("got %q", got)
		}
	})
}

func FuzzClean(f *testing.F) {
	for input := range samples {
		f.Add(input[:min(len(input), 100)], uint8(2))
	}
	f.Fuzz(func(t *testing.T, input string, piece uint8) { checkClean(t, input, int(piece)+1) })
}
