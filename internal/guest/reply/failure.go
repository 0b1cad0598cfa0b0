package reply

import (
	"fmt"
	"strings"

	"computer-mcp/internal/guest/act"
	"computer-mcp/internal/guest/screen"
	"computer-mcp/internal/guest/surface"
)

const (
	maxOptionList = 1500
	maxCoverText  = 60
	maxOutput     = 4000
)

var faults = map[surface.Fault]string{
	surface.ErrNoWindow:        "no window is open; open_path or launch_app opens one",
	surface.ErrUnreadable:      "this application does not offer its contents as text; use computer_observe and coordinates",
	surface.ErrApplicationHung: "the application does not respond; wait and try again, or look with computer_observe",
	surface.ErrPageHung:        "the page does not respond; wait and try again, or close its tab with key ctrl+w",
	surface.ErrBusy:            "the page is busy, and the browser does not answer; wait and try again",
	surface.ErrFramesUnread:    "some of the page's frames could not be read; a screenshot shows them",
	surface.ErrPartlyRead:      "the window is too large or slow to read whole; a screenshot shows it",
	surface.ErrTooLarge:        "the page is too large or busy to read; use a screenshot",
	surface.ErrNavigated:       "the page has changed",
	surface.ErrDialog:          "the page cannot be read while its dialog is open",
	surface.ErrCrashed:         "the tab has crashed",
}

// obstacles follow an element's label.
var obstacles = map[surface.Obstacle]string{
	surface.ErrGone:       "is gone; call computer_read for the current elements",
	surface.ErrChanged:    "has changed; call computer_read for the current elements",
	surface.ErrHidden:     "is hidden now; call computer_read for the current elements",
	surface.ErrUnrevealed: "is hidden now; open its menu or scroll to it, then call computer_read",
	surface.ErrDisabled:   "is disabled; something else must be filled in or chosen first",
	surface.ErrMoving:     "does not stop moving; wait, or click by coordinates",
	surface.ErrUnderMenu:  "is covered by a menu; dismiss that with key escape",
	surface.ErrUnreached:  "is covered by a menu, a bubble or something over its frame; dismiss that first",
	surface.ErrBlocked:    "is covered by a JavaScript dialog, or its tab has crashed; call computer_read to see which",
}

var failures = map[act.Failure]string{
	act.ErrNotOpened:     "did not open; it may be disabled",
	act.ErrNotChosen:     "did not take the choice; call computer_read to see its value",
	act.ErrNotFocused:    "did not take the keyboard, which is still in another field, so nothing was typed; close what holds it, or click elsewhere first",
	act.ErrNoAnswer:      "the application did not say in time which field has the keyboard",
	act.ErrMute:          "the application does not say what it holds",
	act.ErrTooManyFields: "the text goes to too many fields; split it, or call computer_read",
	act.ErrFutile: fmt.Sprintf("refused: this same batch has run %d times in a row and changed nothing on the screen. ", act.FutileLimit) +
		"Change approach: observe with force or a region to check the target, aim elsewhere, scroll, or use the keyboard",
	act.ErrFocusUnknown: "the page does not say which field has the keyboard, so nothing was cleared or typed; " +
		"wait and try again, or clear it with key actions",
	act.ErrNoBrowserWindow: "the browser showed no window; observe, then try again",

	act.ErrNoSecretField: "the secret was not typed: it goes only into a text field of a web page, never the address bar, " +
		"a terminal or an application; give that field as the target",
	act.ErrSecretMoved:   "the secret was not typed, since the page took the keyboard from the field or went on; call computer_read, and try again",
	act.ErrSecretCut:     "only a part of the secret was typed, since the keyboard did not go on to the next box; call computer_read, and try again with clear: true",
	act.ErrSecretTooLong: "the secret was not typed, since the field has no room for it; check that it is the right field",
	act.ErrSecretCrowded: "the secret was not typed, since the field holds other text; give the right field as the target, or pass clear: true",
	act.ErrSecretAltered: "the field did not keep the secret as it is, so do not submit it; check that it is the right field, or use ask_user",
	act.ErrSecretUnsure: "the page went on, or stopped, just as the secret was typed, so the field may not have got it; " +
		"it went nowhere else. Call computer_read",
}

const userHasControl = "the user has control of this screen, so your input is paused. " +
	"Observe, wait with ask_user, or try again later; shell and file tools still work"

// failure words an error. Those of bad arguments and of broken machinery bring their own words.
//
//nolint:errorlint // each layer of the chain adds its own words, so only the outermost may match
func (w wording) failure(err error) string {
	switch e := err.(type) {
	case *act.Invalid:
		return w.invalid(e)
	case *act.Stopped:
		return fmt.Sprintf("ran %d of %d actions, then actions[%d] failed: %s", e.Index, e.Total, e.Index, w.failure(e.Cause))
	case *act.Unobserved:
		return fmt.Sprintf("all %d actions ran, but the result could not be observed: %s", e.Total, w.failure(e.Cause))
	case *act.ElementError:
		if _, ofSurface := e.Cause.(surface.Fault); ofSurface {
			return w.label(e.Element) + " cannot be reached: " + w.failure(e.Cause)
		}
		return w.label(e.Element) + " " + w.failure(e.Cause)
	case *act.Reused:
		return fmt.Sprintf("is gone: in its place is now %s%s; use that ref if you mean it, or call computer_read", w.label(e.Now), w.row(e.Now.Element, true))
	case *act.StillLoading:
		return fmt.Sprintf("%s is still loading; wait_for its text before any more input", w.address(e.Address))
	case *act.NoTarget:
		return w.noTarget(e)
	case *act.NoOption:
		return w.noOption(e)
	case *act.UnreachedOption:
		return w.quote(e.Name, maxMention) + " cannot be reached; the list is open, so scroll it and click the option"
	case *act.TimedOut:
		return w.timedOut(e)
	case *act.Unopened:
		if e.Install != "" {
			return fmt.Sprintf("nothing installed opens %s (%s); install an application for it with shell, then try again: %s", e.Path, e.MediaType, e.Install)
		}
		return fmt.Sprintf("nothing installed opens %s (%s); install an application for it, or inspect it with shell: %s",
			e.Path, e.MediaType, w.failure(e.Cause))
	case *act.Exited:
		return fmt.Sprintf("%s exited with code %d and no window: %s", e.Name, e.Code, w.clip(e.Output, maxOutput))
	case act.Failure:
		return failures[e]
	case surface.Fault:
		return faults[e]
	case surface.Obstacle:
		return obstacles[e]
	case *surface.Cover:
		return w.cover(e)
	}
	if err == screen.ErrUserHasControl {
		return userHasControl
	}
	return err.Error()
}

func (w wording) invalid(e *act.Invalid) string {
	var where string
	switch {
	case e.Kind != "":
		where = fmt.Sprintf("actions[%d] (%s): ", e.Index, e.Kind)
	case e.Index >= 0:
		where = fmt.Sprintf("actions[%d]: ", e.Index)
	}
	return where + w.failure(e.Cause) + ". No action ran"
}

func (w wording) noTarget(e *act.NoTarget) string {
	var problem string
	switch target := w.clip(e.Text, maxName); {
	case e.Matches > 1:
		problem = fmt.Sprintf("%d elements match %s; give a role, a row or one of these refs:", e.Matches, target)
	case e.Covered:
		problem = fmt.Sprintf("no element matches %s but what a dialog or menu covers; close that first:", target)
	case e.Unsure:
		problem = fmt.Sprintf("the page has too many elements to tell which is %s; give a row or a ref:", target)
	case len(e.Nearest) == 0:
		return fmt.Sprintf("no element matches %s after 3 s, and none is near it; computer_read lists what is there", target)
	default:
		problem = fmt.Sprintf("no element matches %s after 3 s; the nearest are:", target)
	}
	for _, k := range e.Nearest {
		problem += "\n" + w.element(k, true)
	}
	return problem
}

func (w wording) noOption(e *act.NoOption) string {
	text, options := w.quote(e.Text, maxMention), w.clip(strings.Join(e.Options, " | "), maxOptionList)
	if e.Several {
		return fmt.Sprintf("several options hold %s: %s", text, options)
	}
	if len(e.Options) == 0 {
		return "no options that can be read appeared; use computer_observe to see the list"
	}
	return fmt.Sprintf("no option that can be chosen is %s; there are: %s", text, options)
}

func (w wording) timedOut(e *act.TimedOut) string {
	state := "did not appear"
	if e.Gone && e.Seen {
		state = "is still there"
	} else if e.Gone {
		state = "may still be there"
	}
	advice := "computer_read shows what is there"
	if e.Unread != nil {
		advice = w.failure(e.Unread)
	}
	return fmt.Sprintf("timed out: %s %s after %d ms in %s; %s",
		w.quote(e.Text, maxMention), state, e.After.Milliseconds(), w.quote(e.Title, maxMention), advice)
}

func (w wording) cover(c *surface.Cover) string {
	var by string
	switch c.Kind {
	case surface.ByWindow:
		return fmt.Sprintf("is covered: its window is behind %s; close that, or use a focus action", w.quote(c.Text, maxMention))
	case surface.ByEdge:
		by = "the edge of the window"
	case surface.ByChild:
		by = "the " + w.tag(c) + " inside it"
	default:
		by = w.tag(c)
	}
	return "is covered by " + by + "; dismiss that first"
}

func (w wording) tag(c *surface.Cover) string {
	tag := "<" + w.clip(c.Tag, maxLabel)
	if c.ID != "" {
		tag += " id=" + w.clip(c.ID, maxLabel)
	}
	if c.Text == "" {
		return tag + ">"
	}
	return tag + "> " + w.quote(c.Text, maxCoverText)
}
