package docker

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/docker/docker/api/types"
	"github.com/docker/docker/api/types/build"
	"github.com/docker/docker/api/types/filters"
)

const cacheNotesFormat = 1

var (
	recordID        = regexp.MustCompile(`^[a-z0-9]+$`)
	containerdStore = [2]string{"driver-type", "io.containerd.snapshotter.v1"}
)

// cacheNotes says which records of BuildKit's cache our builds made. A record takes no label, and outlasts its image.
// Notes that are lost only leave records to the engine's own collection, so no failure here is reported.
type cacheNotes struct {
	Version int                  `json:"version"`
	Records map[string]cacheNote `json:"records"` // by id
}

type cacheNote struct {
	Version string `json:"version"` // the one that was being built
	Shared  bool   `json:"shared"`  // with an image
}

// cacheNotes returns the engine's, and their path or "". The containerd image store gets none: removing any record
// there makes BuildKit forget the others, and so would cost the user the cache of all their builds.
func (d *driver) cacheNotes(ctx context.Context, e *engine) (records map[string]cacheNote, path string) {
	folder, err := d.locks()
	info, infoErr := e.Info(ctx)
	if err != nil || infoErr != nil || slices.Contains(info.DriverStatus, containerdStore) {
		return nil, ""
	}
	key := sha256.Sum256([]byte(info.ID + " " + d.recipe.repository))
	path = filepath.Join(folder, "computer-mcp", fmt.Sprintf("build-cache-%x.json", key[:6]))
	var notes cacheNotes
	if _ = readJSON(path, &notes); notes.Version > cacheNotesFormat {
		return nil, ""
	}
	return notes.Records, path
}

// noteCache adds a build's records to the notes, and forgets those that have gone. The caller has the build's lock.
func (d *driver) noteCache(ctx context.Context, e *engine, file dockerfile, t *trace, version string) {
	earlier, path := d.cacheNotes(ctx, e)
	if path == "" {
		return
	}
	usage, err := e.DiskUsage(ctx, types.DiskUsageOptions{Types: []types.DiskUsageObject{types.BuildCacheObject}})
	if err != nil {
		return
	}
	notes := cacheNotes{Version: cacheNotesFormat, Records: map[string]cacheNote{}}
	for _, record := range usage.BuildCache {
		if note, known := earlier[record.ID]; known || madeBy(record, file, t) {
			notes.Records[record.ID] = cacheNote{Version: cmp.Or(note.Version, version), Shared: note.Shared || record.Shared}
		}
	}
	text, _ := json.Marshal(notes)
	if os.WriteFile(path+".new", text, 0o600) == nil {
		_ = os.Rename(path+".new", path)
	}
}

// madeBy knows a record by its description, and so also one that a killed server's build of this file left.
func madeBy(record *build.CacheRecord, file dockerfile, t *trace) bool {
	what := record.Description
	if command, ok := strings.CutPrefix(what, "mount / from exec /bin/sh -c "); ok {
		return file.runs(command)
	}
	if strings.HasPrefix(what, "http url "+sessionAddress) || stepName.MatchString(what) && t.has(what) {
		return true
	}
	// Any build from an archive has these.
	unpacking := what == "copy /context /" || strings.HasPrefix(what, "http url http://build-context-")
	return unpacking && !t.began.IsZero() && !record.CreatedAt.Before(t.began)
}

// dropCache removes the records of outdated versions, and those whose image has gone. The engine keeps a record that
// an image has or on which another rests, and so all that the current version has reused.
func (d *driver) dropCache(ctx context.Context, e *engine, outdated func(version string) bool) {
	if e.builder != build.BuilderBuildKit {
		return
	}
	notes, _ := d.cacheNotes(ctx, e)
	var ids []string
	for id, note := range notes {
		if recordID.MatchString(id) && (note.Shared || outdated(note.Version)) {
			ids = append(ids, id)
		}
	}
	if len(ids) > 0 { // the engine takes one id, as a regular expression
		_, _ = e.BuildCachePrune(ctx, build.CachePruneOptions{Filters: filters.NewArgs(filters.Arg("id", "^("+strings.Join(ids, "|")+")$"))})
	}
}
