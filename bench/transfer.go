package main

import (
	"os"
	"os/exec"

	"computer-mcp/e2e/harness"
)

// Shell commands that make "source" in the working folder.
const (
	bigFile    = "head -c 1073741824 /dev/urandom > source"
	smallFiles = "for d in $(seq 100); do mkdir -p source/$d; head -c 204800 /dev/urandom | (cd source/$d; split -b 2048); done"
)

// copyingBesideExec compares with the bare exec stream, which a transfer cannot outrun.
func copyingBesideExec(r rig) (call, baseline sampler) {
	c := r.prepareCopy(bigFile, true)
	return c.ours(), c.afresh(func() { c.onHost("docker exec -i " + r.computer.Name + " sh -c 'cat > copy' < source") })
}

// copying times a copy between a temporary folder on this machine and the home volume.
func copying(makeSource string, toComputer bool) func(rig) (call, baseline sampler) {
	return func(r rig) (call, baseline sampler) {
		c := r.prepareCopy(makeSource, toComputer)
		from, to := r.computer.Name+":/home/computer/source", c.dir+"/copy"
		if toComputer {
			from, to = c.dir+"/source", r.computer.Name+":/home/computer/copy"
		}
		return c.ours(), c.afresh(func() { harness.Docker(r.t, "cp", from, to) })
	}
}

// copyRig has "source" on one side, and copies it to "copy" on the other.
type copyRig struct {
	rig
	dir     string
	request args
}

func (r rig) prepareCopy(makeSource string, toComputer bool) copyRig {
	dir, err := os.MkdirTemp("", "bench")
	if err != nil {
		r.t.Fatalf("%v", err)
	}
	r.t.Cleanup(func() { _ = os.RemoveAll(dir); r.session.Shell("rm -rf source") })
	c := copyRig{r, dir, args{"direction": "from_computer", "computer_path": "source", "host_path": dir + "/copy"}}
	if toComputer {
		c.onHost(makeSource)
		c.request = args{"direction": "to_computer", "host_path": dir + "/source", "computer_path": "copy"}
	} else {
		r.session.Shell(makeSource)
	}
	return c
}

func (c copyRig) onHost(script string) {
	if out, err := exec.Command("sh", "-c", `cd "$0" && `+script, c.dir).CombinedOutput(); err != nil {
		c.t.Fatalf("%s: %v: %s", script, err, out)
	}
}

func (c copyRig) ours() sampler {
	return c.afresh(func() { c.session.MustCall("file_transfer", c.request) })
}

func (c copyRig) afresh(work func()) sampler {
	return func() float64 {
		defer c.onHost("rm -rf copy; sync")
		defer c.session.Shell("sudo rm -rf copy")
		return timed(work)
	}
}
