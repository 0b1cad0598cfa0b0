package main

type benchCase struct {
	name, baseline string
	target         float64 // the most that our median may be, as a share of the baseline's; zero is none
	rounds         int     // for a slow case, the most samples to take
	format         string  // of an amount that is not milliseconds
	prepare        func(rig) (call, baseline sampler)
}

var cases = []benchCase{
	{name: "screenshot", baseline: "scrot", target: 0.1, prepare: screenshot(replaced)},
	{name: "screenshot, cold", baseline: "scrot", rounds: 15, prepare: screenshot(restless)},
	{name: "screenshot, resent", baseline: "scrot", prepare: resent},
	{name: "1080p", baseline: "1280x800", target: 2, prepare: largeScreenshot(replaced)},
	{name: "1080p, cold", baseline: "1280x800", rounds: 15, prepare: largeScreenshot(restless)},
	{name: "unchanged", baseline: "scrot", target: 0.05, prepare: screenshot(unchanged)},
	{name: "click", baseline: "peer click + screenshot", target: 0.25, rounds: 15, prepare: clickBesidePeer},
	{name: "click, settle", baseline: "settle_ms: 300", target: 0.5, rounds: 15, prepare: clickBesideFixedWait},
	{name: "type CJK", baseline: "xdotool type --delay 12", target: 0.25, rounds: 3, prepare: typing(cjk())},
	{name: "type ASCII", baseline: "xdotool type --delay 12", target: 0.25, rounds: 3, prepare: typing(ascii())},
	{name: "elements", baseline: "peer snapshot", target: 1, prepare: listing(false)},
	{name: "elements size", baseline: "peer snapshot", target: 0.25, rounds: 1, format: "%.0f B", prepare: listing(true)},
	{name: "elements click", baseline: "peer click + snapshot", target: 0.6, rounds: 15, prepare: clickByRef},
	{name: "shell", baseline: "docker exec bash -lc true", target: 0.12, prepare: shellTrue},
	{name: "job", baseline: "docker exec true", target: 0.5, prepare: jobAnswer(false)},
	{name: "job, wait_for", baseline: "docker exec true", target: 0.5, prepare: jobAnswer(true)},
	{name: "net page", baseline: "NETWORK=open", target: 1.15, prepare: pageLoad(true)},
	{name: "net load event", baseline: "NETWORK=open", target: 1.15, prepare: pageLoad(false)},
	{name: "net tunnel", baseline: "direct download", target: 2, rounds: 5, prepare: throughGateway("--proxytunnel")},
	{name: "net plain", baseline: "direct download", target: 2, rounds: 5, prepare: throughGateway("")},
	{name: "net host port", baseline: "direct download", target: 2, rounds: 5, prepare: throughHostPort},
	{name: "start", baseline: "peer", target: 0.1, rounds: 6, prepare: startToList},
	{name: "resume", baseline: "docker run --rm IMAGE true", target: 1.5, rounds: 6, prepare: resume},
	{name: "resume, engine", baseline: "docker run --rm IMAGE true", rounds: 6, prepare: engineStart},
	{name: "new computer", baseline: "docker run --rm IMAGE true", rounds: 6, prepare: newComputer},
	{name: "idle logins", baseline: "one core", target: 0.03, rounds: 3, prepare: idleLogins},
	{name: "idle tiles", baseline: "one core", target: 0.03, rounds: 3, prepare: idleTiles},
	{name: "1GiB in", baseline: "docker cp", target: 1.25, rounds: 3, prepare: copying(bigFile, true)},
	{name: "1GiB in, stream", baseline: "docker exec -i cat", target: 1.1, rounds: 3, prepare: copyingBesideExec},
	{name: "1GiB out", baseline: "docker cp", target: 1.25, rounds: 3, prepare: copying(bigFile, false)},
	{name: "10k files in", baseline: "docker cp", target: 1.25, rounds: 3, prepare: copying(smallFiles, true)},
	{name: "10k files out", baseline: "docker cp", target: 1.25, rounds: 3, prepare: copying(smallFiles, false)},
	{name: "backup", baseline: "docker exec tar | zstd", target: 1.5, rounds: 3, prepare: backingUp(programs)},
	{name: "backup, 100k", baseline: "docker exec tar | zstd", target: 1.5, rounds: 3, prepare: backingUp(manyFiles)},
	{name: "backup, random", baseline: "docker exec tar | zstd", target: 1.5, rounds: 3, prepare: backingUp(bigFile)},
	{name: "redact a file", baseline: "no secret typed", target: 1.05, format: "%.3f ms", prepare: redaction("read_file", args{"path": "text"})},
	{name: "redact a shell", baseline: "no secret typed", target: 1.05, format: "%.3f ms", prepare: redaction("shell", args{"command": "cat text"})},
}

// report is a table with no baseline.
type report struct {
	name  string
	print func(rig)
}

var reports = []report{
	{"image", imageSize},
	{"memory", memory},
	{"a job that floods", floodMemory},
	{"a backup's peak", backupMemory},
	{"growth with screens", growthWithScreens},
	{"growth with size", growthWithSize},
}
