package e2e

import "testing"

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
