package docker

import (
	"cmp"
	"context"
	"encoding/base64"
	"errors"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/containerd/errdefs"
	"github.com/docker/cli/cli/config"
	"github.com/docker/docker/api/types/image"

	"computer-mcp/internal/host/release"
)

// releaseFixture is a fixture whose binary has a released image.
type releaseFixture struct {
	*fixture
	registry *tinyRegistry
	released released
	base     string
}

func newReleaseFixture(t *testing.T) *releaseFixture {
	t.Helper()
	f := &releaseFixture{fixture: newFixture(t), registry: newTinyRegistry(t), released: thisRelease()}
	f.base = cmp.Or(f.values["BASE_IMAGE"], "debian:13-slim")
	delete(f.values, "BASE_IMAGE")
	f.publish("0.0.1")
	return f
}

// publish makes the next servers those of a new release.
func (f *releaseFixture) publish(version string) {
	f.dockerfile = fmt.Sprintf("FROM %s\nLABEL test=%q %s=%q\n", f.base, f.name, versionLabel, version)
	f.released.name = f.registry.publish(f.fixture, version)
}

func (f *releaseFixture) server() *Computer {
	d := f.driver()
	d.recipe.released = f.released
	return over(d)
}

// prepare returns the image that a new server ends up with, and its progress.
func (f *releaseFixture) prepare(refresh bool) (image.InspectResponse, string) {
	f.Helper()
	var lines []string
	tag := need(f.server().Prepare(f.Context(), refresh, func(line string) { lines = append(lines, line) }))(f)
	return need(f.engine.ImageInspect(f.Context(), tag))(f), strings.Join(lines, "\n")
}

func pulled(found image.InspectResponse) bool { return found.Config.Labels["pulled"] != "" }

// wantBuilt checks that the image is built for that reason, and that the next server asks the registry nothing.
func (f *releaseFixture) wantBuilt(refresh bool, reason ...string) {
	f.Helper()
	built, progress := f.prepare(refresh)
	f.wantNotes(progress, append(reason, release.Unused, "building the image")...)
	asked := f.registry.count("/v2/")
	if again, progress := f.prepare(false); pulled(built) || again.ID != built.ID || progress != "" || f.registry.count("/v2/") != asked {
		f.Errorf("got %v, and then %v with the progress %q", built.Config.Labels, again.Config.Labels, progress)
	}
}

// create makes the container but does not start it, which a tiny image could not.
func (f *releaseFixture) create() *box {
	f.Helper()
	for s := need(f.server().Begin(f.Context(), nil))(f); f.box() == nil; {
		f.advance(s)
	}
	return f.box()
}

func (f *releaseFixture) wantGone(id string) {
	f.Helper()
	if _, err := f.engine.ImageInspect(f.Context(), id); !errdefs.IsNotFound(err) {
		f.Errorf("the superseded image is still there: %v", err)
	}
}

func TestReleasedServersPullOnceAndBuildNothing(t *testing.T) {
	f := newReleaseFixture(t)
	if s := f.server().Status(t.Context()); s.Image.Present || f.registry.count("/v2/") > 0 {
		t.Errorf("status found %+v, or asked the registry", s.Image)
	}
	var servers sync.WaitGroup
	for range 3 {
		servers.Go(func() {
			if _, err := f.server().Prepare(t.Context(), false, nil); err != nil {
				t.Error(err)
			}
		})
	}
	servers.Wait()
	found, progress := f.prepare(false)
	if !pulled(found) || len(found.RepoDigests) > 0 && strings.Contains(found.RepoDigests[0], "127.0.0.1") || progress != "" {
		t.Errorf("got %v, named %q, with the progress %q", found.Config.Labels, found.RepoDigests, progress)
	}
	if blobs := f.registry.count("GET /v2/" + f.name + "/blobs/"); blobs != 2 || !f.server().Status(t.Context()).Image.Present {
		t.Errorf("%d blobs were fetched, or status misses the image", blobs)
	}
}

func TestReleasedBinaryBuildsWhatOnlyABuildGives(t *testing.T) {
	for _, name := range []string{"PACKAGES", "BASE_IMAGE", "GO_IMAGE"} {
		t.Run(name, func(t *testing.T) {
			f := newReleaseFixture(t)
			f.values[name] = "other"
			f.wantBuilt(false, "COMPUTER_MCP_"+name+" is set")
			if f.registry.count("/v2/") > 0 {
				t.Error("the registry was asked")
			}
		})
	}
	t.Run("rebuild", func(t *testing.T) {
		f := newReleaseFixture(t)
		f.create()
		f.wantBuilt(true, "a rebuild")
		if !f.server().Status(t.Context()).UpgradePending {
			t.Error("the rebuilt image does not replace the pulled one")
		}
	})
}

// hangAt leaves each request for such a path unanswered.
func hangAt(part string) func(http.ResponseWriter, *http.Request) bool {
	return func(_ http.ResponseWriter, r *http.Request) bool {
		hangs := strings.Contains(r.URL.Path, part)
		if hangs {
			<-r.Context().Done()
		}
		return hangs
	}
}

func TestReleasedBinaryBuildsIfThePullFails(t *testing.T) {
	for reason, spoil := range map[string]func(*releaseFixture){
		"refused": func(f *releaseFixture) { f.registry.Close() },
		"404": func(f *releaseFixture) {
			f.released.name = newTinyRegistry(f.T).Listener.Addr().String() + "/none@" + digestOf(nil)
		},
		"not a computer-mcp image": func(f *releaseFixture) { f.released.name = f.registry.publish(f.fixture, "") },
		"did not answer within 1s": func(f *releaseFixture) {
			f.released.answerLimit = time.Second
			f.registry.interceptWith(hangAt("/v2/"))
		},
		"nothing came for 1s": func(f *releaseFixture) {
			f.released.stallLimit = time.Second
			f.registry.interceptWith(hangAt("/blobs/"))
		},
	} {
		t.Run(reason, func(t *testing.T) {
			f := newReleaseFixture(t)
			spoil(f)
			f.wantBuilt(false, reason, "the pull failed; building")
			if _, err := f.engine.ImageInspect(t.Context(), f.released.name); !errdefs.IsNotFound(err) {
				t.Errorf("the pull left an image: %v", err)
			}
		})
	}
}

func TestReleasedBinaryNamesBothFailures(t *testing.T) {
	f := newReleaseFixture(t)
	f.registry.Close()
	f.dockerfile += "COPY missing /\n"
	_, err := f.server().Start(t.Context(), nil)
	wantError(t, err, "building the image failed", f.released.name, "refused")
}

func TestReleasedBinaryBuildsNothingOnceInterrupted(t *testing.T) {
	f := newReleaseFixture(t)
	ctx, cancel := context.WithCancel(t.Context())
	f.registry.interceptWith(func(w http.ResponseWriter, r *http.Request) bool { cancel(); return hangAt("/")(w, r) })
	_, err := f.server().Prepare(ctx, false, func(line string) {
		if strings.Contains(line, "building") {
			t.Error(line)
		}
	})
	if !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}

func TestReleasedImageThatTheUserPulledNeedsNoRegistry(t *testing.T) {
	f := newReleaseFixture(t)
	check(t, follow(need(f.engine.ImagePull(t.Context(), f.released.name, image.PullOptions{}))(t), "", func(string) {}))
	f.registry.Close()
	found, _ := f.prepare(false)
	if kept := need(f.engine.ImageInspect(t.Context(), f.released.name))(t); kept.ID != found.ID {
		t.Errorf("got %v", found.Config.Labels)
	}
}

// It is not parallel itself, as the folder of the Docker CLI's configuration is global.
func TestReleasedAndChosenImagesArePulledWithALogin(t *testing.T) {
	before, dir := config.Dir(), t.TempDir()
	config.SetDir(dir)
	t.Cleanup(func() { config.SetDir(before) })
	t.Run("", func(t *testing.T) {
		f := newReleaseFixture(t)
		login := fmt.Sprintf(`{"auths": {%q: {"auth": %q}}}`, f.registry.Listener.Addr(), base64.StdEncoding.EncodeToString([]byte("user:word")))
		check(t, os.WriteFile(filepath.Join(dir, "config.json"), []byte(login), 0o600))
		f.registry.interceptWith(func(w http.ResponseWriter, r *http.Request) bool {
			_, password, _ := r.BasicAuth()
			if password != "word" {
				w.Header().Set("WWW-Authenticate", `Basic realm="test"`)
				w.WriteHeader(http.StatusUnauthorized)
			}
			return password != "word"
		})
		if found, progress := f.prepare(false); !pulled(found) {
			t.Error(progress)
		}
		f.values["IMAGE"] = f.registry.publish(f.fixture, "0.0.2")
		if found, progress := f.prepare(false); found.Config.Labels[versionLabel] != "0.0.2" {
			t.Errorf("with IMAGE: %s", progress)
		}
	})
}

func TestReleasedImagesAreSupersededLikeBuiltOnes(t *testing.T) {
	f := newReleaseFixture(t)
	first := f.create()
	f.publish("0.0.2")
	if s := f.server().Status(t.Context()); !s.UpgradePending || s.Image.Present {
		t.Errorf("got %+v", s)
	}
	f.prepare(false)
	check(t, f.server().Remove(t.Context(), true, func() error { return nil }, func(string) {}))
	f.wantGone(first.Image)

	second := f.create()
	f.release("0.0.3") // an upgrade takes a daemon that answers
	f.wantNotes(f.start(), "upgraded")
	f.wantGone(second.Image)
}

func TestReleasedImageIsNoUpgradeFromABuildWithPackages(t *testing.T) {
	f := newReleaseFixture(t)
	f.values["PACKAGES"] = "gimp"
	f.create()
	delete(f.values, "PACKAGES")
	for _, when := range []string{"before", "after"} {
		if s := f.server().Status(t.Context()); s.UpgradePending || !strings.Contains(fmt.Sprint(s.Warnings), "setup --rebuild") {
			t.Errorf("%s the pull, the status is %+v", when, s)
		}
		f.prepare(false)
	}
}
