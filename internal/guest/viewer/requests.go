package viewer

import (
	"encoding/json"
	"errors"
	"net/http"
	"strconv"

	"computer-mcp/internal/guest/viewer/ask"
	"computer-mcp/internal/guest/viewer/timeline"
)

const (
	maxAnswer    = 64 << 10
	callsAtATime = 200
)

func (v *Viewer) thumbnail(w http.ResponseWriter, r *http.Request) {
	number, _ := strconv.Atoi(r.PathValue("screen"))
	if s := v.computer.Screen(number); s != nil {
		data, kind := s.Thumbnail()
		writeImage(w, r, data, kind)
		return
	}
	http.NotFound(w, r)
}

func writeImage(w http.ResponseWriter, r *http.Request, data []byte, kind string) {
	if data == nil {
		http.NotFound(w, r)
		return
	}
	w.Header().Set("Content-Type", kind)
	_, _ = w.Write(data)
}

// answer also hands the screen back, first, since the agent goes on at once.
func (v *Viewer) answer(w http.ResponseWriter, r *http.Request) {
	var answer ask.Answer
	if err := json.NewDecoder(http.MaxBytesReader(w, r.Body, maxAnswer)).Decode(&answer); err != nil {
		http.Error(w, "The answer is malformed or longer than 64 KB. For a long text, drop a file on the page.", http.StatusBadRequest)
		return
	}
	for _, session := range v.computer.Sessions() {
		for _, question := range session.Board.Open() {
			if question.ID != r.PathValue("id") {
				continue
			}
			if session.Screen != nil {
				for _, seat := range v.seatsAt(session.Screen.Number) {
					seat.drain()
					seat.release()
				}
			}
			if session.Board.Answer(question.ID, answer) {
				return
			}
		}
	}
	http.Error(w, "That request has been answered, changed or withdrawn, so your answer was not sent.", http.StatusNotFound)
}

func (v *Viewer) recorded(serve func(http.ResponseWriter, *http.Request, timeline.Session)) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		switch session, err := v.timelines.Session(r.PathValue("id")); {
		case errors.Is(err, timeline.ErrUnrecorded):
			http.Error(w, "Nothing is recorded of that session.", http.StatusNotFound)
		case err != nil:
			unreadable(w, err)
		default:
			serve(w, r, session)
		}
	}
}

func unreadable(w http.ResponseWriter, err error) {
	http.Error(w, "The timeline cannot be read: "+err.Error()+". Check that path's owner and mode.", http.StatusInternalServerError)
}

func (v *Viewer) recordedSessions(w http.ResponseWriter, _ *http.Request) {
	sessions, err := v.timelines.Sessions()
	if err != nil {
		unreadable(w, err)
		return
	}
	writeJSON(w, sessions)
}

func (v *Viewer) calls(w http.ResponseWriter, r *http.Request, session timeline.Session) {
	after, _ := strconv.Atoi(r.URL.Query().Get("after"))
	calls, err := v.timelines.Calls(session, after, callsAtATime)
	if err != nil {
		unreadable(w, err)
		return
	}
	writeJSON(w, calls)
}

func (v *Viewer) image(w http.ResponseWriter, r *http.Request, session timeline.Session) {
	number, _ := strconv.Atoi(r.PathValue("number"))
	data, kind := v.timelines.Image(session, number)
	writeImage(w, r, data, kind)
}

func (v *Viewer) export(w http.ResponseWriter, _ *http.Request, session timeline.Session) {
	w.Header().Set("Content-Type", "text/html; charset=utf-8")
	w.Header().Set("Content-Disposition", "attachment")
	if v.timelines.Export(w, session) != nil {
		panic(http.ErrAbortHandler) // so that half a page is not saved as a whole one
	}
}
