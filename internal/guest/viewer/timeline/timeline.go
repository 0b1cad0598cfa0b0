// Package timeline records each session's calls on disk, for the user to step through.
//
// A session is a folder with session.json and a file per call, named by its number. That file is a line of
// JSON, then the bytes of the call's image.
package timeline

import (
	"encoding/json"
	"errors"
	"fmt"
	"log"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"computer-mcp/internal/guest/system/crash"
)

const (
	formatVersion = 1
	sessionFile   = "session.json"
	maxQueued     = 32 << 20 // bytes of images that may wait for a slow disk
	blockSize     = 4096
)

// Session describes a recorded session.
type Session struct {
	Version int       `json:"version"`
	ID      string    `json:"id"`
	Title   string    `json:"title"`
	Started time.Time `json:"started"`
}

// Call is one recorded call.
type Call struct {
	Number    int       `json:"number"`
	At        time.Time `json:"at"`
	Millis    int64     `json:"millis"`
	Tool      string    `json:"tool"`
	Summary   string    `json:"summary"`
	Arguments string    `json:"arguments"`
	Result    string    `json:"result"`
	Failed    bool      `json:"failed,omitempty"`
	ImageType string    `json:"imageType,omitempty"`
}

type job struct {
	session Session
	call    Call
	image   []byte
}

// stored is a call's file.
type stored struct {
	session string
	number  int
	size    int64
	written time.Time
}

// Recorder writes timelines in the background, and keeps their total size under a limit.
type Recorder struct {
	dir    string
	limit  int64
	jobs   chan job
	queued atomic.Int64
	done   chan struct{}
	closer sync.Once

	// The rest belongs to the writing goroutine.
	files   []stored // oldest first
	counts  map[string]int
	size    int64
	failing bool
}

// NewRecorder returns a recorder that keeps at most limit bytes in the folder.
func NewRecorder(dir string, limit int64) *Recorder {
	r := &Recorder{dir: dir, limit: limit, jobs: make(chan job, 1000), done: make(chan struct{}), counts: map[string]int{}}
	crash.Go(r.run)
	return r
}

// Record never waits. When the disk cannot keep up, it drops the image, and then the call.
func (r *Recorder) Record(session Session, call Call, image []byte) {
	if r.queued.Load() > maxQueued {
		call.ImageType, image = "", nil
	}
	select {
	case r.jobs <- job{session, call, image}:
		r.queued.Add(int64(len(image)))
	default:
	}
}

// Close writes what is queued. Later calls are not recorded.
func (r *Recorder) Close() {
	r.closer.Do(func() { r.jobs <- job{} })
	<-r.done
}

func (r *Recorder) run() {
	defer close(r.done)
	r.takeStock()
	for j := <-r.jobs; j.session.ID != ""; j = <-r.jobs {
		err := r.write(j)
		r.queued.Add(-int64(len(j.image)))
		if err != nil && !r.failing {
			log.Printf("the timeline is missing calls: %v", err)
		}
		r.failing = err != nil
	}
}

func (r *Recorder) takeStock() {
	folders, _ := os.ReadDir(r.dir)
	for _, folder := range folders {
		if dir := filepath.Join(r.dir, folder.Name()); os.Remove(filepath.Join(dir, "new")) == nil {
			_ = os.Remove(dir) // if that was all it held
		}
	}
	sessions, err := r.Sessions()
	for _, session := range sessions {
		numbers, unlisted := r.numbers(session.ID)
		err = errors.Join(err, unlisted)
		for _, number := range numbers {
			if info, err := os.Stat(r.callPath(session.ID, number)); err == nil {
				r.add(stored{session.ID, number, info.Size(), info.ModTime()})
			}
		}
	}
	if err != nil {
		log.Printf("some timelines do not count towards the limit on their size: %v", err)
	}
	slices.SortStableFunc(r.files, func(a, b stored) int { return a.written.Compare(b.written) })
}

func (r *Recorder) callPath(id string, number int) string {
	return filepath.Join(r.dir, id, fmt.Sprintf("%08d.call", number))
}

func (r *Recorder) write(j job) error {
	line, err := json.Marshal(j.call)
	if err != nil {
		return err
	}
	data := slices.Concat(line, []byte{'\n'}, j.image)
	r.makeRoom(int64(len(data)) + 3*blockSize)
	dir := filepath.Join(r.dir, j.session.ID)
	if _, err := os.Stat(filepath.Join(dir, sessionFile)); err != nil {
		j.session.Version = formatVersion
		text, _ := json.Marshal(j.session)
		if err := place(filepath.Join(dir, sessionFile), text); err != nil {
			return err
		}
	}
	if err := place(r.callPath(j.session.ID, j.call.Number), data); err != nil {
		return err
	}
	r.add(stored{session: j.session.ID, number: j.call.Number, size: int64(len(data))})
	return nil
}

// place writes a file so that no reader sees part of it. It is not synced: a timeline is not worth the disk's time.
func place(path string, data []byte) error {
	temporary := filepath.Join(filepath.Dir(path), "new")
	err := os.MkdirAll(filepath.Dir(path), 0o700)
	if err == nil {
		err = os.WriteFile(temporary, data, 0o600)
	}
	if err == nil {
		return os.Rename(temporary, path)
	}
	_ = os.Remove(temporary)
	return err
}

// add counts whole blocks, and two more for a session's folder and description.
func (r *Recorder) add(f stored) {
	f.size = (f.size + blockSize - 1) / blockSize * blockSize
	r.counts[f.session]++
	if r.counts[f.session] == 1 {
		r.size += 2 * blockSize
	}
	r.files, r.size = append(r.files, f), r.size+f.size
}

func (r *Recorder) makeRoom(size int64) {
	for ; len(r.files) > 0 && r.size+size > r.limit; r.files = r.files[1:] {
		oldest := r.files[0]
		_ = os.Remove(r.callPath(oldest.session, oldest.number))
		r.size -= oldest.size
		r.counts[oldest.session]--
		if r.counts[oldest.session] == 0 {
			delete(r.counts, oldest.session)
			_ = os.RemoveAll(filepath.Join(r.dir, oldest.session))
			r.size -= 2 * blockSize
		}
	}
}
