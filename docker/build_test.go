package docker

import (
	"context"
	"io"
	"os"
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/docker/docker/api/types"
	"github.com/docker/docker/api/types/build"

	"computer-mcp/internal/wait"
)

// cache returns those of BuildKit's records whose description has the test's name.
func (f *fixture) cache() []*build.CacheRecord {
	f.Helper()
	if f.engine.builder != build.BuilderBuildKit {
		return nil
	}
	usage := need(f.engine.DiskUsage(f.Context(), types.DiskUsageOptions{Types: []types.DiskUsageObject{types.BuildCacheObject}}))(f)
	return slices.DeleteFunc(usage.BuildCache, func(r *build.CacheRecord) bool { return !strings.Contains(r.Description, f.name) })
}

func TestACancelledBuildStops(t *testing.T) {
	f := newFixture(t)
	f.dockerfile += "RUN while sleep 0.3; do echo begun $((6*7)); done # " + f.name + "\n"
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	_, err := f.server().Prepare(ctx, false, func(line string) {
		if strings.HasSuffix(line, ": begun 42") {
			cancel()
		}
	})
	wantError(t, err, "had not finished building the image")
	stopped := wait.Until(t.Context(), time.Minute, func() bool {
		return len(f.containers(t.Context())) == 0 && !slices.ContainsFunc(f.cache(), func(r *build.CacheRecord) bool { return r.InUse })
	})
	if !stopped {
		t.Error("the engine goes on building")
	}
}

func TestAFailureIsReadFromEitherField(t *testing.T) {
	for _, answer := range []string{`{"errorDetail":{"code":1,"message":"it broke"}}`, `{"error":"it broke"}`} { // written from the API's description
		wantError(t, follow(io.NopCloser(strings.NewReader(answer)), "b", func(string) {}), "it broke")
	}
}

// The stream is recorded from Docker Engine 26.1 on the containerd image store. One stage fails while the other still prints.
func TestBuildKitsProgressAndFailure(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var lines []string
		err := follow(need(os.Open("testdata/buildkit-failure.jsonl"))(t), "b", func(line string) { lines = append(lines, line) })
		want := []string{"b, step 1 of 4: FROM ", "b, step 2 of 4: RUN sleep 2; seq 30;", "b, step 3 of 4: RUN while"}
		if !slices.EqualFunc(lines, want, strings.HasPrefix) {
			t.Errorf("got %q", lines)
		}
		wantError(t, err, `..." did not complete successfully: exit code: 7`, "was:\n  12\n", "  30\n  No space left on device")
		if strings.Contains(err.Error(), "other stage") {
			t.Error(err)
		}
	})
}

func TestAPasswordThatBuildKitSendsInPiecesIsHidden(t *testing.T) {
	var lines []string
	f := newFollower("b", func(line string) { lines = append(lines, line) })
	for _, piece := range []string{"through http://me:s3c", "ret@proxy.test\n"} {
		f.traced(protobuf{}.with(traceLogs, protobuf{}.with(logVertex, []byte("a")).with(logText, []byte(piece))))
	}
	if !slices.Equal(lines, []string{"b: through http://me:PASSWORD@proxy.test"}) {
		t.Errorf("got %q", lines)
	}
}

func TestAMessageThatIsCutShortGivesItsWholeFields(t *testing.T) {
	numbers := protobuf{2<<3 | wireNumber, 0x80, 1, 3<<3 | wireFixed32, 0, 0, 0, 0, 4<<3 | wireFixed64, 0, 0, 0, 0, 0, 0, 0, 0}
	whole := numbers.with(1, []byte("text"))
	for size := range len(whole) + 1 {
		if m := whole[:size]; (m.text(1) == "text") != (size == len(whole)) || (m.number(2) == 128) != (size >= 3) {
			t.Errorf("%d bytes give %q and %d", size, m.text(1), m.number(2))
		}
	}
}
