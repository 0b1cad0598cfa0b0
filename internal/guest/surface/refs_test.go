package surface_test

import (
	"strconv"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"computer-mcp/internal/guest/surface"
	"computer-mcp/internal/guest/surface/surfacetest"
)

func name(refs *surface.Refs, key string) string {
	return refs.Name(surface.Listing{Elements: []surface.Element{surfacetest.Element(surface.Button, key, 0, 0)}}, 1, true)[0].Ref
}

func TestRefsAreBoundedAndKeptWhileListed(t *testing.T) {
	var refs surface.Refs
	for i := range 30_000 {
		name(&refs, "always")
		name(&refs, strconv.Itoa(i))
	}
	if k, err := refs.Find(" E1"); err != nil || k.Name != "always" {
		t.Errorf("the ref that is still listed: %v, %v", k, err)
	}
	if k, err := refs.Find("e2"); err == nil || !strings.Contains(err.Error(), "computer_read") {
		t.Errorf("an old ref leads to %v, %v", k, err)
	}
}

func TestARefMeansOneThingOfOneScreen(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		type thing struct {
			screen int
			key    string
		}
		var refs surface.Refs
		screen, things, given := 0, map[string]thing{}, map[thing]string{}
		t.Repeat(map[string]func(*rapid.T){
			"list": func(t *rapid.T) {
				listed := thing{screen, rapid.StringMatching("[a-d]").Draw(t, "key")}
				ref := name(&refs, listed.key)
				if had, ok := things[ref]; ok && had != listed || given[listed] != "" && given[listed] != ref {
					t.Fatalf("%v got %s, with %v given out", listed, ref, things)
				}
				things[ref], given[listed] = listed, ref
			},
			"reopen": func(*rapid.T) {
				refs.Retire()
				screen++
			},
			"": func(t *rapid.T) {
				for ref, meant := range things {
					if k, err := refs.Find(ref); err != nil || k.Name != meant.key || (k.Window != 0) != (meant.screen == screen) {
						t.Fatalf("%s, which is %v, leads to %+v, %v", ref, meant, k, err)
					}
				}
			},
		})
	})
}

func TestEveryStateHasAName(t *testing.T) {
	all := surface.Covered<<1 - 1
	if got := strings.Fields(all.String()); len(got) != 17 || got[0] != surface.Disabled.String() || got[16] != "covered" {
		t.Errorf("got %q", got)
	}
}

func TestARefDoesNotStayWithARowThatNowShowsAnotherFile(t *testing.T) {
	row := func(key string, role surface.Role, name string) surface.Element {
		e := surfacetest.Element(role, key, 0, 0)
		e.Name = name
		return e
	}
	var refs surface.Refs
	old := refs.Name(surface.Listing{Elements: []surface.Element{row("first", surface.Button, "b.csv")}}, 1, true)
	shifted := []surface.Element{row("first", surface.Button, "a.txt"), row("second", surface.Clickable, "b.csv | 2 KB")}
	now := refs.Name(surface.Listing{Elements: shifted}, 1, true)
	later := refs.Name(surface.Listing{Elements: []surface.Element{row("second", surface.Clickable, "c.odt | 2 KB")}}, 1, true)
	if now[0].Ref == old[0].Ref || later[0].Ref == now[1].Ref {
		t.Errorf("%s became %s, and %s became %s", old[0].Ref, now[0].Ref, now[1].Ref, later[0].Ref)
	}
}
