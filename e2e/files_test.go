package e2e

import (
	"strings"
	"testing"
)

func TestPathsStartAtTheSessionsWorkingFolder(t *testing.T) {
	s, other := newSession(t), server.NewSession(t)
	folder := s.Shell("mkdir sub; pwd") + "/sub"
	equal(t, "set_cwd", s.MustCall("set_cwd", args{"path": "sub"}).Text(), "working folder: "+folder)
	equal(t, "pwd", s.Shell("pwd"), folder)
	equal(t, "another session's pwd", other.Shell("pwd"), "/home/computer")
	s.MustFail("set_cwd", args{"path": "absent"}, folder+"/absent")
	equal(t, "set_cwd ~", s.MustCall("set_cwd", args{"path": "~"}).Text(), "working folder: /home/computer")
}

func TestWriteEditAndRead(t *testing.T) {
	s := newSession(t)
	const path = "new/folder/é.txt"
	equal(t, "write_file", s.MustCall("write_file", args{"path": path, "content": "one\ntwo 語\none\n"}).Text(),
		"wrote 16 bytes to "+s.Shell("pwd")+"/"+path)
	s.MustFail("edit_file", args{"path": path, "old_text": "one", "new_text": "1", "replace_all": "false"}, "lines 1, 3")
	s.MustFail("edit_file", args{"path": path, "old_text": "three", "new_text": "3"}, "not found")
	s.MustCall("edit_file", args{"path": path, "old_text": "one", "new_text": "1", "replace_all": true})
	s.MustCall("edit_file", args{"path": path, "old_text": "two ", "new_text": ""})
	equal(t, "read_file", s.MustCall("read_file", args{"path": path}).Text(), "1\n語\n1\n")
	equal(t, "line 2", s.MustCall("read_file", args{"path": path, "offset": 2, "limit": 1}).Blocks[0], "語\n")
}

func TestWritingKeepsModesAndLinks(t *testing.T) {
	s := newSession(t)
	s.Shell("touch script locked; chmod 750 script; chmod 444 locked; ln -s script link")
	s.MustCall("write_file", args{"path": "link", "content": "new"})
	equal(t, "link, mode and content", s.Shell("readlink link; stat -c %a script; cat script"), "script\n750\nnew")
	s.MustFail("write_file", args{"path": "locked", "content": "new"}, "read-only")
	equal(t, "folder", s.Shell("ls -A"), "link\nlocked\nscript")
}

func TestEditingKeepsEncodingAndLineEnds(t *testing.T) {
	s := newSession(t)
	s.Shell(`printf 'é\r\nb\r\n' | iconv -t UTF-16 > file`)
	s.MustCall("read_file", args{"path": "file"}).Contains("é", "UTF-16")
	s.MustCall("edit_file", args{"path": "file", "old_text": "é\nb", "new_text": "x\ny\nz"})
	s.Shell(`printf 'x\r\ny\r\nz\r\n' | iconv -t UTF-16 | cmp - file`)
}

func TestListFiles(t *testing.T) {
	s := newSession(t)
	folder := s.Shell("printf 12345 > a.txt; mkdir z; touch z/{1..1005}; pwd")
	lines := strings.Split(s.MustCall("list_files", nil).Text(), "\n")
	if len(lines) != 4 || lines[0] != folder || lines[1] != "2 entries" || !strings.Contains(lines[2], " z") ||
		!strings.Contains(lines[3], " 5 ") || !strings.HasSuffix(lines[3], " a.txt") {
		t.Errorf("got %q", lines)
	}
	s.MustCall("list_files", args{"path": "z"}).Contains("1005 entries", "5 more")
}

func TestAMissingPathShowsItsNearMatch(t *testing.T) {
	s := newSession(t)
	folder := s.Shell("touch Report.txt; pwd")
	s.MustFail("read_file", args{"path": "report.txt"}, folder+"/report.txt", "Report.txt")
}

func TestSpecialAndBinaryFilesAreRefused(t *testing.T) {
	s := newSession(t)
	s.Shell("mkfifo pipe")
	s.MustFail("read_file", args{"path": "pipe"}, "shell")
	s.MustFail("write_file", args{"path": "pipe", "content": "x"}, "not a regular file")
	s.MustFail("read_file", args{"path": "/dev/zero"}, "shell")
	s.MustFail("read_file", args{"path": "/bin/bash"}, "shell", "file_transfer")
	s.Shell("test -p pipe")
}
