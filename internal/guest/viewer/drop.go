package viewer

import (
	"fmt"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"sync"

	"computer-mcp/internal/api"
	"computer-mcp/internal/transfer"
)

// dropping holds the paths that drops are being written to.
var dropping sync.Map

var stemAndExtension = regexp.MustCompile(`(?s)^(.+?)((?:\.tar)?\.[[:alnum:]]+)?$`)

// numbered is the name of a file's nth duplicate.
func numbered(name string, n int) string {
	parts := stemAndExtension.FindStringSubmatch(name)
	return fmt.Sprintf("%s (%d)%s", parts[1], n, parts[2])
}

// drop puts the request's body in ~/Downloads, beside any file of the same name.
func drop(w http.ResponseWriter, r *http.Request) {
	refuse := func(why string, status int) {
		_, _ = io.Copy(io.Discard, r.Body) // a browser that is cut off while it sends reads no answer
		http.Error(w, why, status)
	}
	name := r.URL.Query().Get("name")
	if name != filepath.Base(name) || strings.Trim(name, "./") == "" || r.ContentLength < 0 {
		refuse("The file needs a plain name and a length.", http.StatusBadRequest)
		return
	}
	folder := filepath.Join(api.Home, "Downloads")
	path := filepath.Join(folder, name)
	for n := 1; ; n++ {
		if _, err := os.Lstat(path); err != nil {
			if _, taken := dropping.LoadOrStore(path, nil); !taken {
				break
			}
		}
		path = filepath.Join(folder, numbered(name, n))
	}
	defer dropping.Delete(path)
	if err := transfer.Land(path, r.Body, r.ContentLength); err != nil {
		refuse(err.Error(), http.StatusInternalServerError)
		return
	}
	writeJSON(w, path)
}
