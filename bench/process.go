package main

import (
	"bufio"
	"io"
	"strings"

	"computer-mcp/e2e/harness"
)

func shellTrue(r rig) (call, baseline sampler) {
	call = func() float64 { return timed(func() { r.session.Shell("true") }) }
	baseline = func() float64 {
		return timed(func() { harness.Docker(r.t, "exec", r.computer.Name, "bash", "-lc", "true") })
	}
	return call, baseline
}

const askForTools = `{"jsonrpc":"2.0","id":1,"method":"initialize","params":{"protocolVersion":"2025-06-18","capabilities":{},"clientInfo":{"name":"bench","version":"1"}}}
{"jsonrpc":"2.0","method":"notifications/initialized"}
{"jsonrpc":"2.0","id":2,"method":"tools/list"}
`

func startToList(r rig) (call, baseline sampler) {
	call = func() float64 {
		cmd := r.computer.Command(nil)
		in, _ := cmd.StdinPipe()
		out, _ := cmd.StdoutPipe()
		defer func() { _ = in.Close(); _ = cmd.Wait() }()
		return timed(func() {
			err := cmd.Start()
			_, _ = io.WriteString(in, askForTools)
			for lines, line := bufio.NewReader(out), ""; !strings.Contains(line, "inputSchema"); line, err = lines.ReadString('\n') {
				if err != nil {
					r.t.Fatalf("listing the tools: %v", err)
				}
			}
		})
	}
	r.session.MustCall("write_file", args{"path": "/tmp/ask", "content": askForTools})
	return call, func() float64 {
		defer r.session.Shell(`pkill -f 'chrome-devtools-mc[p]|tail -f /tmp/as[k]'`)
		return r.timedInside("n=1; grep -qm1 inputSchema < <(tail -f /tmp/ask | " + peerCommand + " 2>/dev/null)")
	}
}

// besideRun times work on a computer of its own, after a command that is not timed.
func besideRun(r rig, before []string, work func(*harness.Computer, *harness.Server)) (call, baseline sampler) {
	own := r.product.NewComputer(r.t)
	server := own.NewServer(r.t)
	server.NewSession(r.t)
	image := harness.Docker(r.t, "inspect", "--format", "{{.Image}}", own.Name)
	call = func() float64 {
		if err := own.Command(nil, before...).Run(); err != nil {
			r.t.Fatalf("%s: %v", before, err)
		}
		return timed(func() { work(own, server) })
	}
	return call, func() float64 {
		return timed(func() { harness.Docker(r.t, "run", "--rm", "--entrypoint", "true", image) })
	}
}

func (r rig) firstScreenshot(_ *harness.Computer, s *harness.Server) {
	s.NewSession(r.t).Observe().Picture()
}

func resume(r rig) (call, baseline sampler) {
	return besideRun(r, []string{"stop", "--force"}, r.firstScreenshot)
}

// engineStart is the engine's part of a resume, most of which goes to publishing the ports.
func engineStart(r rig) (call, baseline sampler) {
	return besideRun(r, []string{"stop", "--force"}, func(c *harness.Computer, _ *harness.Server) { harness.Docker(r.t, "start", c.Name) })
}

func newComputer(r rig) (call, baseline sampler) {
	return besideRun(r, []string{"remove", "--home", "--force"}, r.firstScreenshot)
}
