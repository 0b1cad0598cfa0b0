package e2e

import (
	"testing"

	"computer-mcp/e2e/harness"
)

// With a stale cache, the first screen of every new computer would wait for a scan of all fonts.
func TestTheImagesFontCacheIsValid(t *testing.T) {
	s := newSession(t)
	equal(t, "caches made anew", s.Shell(`XDG_CACHE_HOME=$PWD/cache fc-list >/dev/null; find . -name '*.cache-*'`), "")
}

func TestTheImageDrawsEachMajorScript(t *testing.T) {
	s := newSession(t)
	const missing = `for lang in ar bn el he hi ja ko ru ta th zh-cn zh-tw und-zsye; do fc-list -q ":lang=$lang" || echo $lang; done`
	equal(t, "languages with no font", s.Shell(missing), "")
	equal(t, "the font for serif Japanese", s.Shell(`fc-match -f '%{family[0]}' 'Noto Serif CJK JP,serif:charset=8a9e' | cut -c1-13`), "Noto Sans CJK")
}

func TestCommandsGetAllTheOpenFilesThatTheEngineAllows(t *testing.T) {
	newSession(t)
	image := harness.Docker(t, "inspect", "--format", "{{.Image}}", computer.Name)
	id := harness.Docker(t, "run", "--detach", "--rm", "--network", "none", "--ulimit", "nofile=1024:4096", image)
	t.Cleanup(func() { harness.Docker(t, "rm", "--force", id) })
	// Go raises its own limit to one below the hard one, and gives children the first unless it is set anew.
	harness.Eventually(t, "the daemon's limit to rise", func() bool {
		return harness.Docker(t, "exec", id, "sh", "-c", `prlimit --pid $(pgrep -of '^computerd serve') --nofile --output SOFT --noheadings; true`) == "4096"
	})
}
