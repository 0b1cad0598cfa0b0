package main

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"computer-mcp/e2e/harness"
)

// Shell commands that fill a home folder.
const (
	// programs is about 1 GB of the image's own files: binaries, fonts and scripts.
	programs  = "sudo cp -a /usr/lib /usr/share ~ && sudo chown -R computer: ~"
	manyFiles = `python3 -c 'import os
for n in range(100_000): os.makedirs(f"{n // 1000}", exist_ok=True); open(f"{n // 1000}/{n}", "w").write(os.urandom(500).hex())'`
)

// backUp returns the command's last status in /proc, which it reads at each line of progress.
func (r rig) backUp(file string) (status string) {
	cmd := r.computer.Command(nil, "backup", file)
	cmd.Stderr = nil
	progress, _ := cmd.StderrPipe()
	err := cmd.Start()
	lines, last := bufio.NewScanner(progress), ""
	for err == nil && lines.Scan() {
		last = lines.Text()
		if now, _ := os.ReadFile(fmt.Sprintf("/proc/%d/status", cmd.Process.Pid)); bytes.Contains(now, []byte("VmHWM")) {
			status = string(now)
		}
	}
	if err = errors.Join(err, cmd.Wait()); err != nil {
		r.t.Fatalf("backup: %v: %s", err, last)
	}
	return status
}

func backingUp(fill string) func(rig) (call, baseline sampler) {
	return func(r rig) (call, baseline sampler) {
		c := copyRig{rig: r.withFixtures(), dir: harness.Folder(r.t)}
		c.computer.Exec(r.t, "cd && "+fill+" && sync")
		return c.afresh(func() { c.backUp(filepath.Join(c.dir, "copy")) }),
			c.afresh(func() { c.onHost("docker exec " + c.computer.Name + " tar -C /home -c computer | zstd -q >copy") })
	}
}

// backupMemory gives the peaks as home grows.
func backupMemory(r rig) {
	r = r.withFixtures()
	file := filepath.Join(harness.Folder(r.t), "home.tar.zst")
	fmt.Println("      home   daemon's peak   command's peak")
	for _, step := range [][2]string{{"0.5 GB", "head -c 500M /dev/urandom >a"}, {"2 GB", programs}, {"4 GB", "head -c 2G /dev/urandom >b"}} {
		r.computer.Exec(r.t, "cd && "+step[1])
		own := r.megabytes("VmHWM", r.backUp(file))
		fmt.Printf("%10s %12.0f MB %13.0f MB\n", step[0], r.inside("serve", "VmHWM"), own)
	}
}
