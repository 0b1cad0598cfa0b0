package docker

import (
	"net/http"
	"net/http/httptest"
	"testing"
)

func TestAnEngineThatCannotSayIsNotTakenForNoRestriction(t *testing.T) {
	failing := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		http.Error(w, "busy", http.StatusInternalServerError)
	}))
	defer failing.Close()
	at := endpoint{host: "tcp://" + failing.Listener.Addr().String()}
	s := &startup{name: "night", engine: &engine{Client: need(at.client())(t), endpoint: at}}
	_, err := s.wasRestricted(t.Context())
	wantError(t, err, "looking for the volume night-gateway")
}
