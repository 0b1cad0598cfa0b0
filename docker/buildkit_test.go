//go:build engines

package docker

import (
	"fmt"
	"net/http"
	"path"
	"slices"
	"strings"
	"testing"
)

// These need an engine whose builder is BuildKit, and `make test-engines` has two.

// This holds only on overlay2. It runs alone, since other tests' builds take records like its own for theirs.
func TestBuildKitKeepsNothingOfEarlierVersionsButWhatIsStillUsed(t *testing.T) {
	f := newLoneFixture(t)
	step := func(name string) string { return fmt.Sprintf("RUN echo %s %s >/tmp/%[2]s\n", f.name, name) }
	release := func(version, more string) {
		f.release(version, "USER root", step("packages")+step("image-"+version)+"COPY --from=stage /tmp/stage-"+version+" /tmp\n"+more+"USER computer")
		f.dockerfile = "FROM " + f.values["BASE_IMAGE"] + " AS stage\n" + step("libraries") + step("stage-"+version) + "COPY image/Dockerfile /" + f.name + "\n" + f.dockerfile
	}
	want := func(names ...string) {
		t.Helper()
		var left []string
		for _, record := range f.cache() {
			left = append(left, path.Base(record.Description))
		}
		if slices.Sort(left); !slices.Equal(left, slices.Sorted(slices.Values(names))) {
			t.Fatalf("the cache has %q, want %q", left, names)
		}
	}
	release("0.0.1", "")
	f.start()
	f.stop()

	// Someone else's build, which left no image.
	other := newLoneFixture(t)
	other.dockerfile = "FROM " + f.values["BASE_IMAGE"] + "\n" + step("users") + "RUN false\n"
	_, err := other.server().Prepare(t.Context(), false, nil)
	wantError(t, err, "exit code: 1")

	release("0.0.2", "")
	f.wantNotes(f.start(), "was upgraded")
	current := []string{"libraries", "stage-0.0.2", f.name, "packages", "image-0.0.2", "users"}
	want(current...)

	f.stop()
	need(f.server().Prepare(t.Context(), true, nil))(t)
	f.wantNotes(f.start(), "was upgraded")
	want(current...)

	// A build that fails counts as this binary's version.
	release("0.0.3", "RUN false\n")
	_, err = f.server().Prepare(t.Context(), false, nil)
	wantError(t, err, "exit code: 1")
	f.driver().dropCache(t.Context(), f.engine, func(string) bool { return true })
	want("packages", "image-0.0.2", "users")
}

func TestBuildKitsCacheOutlastsARebuildAndItsUpgrade(t *testing.T) {
	f := newLoneFixture(t)
	f.release("0.0.1", "RUN head -c 12 /dev/urandom | base64 >/tmp/built")
	f.start()
	f.stop()
	need(f.server().Prepare(t.Context(), true, nil))(t)
	f.wantNotes(f.start(), "was upgraded")
	built := f.shell("cat /tmp/built")
	f.stop()
	f.dockerfile += "RUN true\n"
	f.wantNotes(f.start(), "was upgraded")
	if got := f.shell("cat /tmp/built"); got != built {
		t.Errorf("the step ran again: %q, then %q", built, got)
	}
}

// Engine 26 can do this only on overlay2.
func TestBuildKitWithoutASession(t *testing.T) {
	f := newFixture(t)
	f.front(func(next http.Handler) http.Handler {
		return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			if strings.HasSuffix(r.URL.Path, "/session") {
				http.NotFound(w, r)
			} else {
				next.ServeHTTP(w, r)
			}
		})
	}, func(*http.Response) {})
	f.dockerfile += "RUN echo " + f.name + " >/built\n"
	f.start()
	if got := f.shell("cat /built"); got != f.name || len(f.cache()) != 1 {
		t.Errorf("it built %q, with %d records", got, len(f.cache()))
	}
}

// The engine checks a session's health every few seconds, and gives up one that fails twice.
func TestBuildKitsSessionLastsThroughALongStep(t *testing.T) {
	f := newFixture(t)
	f.dockerfile += "RUN sleep 25 # " + f.name + "\nRUN --mount=type=secret,id=none echo built >/built\n"
	f.start()
	if got := f.shell("cat /built"); got != "built" {
		t.Errorf("it built %q", got)
	}
}
