package clip

import (
	"math/rand/v2"
	"strings"
	"testing"
	"unicode/utf8"
)

func TestCut(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for _, unit := range []string{"a", "語", "👍é", "a line of 語\n"} {
		for _, size := range []int{0, 100, Limit / 2, Limit, Limit + 20, 2 * Limit, 3*Limit + 20, 11 * Limit} {
			for _, piece := range []int{7, 5000, 3 * Limit} {
				text := strings.Repeat(unit, size/len(unit))
				var b Buffer
				for rest := text; rest != ""; {
					n, _ := b.Write([]byte(rest[:min(len(rest), 1+random.IntN(piece))]))
					rest = rest[n:]
				}
				for _, budget := range []int{Limit / 2, Limit - 1, Limit} {
					head, tail, dropped := b.Cut(budget)
					kept := len(head) + len(tail)
					switch {
					case !strings.HasPrefix(text, head) || !strings.HasSuffix(text, tail) || kept+int(dropped) != len(text):
						t.Fatalf("%q x %d: the parts are not the text's", unit, size)
					case kept > budget || (dropped == 0) != (len(text) <= budget) || dropped > 0 && kept < budget-30:
						t.Fatalf("%q x %d: kept %d for a budget of %d", unit, size, kept, budget)
					case !utf8.ValidString(head) || !utf8.ValidString(tail):
						t.Fatalf("%q x %d: a character was split", unit, size)
					case strings.HasSuffix(unit, "\n") && (len(head)%len(unit) != 0 || len(tail)%len(unit) != 0):
						t.Fatalf("%q x %d: a line was split", unit, size)
					}
				}
				if held := len(b.head) + len(b.tail); held > 4*Limit {
					t.Fatalf("holds %d bytes", held)
				}
			}
		}
	}
}
