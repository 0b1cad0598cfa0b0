package main

import (
	"fmt"
	"net"
	"net/http"
	"os"
	"strconv"
	"strings"

	"computer-mcp/e2e/harness"
)

const (
	downloadSize = 512 << 20
	siteFiles    = "http://site.test:8099/copied/"
)

// besideOpen returns sessions of a restricted computer and an open one, and a site that both can reach.
func (r rig) besideOpen(settings ...string) (restricted, open rig, site *harness.Site) {
	image := harness.Docker(r.t, "inspect", "--format", "{{.Image}}", r.computer.Name)
	restricted, open = r.withFixtures(append(settings, "NETWORK=allowed", "ALLOW=site.test")...), r.withFixtures()
	site = open.computer.NewSite(r.t, image, "site.test")
	harness.Docker(r.t, "network", "connect", "--alias", "site.test", restricted.computer.Name, site.Name)
	site.ServeFixtures()
	return restricted, open, site
}

// pageLoad times a page with 20 scripts and style sheets, none cached: as a whole call, or up to its load event.
func pageLoad(wholeCall bool) func(rig) (call, baseline sampler) {
	return func(r rig) (call, baseline sampler) {
		restricted, open, site := r.besideOpen()
		site.Run(`mkdir -p /opt/copied && cd /opt/copied && for n in $(seq 10); do
			seq -f "var v$n = %g;" 3000 >$n.js; seq -f ".c$n-%g { color: red }" 1000 >$n.css
			echo "<link rel=stylesheet href=$n.css><script src=$n.js></script>"; done >page.html
			echo '<p id=p></p><script>onload = () => p.textContent = "loaded " + v10 + " in " + performance.now()</script>' >>page.html`)
		loading := func(r rig) sampler {
			n := 0
			return func() float64 {
				n++
				took := timed(func() {
					r.session.MustCall("open_path", args{"path": fmt.Sprint(siteFiles, "page.html?", n), "tab": "current"})
				})
				event, _ := strconv.ParseFloat(r.match(`loaded 3000 in ([\d.]+)`, r.session.MustCall("computer_read", args{"what": "text"}).Text())[1], 64)
				if wholeCall {
					return took
				}
				return event
			}
		}
		return loading(restricted), loading(open)
	}
}

// downloading times curl, and checks that the file is whole.
func (r rig) downloading(options ...string) sampler {
	return func() float64 {
		defer r.session.Shell(fmt.Sprintf("test $(stat -c %%s download) = %d && rm download", downloadSize))
		return r.timedInside("curl -fsS -o download " + strings.Join(options, " "))
	}
}

func (r rig) withDownload(settings ...string) (restricted rig, direct sampler) {
	restricted, open, site := r.besideOpen(settings...)
	site.Run(fmt.Sprint("mkdir -p /opt/copied && head -c ", downloadSize, " /dev/zero >/opt/copied/big"))
	return restricted, open.downloading(siteFiles + "big")
}

// throughGateway takes curl's option for a tunnel, which is what HTTPS uses, or none for a plain request.
func throughGateway(option string) func(rig) (call, baseline sampler) {
	return func(r rig) (call, baseline sampler) {
		restricted, direct := r.withDownload()
		return restricted.downloading(option, siteFiles+"big"), direct
	}
}

func throughHostPort(r rig) (call, baseline sampler) {
	folder, l := harness.Folder(r.t), harness.Listen(r.t, "tcp", "127.0.0.1:0")
	if err := os.WriteFile(folder+"/big", make([]byte, downloadSize), 0o600); err != nil {
		r.t.Fatalf("%v", err)
	}
	go func() { _ = http.Serve(l, http.FileServer(http.Dir(folder))) }()
	port := l.Addr().(*net.TCPAddr).Port
	restricted, direct := r.withDownload(fmt.Sprint("HOST_PORTS=", port))
	return restricted.downloading(fmt.Sprintf("http://localhost:%d/big", port)), direct
}
