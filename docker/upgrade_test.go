package docker

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/containerd/errdefs"
	"github.com/docker/docker/api/types/build"
	"github.com/docker/docker/api/types/container"

	"computer-mcp/internal/api"
	"computer-mcp/internal/host/backend"
	"computer-mcp/internal/settings"
)

var realImage = sync.OnceValues(func() (string, error) {
	bases := settings.New(func(name string) string {
		if strings.HasSuffix(name, "_IMAGE") {
			return os.Getenv(settings.Prefix + name)
		}
		return ""
	})
	return New(bases).Prepare(context.Background(), false, nil)
})

// release makes the next servers build the real image with another version and further instructions.
func (f *fixture) release(version string, more ...string) {
	f.Helper()
	f.dockerfile = fmt.Sprintf("FROM %s\nLABEL test=%q %s=%q\nARG PACKAGES REFRESH\nLABEL inputs=\"$PACKAGES $REFRESH\"\n%s\n",
		need(realImage())(f), f.name, versionLabel, version, strings.Join(more, "\n"))
}

// newStopped returns a stopped computer of version 0.0.1 with a file in its home.
func newStopped(t *testing.T, more ...string) (*fixture, *box) {
	t.Helper()
	f := newFixture(t)
	f.release("0.0.1", more...)
	f.start()
	f.shell("echo kept >~/file")
	f.stop()
	return f, f.box()
}

// wantOnly checks that the computer is one running container of that version, with its home and ports.
func (f *fixture) wantOnly(version string) {
	f.Helper()
	all := need(f.engine.boxes(f.Context(), f.name))(f)
	if len(all) != 1 || all[0].name() != f.name || all[0].version() != version {
		f.Fatalf("want only version %s, got %d containers, the first %s of %s", version, len(all), all[0].name(), all[0].version())
	}
	if file, viewer := f.shell("cat ~/file"), f.viewer(); file != "kept" || viewer != "127.0.0.1:"+f.values["PORT_BASE"] {
		f.Fatalf("the file holds %q, and the viewer is at %s", file, viewer)
	}
}

func (f *fixture) wantNotes(notes string, phrases ...string) {
	f.Helper()
	wantError(f, errors.New(notes), phrases...)
}

func (f *fixture) key() string {
	f.Helper()
	daemon := api.NewClient(f.server().Dial)
	defer daemon.Close()
	return need(api.Call(f.Context(), daemon, api.OpStatus, "", api.None{}))(f).ViewerKey
}

// advance takes one step of a start, and reports whether that has finished.
func (f *fixture) advance(s *backend.Startup) bool {
	f.Helper()
	return need(s.Step(f.Context()))(f)
}

func (f *fixture) startup() *backend.Startup {
	f.Helper()
	return need(f.server().Begin(f.Context(), nil))(f)
}

func TestAnUpgradeKeepsThePortsAndTheKeyAndDropsTheOldImage(t *testing.T) {
	f, old := newStopped(t)
	f.start()
	key := f.key()
	f.stop()
	f.release("0.0.10")
	base := f.values["PORT_BASE"]
	f.values["PORT_BASE"] = "13000"
	f.wantNotes(f.start(), "upgraded", "0.0.10", "outside it is gone")
	f.values["PORT_BASE"] = base
	f.wantOnly("0.0.10")
	if f.key() != key {
		t.Error("the viewer key changed")
	}
	if _, err := f.engine.ImageInspect(t.Context(), old.Image); !errdefs.IsNotFound(err) {
		t.Errorf("the superseded image is still there: %v", err)
	}
}

func TestAnUpgradeRemovesWhatEarlierVersionsBuilt(t *testing.T) {
	f := newFixture(t)
	release := func(version string) {
		f.release(version)
		f.dockerfile = fmt.Sprintf("FROM %s\nLABEL test=%q %[2]s.stage=%q\n", need(realImage())(f), f.name, version) + f.dockerfile
	}
	prepare := func(packages string) string {
		f.values["PACKAGES"] = packages
		return need(f.server().Prepare(t.Context(), false, nil))(t)
	}
	release("0.0.1")
	f.start()
	f.stop()
	prepare("gimp")
	named := prepare("sox")
	check(t, f.engine.ImageTag(t.Context(), named, f.name+"-users:own"))
	release("0.0.2")
	sibling, current := prepare("gimp"), prepare("")
	f.wantNotes(f.start(), "upgraded")

	var left []string
	for _, i := range f.images(t.Context()) {
		if stage := i.Labels[f.name+".stage"]; stage != "" {
			i.RepoTags = []string{"stage " + stage}
		}
		left = append(left, i.RepoTags...)
	}
	want := []string{current, sibling, named, f.name + "-users:own"}
	if f.engine.builder != build.BuilderBuildKit { // whose stages are no images
		want = append(want, "stage 0.0.2")
	}
	slices.Sort(left)
	slices.Sort(want)
	if !slices.Equal(left, want) {
		t.Errorf("left %q, want %q", left, want)
	}
}

func TestPackagesApplyOnlyFromANewerImage(t *testing.T) {
	f, _ := newStopped(t, "RUN true") // BuildKit dates an image by its last layer
	for _, change := range []struct {
		packages string
		rebuild  bool
		want     string
	}{{"gimp", false, "gimp"}, {"", false, "gimp"}, {"", true, ""}, {"gimp", false, ""}, {"sox", false, "sox"}} {
		before := f.box()
		f.values["PACKAGES"] = change.packages
		if change.rebuild {
			need(f.server().Prepare(t.Context(), true, nil))(t)
		}
		status, applies := f.server().Status(t.Context()), change.packages == change.want
		if warned := strings.Contains(fmt.Sprint(status.Warnings), "setup --rebuild"); status.UpgradePending != applies || warned == applies {
			t.Errorf("%+v: the status is %+v", change, status)
		}
		notes := f.start()
		if replaced := f.box().ID != before.ID; replaced != applies || strings.Contains(notes, "outside it is gone") != applies {
			t.Errorf("%+v: replaced is %v, with the notes %q", change, replaced, notes)
		}
		labels := f.box().Config.Labels
		if packages, _, _ := strings.Cut(labels["inputs"], " "); packages != change.want || labels[refreshLabel] < before.Config.Labels[refreshLabel] {
			t.Fatalf("%+v: got %v", change, labels)
		}
		f.wantOnly("0.0.1")
		f.stop()
	}
}

func TestAFailedUpgradeLeavesTheOldContainer(t *testing.T) {
	for name, c := range map[string]struct{ instruction, cause string }{
		"no build":  {"RUN echo offline; false", "offline"},
		"no start":  {`ENTRYPOINT ["/missing"]`, "/missing"},
		"exit":      {`ENTRYPOINT ["sh", "-c", "exit 7"]`, "code 7"},
		"no answer": {`ENTRYPOINT ["sleep", "600"]`, "did not answer"},
	} {
		t.Run(name, func(t *testing.T) {
			f, old := newStopped(t)
			f.release("0.0.2", c.instruction)
			f.wantNotes(f.start(), "could not be upgraded", c.cause)
			f.wantOnly("0.0.1")
			if f.box().ID != old.ID {
				t.Error("the container was replaced")
			}
		})
	}
}

func TestATrialProvesTheBrowserAndKeepsItFromHome(t *testing.T) {
	f, old := newStopped(t)
	f.checksBrowser = true
	f.release("0.0.2", "USER root", "RUN rm /usr/lib/*/libnss3.so", "USER computer")
	f.wantNotes(f.start(), "could not be upgraded", "its browser", "libnss3.so")
	if f.wantOnly("0.0.1"); f.box().ID != old.ID {
		t.Error("the container was replaced")
	}
	const files = "find ~ /tmp -path ~/.computer-mcp -prune -o -print | sort; ls ~/.computer-mcp/browser 2>/dev/null"
	before := f.shell(files)
	f.stop()
	f.release("0.0.3")
	f.wantNotes(f.start(), "was upgraded")
	if after := f.shell(files); after != before {
		t.Errorf("the files were:\n%s\nand are:\n%s", before, after)
	}
}

// A step makes one change, so a start that is abandoned after each is a server that is killed anywhere.
func TestAnInterruptedUpgradeIsFinishedByAnyServer(t *testing.T) {
	f, _ := newStopped(t)
	for steps := 2; steps <= 5; steps++ { // the first only builds, and the sixth is the last
		old, version := f.box(), fmt.Sprintf("0.0.%d", steps)
		f.release(version)
		killed := f.startup()
		for range steps {
			f.advance(killed)
		}
		l := need(f.engine.lineup(t.Context(), f.name))(t)
		if l.passed == nil && (l.trial == nil || l.current == nil || l.current.ID != old.ID) {
			t.Fatalf("after %d steps: %+v", steps, l)
		}
		if l.passed != nil { // as if the power had gone too
			check(t, f.engine.ContainerStop(t.Context(), l.passed.ID, container.StopOptions{Timeout: new(0)}))
		}
		f.release("0.0.1")
		f.wantNotes(f.start(), "outside it is gone")
		f.wantOnly(version)
		f.stop()
	}
}

func TestAnInterruptedBadUpgradeIsUndone(t *testing.T) {
	f, old := newStopped(t)
	f.release("0.0.2", `ENTRYPOINT ["false"]`)
	killed := f.startup()
	for range 3 {
		f.advance(killed)
	}
	f.release("0.0.1")
	f.wantNotes(f.start(), "could not be upgraded")
	f.wantOnly("0.0.1")
	if f.box().ID != old.ID {
		t.Error("the container was replaced")
	}
}

func TestRemoveTakesAnInterruptedUpgradeToo(t *testing.T) {
	f, _ := newStopped(t)
	f.release("0.0.2")
	killed := f.startup()
	for range 3 {
		f.advance(killed)
	}
	check(t, f.server().Remove(t.Context(), false, func() error { return nil }, func(string) {}))
	if left := f.containers(t.Context()); len(left) > 0 {
		t.Errorf("left: %+v", left)
	}
}

func TestAComputerThatIsStartedDuringItsUpgradeStays(t *testing.T) {
	f, _ := newStopped(t)
	f.release("0.0.2")
	s := f.startup()
	f.advance(s)
	f.advance(s)
	check(t, f.engine.ContainerStart(t.Context(), f.name, container.StartOptions{}))
	if !f.advance(s) {
		t.Error("the start went on")
	}
	f.wantOnly("0.0.1")
}

func TestServersUpgradeAtOnce(t *testing.T) {
	f, _ := newStopped(t)
	f.locks = t.TempDir // as on different machines
	for _, c := range []struct{ version, instruction, want string }{{"0.0.2", "", "0.0.2"}, {"0.0.3", `ENTRYPOINT ["false"]`, "0.0.2"}} {
		f.release(c.version, c.instruction)
		need(f.server().Prepare(t.Context(), false, nil))(t)
		f.race()
		f.wantOnly(c.want)
		f.stop()
	}

	f.release("0.0.4")
	servers, random := []*backend.Startup{f.startup(), f.startup()}, rand.New(rand.NewPCG(1, 2))
	for done := map[int]bool{}; len(done) < len(servers); {
		if i := random.IntN(len(servers)); f.advance(servers[i]) {
			done[i] = true
		}
	}
	f.wantOnly("0.0.4")
}

func TestUpgradeWhileAPortIsTaken(t *testing.T) {
	f, _ := newStopped(t)
	f.occupy(2)
	f.release("0.0.2")
	f.wantNotes(f.start(), "upgraded", "was taken")
	if f.box().version() != "0.0.2" || f.shell("cat ~/file") != "kept" || len(f.containers(t.Context())) != 1 {
		t.Errorf("got %+v", f.containers(t.Context()))
	}
}
