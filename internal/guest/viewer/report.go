package viewer

import (
	"bytes"
	"context"
	"encoding/json"
	"time"

	"github.com/coder/websocket"

	"computer-mcp/internal/guest/viewer/ask"
)

// reportPace is how often a page's picture of the computer is compared with the truth. Only a difference is sent.
const reportPace = 200 * time.Millisecond

// update is a message to a page, with one of its parts set. With none, it only shows that the computer answers.
type update struct {
	Hello     *hello          `json:"hello,omitempty"`
	Sessions  json.RawMessage `json:"sessions,omitempty"`
	Network   json.RawMessage `json:"network,omitempty"`
	Clipboard *string         `json:"clipboard,omitempty"`
	Pasted    bool            `json:"pasted,omitempty"`
}

type hello struct {
	Page    string    `json:"page"`
	Version string    `json:"version"`
	Now     time.Time `json:"now"`
}

type sessionState struct {
	Session
	Number    int            `json:"screen"`
	Width     int            `json:"width"`
	Height    int            `json:"height"`
	Frame     uint64         `json:"frame"`
	Pointer   *[2]float64    `json:"pointer"`
	Viewers   int            `json:"viewers"`
	Control   string         `json:"control"` // agent, you or other
	Questions []ask.Question `json:"questions"`
}

func (p *page) send(u update) error {
	data, err := json.Marshal(u)
	if err != nil {
		return err
	}
	ctx, cancel := context.WithTimeout(p.life, 30*time.Second)
	defer cancel()
	return p.socket.Write(ctx, websocket.MessageText, data)
}

// report keeps a page up to date until it goes.
func (v *Viewer) report(p *page) {
	ticker := time.NewTicker(reportPace)
	defer ticker.Stop()
	var sent []byte
	sentNetwork, _ := json.Marshal(Network{})
	var copied copies
	for err := error(nil); err == nil; {
		var controlled *seat
		if seat := p.seat.Load(); seat != nil {
			if seat.inControl() {
				controlled = seat
			}
			if text := copied.next(p.life, seat.screen.Display, controlled != nil); text != "" {
				err = p.send(update{Clipboard: &text})
			}
		}
		if state, _ := json.Marshal(v.state(controlled)); err == nil && !bytes.Equal(state, sent) {
			sent, err = state, p.send(update{Sessions: state})
		}
		if network, _ := json.Marshal(v.computer.Network()); err == nil && !bytes.Equal(network, sentNetwork) {
			sentNetwork, err = network, p.send(update{Network: network})
		}
		select {
		case <-ticker.C:
		case <-p.refresh:
		case <-p.life.Done():
			return
		}
	}
}

func (v *Viewer) state(controlled *seat) []sessionState {
	states := []sessionState{}
	for _, session := range v.computer.Sessions() {
		state := sessionState{Session: session, Control: "agent"}
		if !session.Ended {
			state.Questions = session.Board.Open()
		}
		if s := session.Screen; s != nil {
			state.Number, state.Width, state.Height = s.Number, s.Display.Size().X, s.Display.Size().Y
			state.Frame, state.Pointer, state.Viewers = s.Version(), s.AgentPointer(), v.watchers(s.Number)
			if controlled != nil && controlled.screen == s {
				state.Control = "you"
			} else if taken, _ := s.Controlled(); taken {
				state.Control = "other"
			}
		}
		states = append(states, state)
	}
	return states
}
