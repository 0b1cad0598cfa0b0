// Package reply words, bounds and redacts what came of a call. It does no I/O.
//
// A Reply is worded twice by the same code: once for the agent, and once for the timeline, which differs only in
// what it hides. The values of the user's secrets are hidden from both. Text from the screen enters a reply through wording.clip and nowhere else.
package reply

import (
	"fmt"
	"strings"
	"unicode/utf8"

	"computer-mcp/internal/api"
	"computer-mcp/internal/guest/act"
)

// Reply is a call's result that has yet to be worded for a reader. The zero value says nothing.
type Reply struct {
	words func(wording) []string // the text blocks
	data  func(wording) data     // nil if the text is all that a script gets
	// afterFailure is the lines that follow an error, on what happened before it.
	afterFailure func(wording) []string
	image        []byte
	imageType    string
	secrets      []string     // that the call came across
	effects      []act.Effect // of the actions that ran
	reopened     bool
	network      []string          // lines on connections that were not made
	vault        *Vault            // nil hides nothing
	hidden       map[string]string // what the vault has made of each text, since a second reader mostly gets the same
}

// Hiding keeps the vault's values from every reader of the reply, and of the error that comes with it.
func (r Reply) Hiding(vault *Vault) Reply {
	if r.vault != vault {
		r.vault, r.hidden = vault, map[string]string{}
	}
	return r
}

func (r Reply) hide(text string) string {
	if r.vault == nil {
		return text
	}
	if _, known := r.hidden[text]; !known {
		r.hidden[text] = r.vault.Hide(text)
	}
	return r.hidden[text]
}

// Plain is the reply of a tool that has bounded its own text, and reads nothing from the screen.
func Plain(r api.Reply) Reply {
	return Reply{words: func(wording) []string { return r.Text }, image: r.Image, imageType: r.ImageType}
}

// Reopened adds, to the reply or to the error that comes with it, that the screen had died.
func (r Reply) Reopened() Reply {
	r.reopened = true
	return r
}

const reopenedNote = "The screen had died and was reopened empty; its windows are gone."

func (r Reply) blocks(w wording) (hidden []string) {
	for _, block := range r.withNetworkBlock(r.ownBlocks(w)) {
		hidden = append(hidden, r.hide(block))
	}
	return hidden
}

func (r Reply) ownBlocks(w wording) []string {
	if r.words == nil {
		return nil
	}
	blocks := r.words(w)
	if last := len(blocks) - 1; r.reopened && last >= 0 {
		// The last block's first line is the status line of an observation.
		status, _, _ := strings.Cut(blocks[last], "\n")
		return append(blocks[:last:last], status+" "+reopenedNote+blocks[last][len(status):])
	}
	return blocks
}

func (r Reply) failure(w wording, err error) string {
	lines := []string{w.failure(err)}
	if r.reopened {
		lines[0] += ". " + reopenedNote
	}
	if r.afterFailure != nil {
		lines = append(lines, r.afterFailure(w)...)
	}
	return r.hide(strings.Join(append(lines, r.network...), "\n"))
}

// ForAgent words a result for the agent. An error replaces the reply.
func ForAgent(r Reply, err error) (api.Reply, error) {
	if err != nil {
		return api.Reply{}, &worded{text: r.failure(wording{}, err), cause: err}
	}
	return api.Reply{Text: r.blocks(wording{}), Image: r.image, ImageType: r.imageType}, nil
}

// Explain words an error for the agent. Nil stays nil.
func Explain(err error) error {
	_, err = ForAgent(Reply{}, err)
	return err
}

type worded struct {
	text  string
	cause error
}

func (e *worded) Error() string { return e.text }
func (e *worded) Unwrap() error { return e.cause }

// wording is one reader's view. The zero value is the agent's, which hides nothing.
type wording struct {
	timeline bool
	secrets  secrets
}

// clip returns text from the screen with its secrets hidden, then cut to at most that many characters.
func (w wording) clip(text string, most int) string { return shorten(w.secrets.hide(text), most) }

func (w wording) quote(text string, most int) string { return fmt.Sprintf("%q", w.clip(text, most)) }

// private returns text that only the agent may see.
func (w wording) private(text string) string {
	if w.timeline {
		return mask(text)
	}
	return text
}

// mask stands in for text that is not recorded.
func mask(text string) string {
	if text == "" {
		return ""
	}
	return fmt.Sprintf("[%d characters]", utf8.RuneCountInString(text))
}
