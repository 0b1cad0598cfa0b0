package reply

import (
	"fmt"
	"strings"

	"computer-mcp/internal/guest/look"
	"computer-mcp/internal/guest/surface"
)

const (
	maxDialogMessage = 500
	browserEnded     = "The browser has quit or crashed, and its tabs are gone."
)

// heading says what is being read, and then the remarks, a line each.
func (w wording) heading(s look.Situation) string {
	var lines []string
	switch front := s.Front; {
	case front.Address != "":
		lines = append(lines, "Page "+w.quote(front.Name, maxTitle)+" "+w.address(front.Address))
	case front.Window.ID != 0:
		lines = append(lines, "Window "+w.quote(front.Title, maxTitle))
	}
	return strings.Join(append(lines, w.remarks(s)...), "\n")
}

// remarks are sentences on what has happened, and on what now waits for an answer.
func (w wording) remarks(s look.Situation) (remarks []string) {
	for _, event := range s.Events {
		remarks = append(remarks, w.event(event))
	}
	if s.Front.Prompt.Kind != 0 {
		remarks = append(remarks, w.prompt(s.Front.Prompt))
	}
	return remarks
}

func (w wording) event(e surface.Event) string {
	const maxPath = 4096
	switch e.Kind {
	case surface.Downloaded:
		return fmt.Sprintf("Downloaded %s (%d bytes).", w.clip(e.Name, maxPath), e.Count)
	case surface.Downloading:
		return fmt.Sprintf("Still downloading %s to ~/Downloads.", w.quote(e.Name, maxTitle))
	case surface.DownloadFailed:
		return fmt.Sprintf("The download of %s failed or was cancelled.", w.quote(e.Name, maxTitle))
	case surface.BrowserEnded:
		return browserEnded + " open_path starts it again."
	case surface.BrowserReplaced:
		return browserEnded + " This is a new one."
	case surface.DevToolsMoved:
		return fmt.Sprintf("Another program holds this screen's DevTools port, so the browser uses port %d.", e.Count)
	case surface.EventsDropped:
		return fmt.Sprintf("(And %d earlier downloads, pop-ups or messages.)", e.Count)
	}
	return w.screenEvent(e)
}

// screenEvent words what pages, tabs and windows do.
func (w wording) screenEvent(e surface.Event) string {
	address, name := w.address(e.Name), w.quote(e.Name, maxMention)
	switch e.Kind {
	case surface.Navigated:
		return "The address is now " + address
	case surface.LoadFailed:
		return fmt.Sprintf("%s failed to load (%s).", address, w.clip(e.Text, maxMention))
	case surface.StatusFailed:
		return fmt.Sprintf("%s answered with HTTP error %d.", address, e.Count)
	case surface.TabOpened:
		if e.Name == "" {
			return "The page opened a new tab or pop-up window; key ctrl+w closes it."
		}
		return fmt.Sprintf("It opened a new tab or pop-up window, at %s; key ctrl+w closes it.", address)
	case surface.TabClosed:
		return "The tab " + name + " closed."
	case surface.WindowOpened:
		return "The window " + name + " opened."
	case surface.WindowClosed:
		return "The window " + name + " closed."
	case surface.ModalOpened:
		return "The dialog " + name + " opened."
	case surface.Alerted:
		return "The page said " + w.quote(e.Text, maxDialogMessage) + "."
	case surface.Rejected:
		return fmt.Sprintf("The field %s is invalid: %s.", name, w.quote(e.Text, maxDialogMessage))
	}
	return "Nothing took the drop, so nothing was moved."
}

func (w wording) prompt(p surface.Prompt) string {
	switch p.Kind {
	case surface.FileChooser:
		return "A file chooser is open: type the file's absolute path and a newline (to save, with clear: true), or key escape."
	case surface.ScriptDialog:
		if p.Type == "beforeunload" {
			return "A JavaScript beforeunload dialog is open: the page has input that may not be saved. " +
				"Key enter leaves and drops that input, key escape stays."
		}
		return fmt.Sprintf("A JavaScript %s dialog is open: %s. The page waits for it: key enter accepts, key escape dismisses.",
			p.Type, w.quote(p.Message, maxDialogMessage))
	case surface.PrintDialog:
		return "A print dialog is open. It has no refs: key enter saves or prints, key escape closes it, and a screenshot shows its options."
	}
	if p.Memory > 0 {
		return fmt.Sprintf("This tab has crashed, as the computer reached its memory limit of %d MB (the user's setting COMPUTER_MCP_MEMORY). "+
			"Close other tabs and programs; key f5 then reloads it.", p.Memory>>20)
	}
	return "This tab has crashed; key f5 reloads it."
}

// answered words a prompt that has gone again.
func (w wording) answered(p surface.Prompt) string {
	switch p.Kind {
	case surface.FileChooser:
		return "A file chooser opened."
	case surface.ScriptDialog:
		if p.Type == "beforeunload" {
			return "The page warned that leaving drops its unsaved input."
		}
		return fmt.Sprintf("A JavaScript %s dialog opened: %s.", p.Type, w.quote(p.Message, maxDialogMessage))
	case surface.PrintDialog:
		return "A print dialog opened."
	}
	return "The tab crashed."
}

// gapNotes say what a reading lacks, and how to get it.
func gapNotes(g surface.Gaps) (notes []string) {
	if g.TextLimit > 0 {
		notes = append(notes, fmt.Sprintf("Only %d characters of a long text are given; for a file, use read_file.", g.TextLimit))
	}
	if g.Cut {
		notes = append(notes, "The window is too large or slow to read whole; scroll and read again for more.")
	}
	if g.Browser {
		notes = append(notes, "The browser's own menus and dialogs could not be read; a screenshot shows them.")
	}
	if g.Sheet {
		notes = append(notes, `The sheet may have more cells; what: "text" gives them, and find gives any by its address.`)
	}
	if g.Frames > 0 {
		notes = append(notes, fmt.Sprintf("%d frames could not be read; a screenshot shows them.", g.Frames))
	}
	if g.Guessed {
		notes = append(notes, "The page was slow to name its elements, so some names and states are guesses; read again for exact ones.")
	}
	if g.PDF != nil {
		notes = append(notes, "("+g.PDF.Error()+")")
	}
	return notes
}
