package act

import (
	"testing"
	"time"

	"computer-mcp/internal/guest/surface"
	"computer-mcp/internal/guest/surface/surfacetest"
	"computer-mcp/internal/guest/system/files"
)

func (r *rig) show(elements ...surface.Element) {
	r.front.Set(func(s *state) { s.Listing.Elements = elements })
}

func TestTargets(t *testing.T) {
	save, other := surfacetest.Element(surface.Button, "Save", 10, 20), surfacetest.Element(surface.Link, "Other", 30, 40)
	other.Name = "Save"
	const clickSave = `{"kind":"click","target":"save"}`
	wantPointer := func(r *rig, e surface.Element) {
		r.Helper()
		if at, _, _ := r.display.Pointer(); at != e.At {
			r.Errorf("the pointer is at %v, not on the %s", at, e.Role)
		}
	}
	run(t, "are waited for", func(r *rig) {
		time.AfterFunc(2*time.Second, func() { r.show(save) })
		r.do(clickSave)
		wantPointer(r, save)
	})
	run(t, "are not looked for in a page that is about to go", func(r *rig) {
		r.show(other)
		time.AfterFunc(time.Millisecond, func() {
			r.front.Set(func(s *state) { s.About.Load = surface.Load{Next: "http://a/", Asked: time.Now()} })
		})
		time.AfterFunc(time.Second, func() {
			r.front.Set(func(s *state) { s.About.Load, s.Listing.Elements = surface.Load{}, []surface.Element{save} })
		})
		r.do(`{"kind":"wait","ms":10},` + clickSave)
		wantPointer(r, save)
	})
	for _, obstacle := range []error{surface.ErrGone, &surface.Cover{Kind: surface.ByElement}} {
		run(t, "are looked up again if the pointer could not reach them", func(r *rig) {
			going := surfacetest.Element(surface.Button, "going", 1, 1)
			going.Name, nodeOf(going).Err = "Save", obstacle
			r.show(going)
			time.AfterFunc(time.Second, func() { r.show(save) })
			r.do(clickSave)
			wantPointer(r, save)
		})
	}
	run(t, "stop the batch if there are several", func(r *rig) {
		r.show(save, other)
		_, err := r.try(clickSave + `,{"kind":"key","key":"a"}`)
		if missing := as[*NoTarget](r, err); missing.Matches != 2 || len(missing.Nearest) != 2 || missing.Nearest[1].Ref != "e2" {
			r.Errorf("got %+v", missing)
		}
		r.wantInput("")
	})
	run(t, "stop the batch if a twin may have been left out", func(r *rig) {
		r.front.Set(func(s *state) { s.Listing = surface.Listing{Elements: []surface.Element{save}, Omitted: 1} })
		if _, err := r.try(clickSave); !as[*NoTarget](r, err).Unsure {
			r.Errorf("got %v", err)
		}
	})
	run(t, "say so if the element is covered", func(r *rig) {
		under := save
		under.States = surface.Covered
		r.show(under)
		if _, err := r.try(clickSave); !as[*NoTarget](r, err).Covered {
			r.Errorf("got %v", err)
		}
		r.wantInput("")
	})
	run(t, "of a drag", func(r *rig) {
		r.show(save, other)
		nodeOf(other).Others = []surface.Element{other}
		r.do(`{"kind":"drag","target":"button \"Save\"","to_target":"link \"Save\""}`)
		wantPointer(r, other)
	})
	run(t, "that stop a batch leave it its changes", func(r *rig) {
		time.AfterFunc(time.Second, func() { r.show(save) })
		o, err := r.actor.Act(r.Context(), r.request(`{"elements":true,"actions":[{"kind":"type","target":"Save","text":"a"}]}`), files.Place{}, nil)
		if missing := as[*NoTarget](r, err); len(missing.Nearest) != 1 || o.Changes == nil || len(o.Changes.Appeared) != 1 {
			r.Errorf("got %+v and %+v", missing, o.Changes)
		}
	})
	for _, action := range []string{
		`"kind":"click","target":" "`, `"kind":"click","target":"a","ref":"e1"`, `"kind":"key","key":"a","target":"a"`, `"kind":"type","target":"a"`,
		`"kind":"click","target":"a","to_target":"b"`, `"kind":"click","target":"a","count":9`, `"kind":"click","ref":"\u0000"`,
	} {
		run(t, "are checked before anything runs", func(r *rig) {
			r.list(save)
			if _, err := r.try(clickSave + ",{" + action + "}"); as[*Invalid](r, err).Index != 1 {
				r.Errorf("%s: %v", action, err)
			}
			r.wantInput("")
		})
	}
}
