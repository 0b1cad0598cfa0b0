package docker

import (
	"testing"

	"github.com/docker/docker/api/types/container"

	"computer-mcp/internal/host/backend"
	"computer-mcp/internal/host/backend/backendtest"
)

type rig struct{ *fixture }

func (r rig) Server() (*backend.Computer, backend.Backend) {
	d := r.driver()
	return over(d).life, d
}

func (r rig) Release(version string, defect backendtest.Defect) {
	instructions := map[backendtest.Defect]string{backendtest.NoBuild: "RUN false", backendtest.NoStart: `ENTRYPOINT ["false"]`}
	r.release(version, instructions[defect])
}

func (r rig) Squat() {
	tag := need(r.server().Prepare(r.Context(), false, nil))(r)
	need(r.engine.ContainerCreate(r.Context(), &container.Config{Image: tag}, nil, nil, nil, r.name))(r)
}

func (r rig) WriteHome(text string) { r.shell("echo " + text + " >~/file") }
func (r rig) ReadHome() string      { return r.shell("cat ~/file 2>/dev/null") }

func TestConformance(t *testing.T) {
	t.Parallel()
	backendtest.Run(t, func(t *testing.T) backendtest.Rig { return rig{newFixture(t)} })
}
