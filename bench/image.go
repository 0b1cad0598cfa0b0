package main

import (
	"fmt"
	"strconv"

	"computer-mcp/e2e/harness"
)

// packageSizes counts the files that are there, which dpkg's own figure does not.
const packageSizes = `cd /var/lib/dpkg/info
for list in *.list; do
  xargs -d '\n' -a "$list" stat -c '%F %s' 2>/dev/null | awk -v name="${list%.list}" '/^regular/ {sum += $NF} END {printf "%7.1f MB  %s\n", sum / 1e6, name}'
done | sort -rn | awk 'NR <= 30 {print; next} {rest += $1} END {printf "%7.1f MB  the other %d packages\n", rest, NR - 30}'`

func imageSize(r rig) {
	id := harness.Docker(r.t, "inspect", "--format", "{{.Image}}", r.computer.Name)
	size, _ := strconv.ParseFloat(harness.Docker(r.t, "image", "inspect", "--format", "{{.Size}}", id), 64)
	fmt.Printf("%7.1f MB  in all\n%s\n", size/1e6, harness.Docker(r.t, "run", "--rm", "--entrypoint", "bash", id, "-c", packageSizes))
}
