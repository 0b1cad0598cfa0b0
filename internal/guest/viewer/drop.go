package viewer

import (
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"sync"

	"computer-mcp/internal/api"
	"computer-mcp/internal/transfer"
)

// dropping holds the paths that drops are being written to.
var dropping sync.Map

// drop puts the request's body in ~/Downloads, beside any file of the same name.
func drop(w http.ResponseWriter, r *http.Request) {
	name := r.URL.Query().Get("name")
	if name != filepath.Base(name) || strings.Trim(name, "./") == "" || r.ContentLength < 0 {
		http.Error(w, "The file needs a plain name and a length.", http.StatusBadRequest)
		return
	}
	path, extension := filepath.Join(api.Home, "Downloads", name), filepath.Ext(name)
	stem := strings.TrimSuffix(path, extension)
	for n := 1; ; n++ {
		if _, err := os.Lstat(path); err != nil {
			if _, taken := dropping.LoadOrStore(path, nil); !taken {
				break
			}
		}
		path = fmt.Sprintf("%s (%d)%s", stem, n, extension)
	}
	defer dropping.Delete(path)
	if err := transfer.Land(path, r.Body, r.ContentLength); err != nil {
		http.Error(w, err.Error(), http.StatusInternalServerError)
		return
	}
	writeJSON(w, path)
}
