package main

import (
	"regexp"
	"strconv"
	"strings"

	"computer-mcp/e2e/harness"
)

type args = harness.Args

// A change is what happens to dense.html before a screenshot.
type change []args

var (
	unchanged change
	replaced  = change{{"kind": "key", "key": "a"}, {"kind": "wait", "ms": 250}}
	// restless changes the page more often than the daemon encodes ahead, so the call does all the work.
	restless = change{{"kind": "key", "key": "f2"}, {"kind": "wait", "ms": 1750}}
)

// observing times a screenshot of dense.html, and checks that an image came only if the page had changed.
func (r rig) observing(c change) sampler {
	return func() float64 {
		if c != nil {
			r.session.MustCall("computer_act", args{"observe": false, "actions": c})
		}
		var reply harness.Reply
		took := timed(func() { reply = r.session.MustCall("computer_observe", nil) })
		if (c != nil) != (reply.Image != nil) {
			r.t.Fatalf("after %v: %s", c, reply.Text())
		}
		return took
	}
}

func (r rig) onDensePage() rig {
	r.session.Open("dense.html")
	r.observing(replaced)()
	return r
}

func screenshot(c change) func(rig) (call, baseline sampler) {
	return func(r rig) (call, baseline sampler) {
		r.install("scrot")
		return r.onDensePage().observing(c), func() float64 { return r.timedInside("scrot --overwrite /tmp/scrot.png") }
	}
}

// resent is the floor of a screenshot: nothing is captured or encoded, so the image is only carried and parsed.
func resent(r rig) (call, baseline sampler) {
	_, baseline = screenshot(unchanged)(r)
	return func() float64 {
		return timed(func() { r.session.MustCall("computer_observe", args{"force": true}) })
	}, baseline
}

func largeScreenshot(c change) func(rig) (call, baseline sampler) {
	return func(r rig) (call, baseline sampler) {
		return r.withFixtures("SCREEN_SIZE=1920x1080").onDensePage().observing(c), r.onDensePage().observing(c)
	}
}

// countButton opens table.html, and returns a click on its Count button by ref and by place.
func (r rig) countButton() (byRef, byPlace args) {
	r.session.Open("table.html")
	found := r.match(`(e\d+) button "Count" \((\d+),(\d+)\)`, r.session.MustCall("computer_read", nil).Text())
	x, _ := strconv.Atoi(found[2])
	y, _ := strconv.Atoi(found[3])
	return args{"kind": "click", "ref": found[1]}, args{"kind": "click", "x": x, "y": y}
}

func (r rig) match(pattern, text string) []string {
	found := regexp.MustCompile(pattern).FindStringSubmatch(text)
	if found == nil {
		r.t.Fatalf("no %s in %s", pattern, text)
	}
	return found
}

// clicking times a batch that must change the screen.
func (r rig) clicking(request args) sampler {
	return func() float64 {
		r.session.Observe()
		var reply harness.Reply
		took := timed(func() { reply = r.session.MustCall("computer_act", request) })
		reply.Picture()
		return took
	}
}

func clickBesidePeer(r rig) (call, baseline sampler) {
	_, click := r.countButton()
	return r.clicking(args{"actions": []args{click}}), r.newPeer().clickThen("take_screenshot")
}

func clickBesideFixedWait(r rig) (call, baseline sampler) {
	_, click := r.countButton()
	return r.clicking(args{"actions": []args{click}}), r.clicking(args{"actions": []args{click}, "settle_ms": 300})
}

func clickByRef(r rig) (call, baseline sampler) {
	click, _ := r.countButton()
	return func() float64 {
		return timed(func() {
			r.session.MustCall("computer_act", args{"actions": []args{click}, "observe": false, "elements": true}).Contains(`+ text "Counted`)
		})
	}, r.newPeer().clickThen("take_snapshot")
}

func listing(bySize bool) func(rig) (call, baseline sampler) {
	return func(r rig) (call, baseline sampler) {
		r.session.Open("table.html")
		p := r.newPeer()
		measure := func(list func() string) sampler {
			return func() float64 {
				if bySize {
					return float64(len(list()))
				}
				return timed(func() { list() })
			}
		}
		return measure(func() string { return r.session.MustCall("computer_read", nil).Contains(`"Edit"`).Text() }),
			measure(func() string { return p.call("take_snapshot", nil) })
	}
}

func cjk() string {
	var text strings.Builder
	for i := range rune(300) {
		text.WriteRune('一' + 7*i)
	}
	return text.String()
}

func ascii() string { return strings.Repeat("The quick brown fox, 42 Jumps! And then ", 25) }

// typing times text until the page has taken it in. Ours must all be right; the baseline's need not be.
func typing(text string) func(rig) (call, baseline sampler) {
	return func(r rig) (call, baseline sampler) {
		r.install("xdotool")
		r.session.Open("typing.html")
		r.session.MustCall("write_file", args{"path": "/tmp/text", "content": text})
		sum := r.session.Shell("sha256sum /tmp/text | cut -c1-64")
		empty := func() { r.session.Act(args{"kind": "type", "clear": true}) }
		call = func() float64 {
			empty()
			took := timed(func() {
				r.session.MustCall("computer_act", args{"actions": []args{{"kind": "type", "text": text}}, "observe": false})
			})
			r.session.Act(args{"kind": "key", "key": "f2"}).Contains(sum)
			return took
		}
		return call, func() float64 {
			empty()
			return r.timedInside("xdotool type --delay 12 --file /tmp/text")
		}
	}
}
