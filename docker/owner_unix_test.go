//go:build unix

package docker

import (
	"os"
	"syscall"
	"testing"
	"testing/fstest"
)

func TestAnotherUsersSocketIsNotOwn(t *testing.T) {
	for _, uid := range []int{os.Getuid(), os.Getuid() + 1} {
		file := need(fstest.MapFS{"socket": {Sys: &syscall.Stat_t{Uid: uint32(uid)}}}.Stat("socket"))(t)
		if isOwn(file) != (uid == os.Getuid()) {
			t.Errorf("the user %d's is taken for own: %v", uid, isOwn(file))
		}
	}
}
