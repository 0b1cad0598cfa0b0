package docker

import (
	"cmp"
	"fmt"
	"math"

	"github.com/docker/docker/api/types/system"
	"github.com/docker/go-units"

	"computer-mcp/internal/settings"
)

// differences lists the limits that the engine cannot apply, and the settings that the container was made without.
// Front is the container that has the ports, or nil.
func (b *box) differences(wanted settings.Container, info system.Info, front *box) []string {
	limits, warnings := plan{Container: wanted}.limits(info)
	differs := func(setting string, has, want any) {
		warnings = append(warnings, fmt.Sprintf("the container was made with %v, but %s%s asks for %v; to apply that, %s",
			has, settings.Prefix, setting, want, b.remakeAdvice()))
	}
	unlimited := func(what, controller string) {
		warnings = append(warnings, fmt.Sprintf("this engine cannot limit %s, so the computer can use up its machine's; "+
			"enable the %s cgroup controller for the engine, and then %s", what, controller, b.remakeAdvice()))
	}
	has := b.HostConfig
	if front != nil && front.portBase() != wanted.PortBase {
		differs("PORT_BASE", fmt.Sprintf("ports from %d", front.portBase()), wanted.PortBase)
	}
	// The default follows the engine's memory, which varies a little between boots.
	if !info.MemoryLimit {
		unlimited("memory", "memory")
	} else if math.Abs(float64(has.Memory-limits.Memory)) > float64(limits.Memory)/100 {
		differs("MEMORY", memoryText(has.Memory), memoryText(limits.Memory))
	}
	if !info.PidsLimit {
		unlimited("processes", "pids")
	}
	// Podman reports a quota only.
	if cpus := cmp.Or(has.NanoCPUs, has.CPUQuota*1e9/cmp.Or(has.CPUPeriod, 1e5)); cpusText(cpus) != cpusText(limits.NanoCPUs) {
		differs("CPUS", cpusText(cpus), cpusText(limits.NanoCPUs))
	}
	return warnings
}

func memoryText(bytes int64) string {
	if bytes <= 0 {
		return "no memory limit"
	}
	return units.BytesSize(float64(bytes))
}

func cpusText(nano int64) string {
	if nano <= 0 {
		return "all processors"
	}
	return fmt.Sprintf("%.3g processors", float64(nano)/1e9)
}
