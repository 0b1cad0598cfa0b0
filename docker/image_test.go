package docker

import (
	"io"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"
)

func TestTagFollowsContentAndPackagesOnly(t *testing.T) {
	f := newFixture(t)
	first := need(f.server().Prepare(t.Context(), false, nil))(t)
	base := f.values["BASE_IMAGE"]
	f.values["BASE_IMAGE"] = "NOT A NAME"
	if again := need(f.server().Prepare(t.Context(), false, func(line string) { t.Error(line) }))(t); again != first {
		t.Errorf("got %s, then %s", first, again)
	}
	f.values["BASE_IMAGE"], f.values["PACKAGES"] = base, "sox,gimp"
	f.start()
	if f.box().Config.Image == first || f.shell("cat /built") != "gimp sox|" {
		t.Errorf("%s was built with %q", f.box().Config.Image, f.shell("cat /built"))
	}
	if r := f.driver().recipe; r.tag([]byte("a"), nil) == r.tag([]byte("b"), nil) {
		t.Error("the tag ignores the content")
	}
}

func TestRefreshLastsThroughLaterBuilds(t *testing.T) {
	f := newFixture(t)
	tag := need(f.server().Prepare(t.Context(), false, nil))(t)
	need(f.server().Prepare(t.Context(), true, nil))(t)
	stamp := need(f.engine.ImageInspect(t.Context(), tag))(t).Config.Labels[refreshLabel]
	f.dockerfile += "ENV NEWER=source\n"
	f.start()
	if got := f.shell("cat /built"); stamp == "" || got != "|"+stamp {
		t.Errorf("the later image has the layer %q, want the one of %q", got, stamp)
	}
}

func TestFailedBuildShowsItsOutputAndLeavesNoContainer(t *testing.T) {
	f := newFixture(t)
	f.dockerfile += "RUN seq 1000; printf 'No space %s on device' left; exit 7\n"
	_, err := f.server().Start(t.Context(), nil)
	wantError(t, err, "building the image failed", "7", "  999\n  1000\n  No space left on device", "disk is full")
	if left := f.containers(t.Context()); len(left) > 0 || strings.Contains(err.Error(), "900") {
		t.Errorf("%d containers are left; error: %v", len(left), err)
	}
}

func TestChosenImage(t *testing.T) {
	f := newFixture(t)
	tag := need(f.server().Prepare(t.Context(), false, nil))(t)
	f.dockerfile += `LABEL computer-mcp.version=""`
	foreign := need(f.server().Prepare(t.Context(), false, nil))(t)
	registry := httptest.NewServer(http.NotFoundHandler())
	defer registry.Close()

	for image, phrase := range map[string]string{
		foreign: "not a computer-mcp image",
		registry.Listener.Addr().String() + "/missing": "pulling the image",
	} {
		f.values["IMAGE"] = image
		_, err := f.server().Start(t.Context(), nil)
		wantError(t, err, phrase, image, "COMPUTER_MCP_IMAGE")
	}
	f.values["IMAGE"] = tag
	f.start()
	if got := f.box().Config.Image; got != tag {
		t.Errorf("got %s, want %s", got, tag)
	}
}

func TestProgressReportsStepsAndPacesTheRest(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		stream, engine := io.Pipe()
		go func() {
			for _, batch := range []string{
				`{"stream":"Step 1/2 : FROM base\n"} {"status":"Downloading","id":"a","progressDetail":{"current":3000000}}`,
				`{"status":"Downloading","id":"b","progressDetail":{"current":4000000}} {"stream":"[2/2] STEP 2/2: RUN   make"}`,
				`{"stream":" ---> Running in 12ab\n\u001b[91mone\u001b[0m\rtwo\n"} {"aux":{"ID":"sha256:1"}}`,
			} {
				_, _ = io.WriteString(engine, batch)
				time.Sleep(time.Second)
			}
			_ = engine.Close()
		}()
		var got []string
		check(t, follow(stream, "b", func(line string) { got = append(got, line) }))
		want := []string{"b, step 1 of 2: FROM base", "b, step 1 of 2: 7 MB downloaded", "b, step 2 of 2: RUN make", "b, step 2 of 2: one"}
		if !slices.Equal(got, want) {
			t.Errorf("got %q", got)
		}
	})
}
