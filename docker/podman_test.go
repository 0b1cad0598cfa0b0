package docker

import (
	"encoding/json"
	"net/http"
	"strings"
	"testing"
)

// The answers on cgroup v2 are written from Podman 5.8's source, and not recorded. The engine behind them is real.
func TestProcessorsAreLimitedWherePodmanHasTheController(t *testing.T) {
	for name, c := range map[string]struct {
		controllers []string
		want        int64
	}{
		"rootful":          {[]string{"cpuset", "cpu", "io", "memory", "pids"}, 5e8},
		"cpu is not given": {[]string{"memory", "pids"}, 0},
		"not Podman":       {nil, 0},
	} {
		t.Run(name, func(t *testing.T) {
			f := newFixture(t)
			f.values["CPUS"] = "0.5"
			f.front(func(next http.Handler) http.Handler {
				return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
					switch {
					case !strings.HasSuffix(r.URL.Path, "/libpod/info"):
						next.ServeHTTP(w, r)
					case c.controllers == nil:
						http.NotFound(w, r)
					default:
						_ = json.NewEncoder(w).Encode(object{"host": object{"cgroupVersion": "v2", "cgroupControllers": c.controllers}})
					}
				})
			}, func(r *http.Response) {
				edit(r, "/info", func(info object) { info["CpuCfsQuota"], info["CgroupVersion"] = false, "2" })
			})
			notes := f.start()
			warnings := strings.Join(f.server().Status(t.Context()).Warnings, "\n")
			if got := f.box().HostConfig.NanoCPUs; got != c.want {
				t.Errorf("the limit is %d, want %d", got, c.want)
			}
			for _, text := range []string{notes, warnings} {
				if strings.Contains(text, "CPUS") != (c.want == 0) {
					t.Errorf("it says %q", text)
				}
			}
		})
	}
}
