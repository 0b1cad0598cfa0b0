package e2e

import (
	_ "embed"
	"fmt"
	"strings"
	"testing"

	"computer-mcp/e2e/harness"
)

var (
	//go:embed testdata/qt_widgets.py
	qtWidgets string
	//go:embed testdata/gtk_widgets.py
	gtkWidgets string
)

const tkDialog = `import tkinter as tk
root = tk.Tk()
root.title("Tk main")
def ask():
    dialog = tk.Toplevel(root)
    dialog.title("Tk dialog")
    entry = tk.Entry(dialog)
    entry.pack()
    entry.bind("<Return>", lambda _: open("answer", "w").write(entry.get()))
    dialog.wait_visibility()
    dialog.after(50, entry.focus_set)
root.bind("a", lambda _: ask())
root.mainloop()`

const gtk4Save = `import gi
gi.require_version("Gtk", "4.0")
from gi.repository import GLib, Gtk
window = Gtk.Window(title="GTK 4")
window.present()
Gtk.FileDialog(title="Save it").save(window, None, lambda dialog, result: open(dialog.save_finish(result).get_path(), "w").write("saved"))
GLib.MainLoop().run()`

// lateReader is busy while its keys arrive, and takes no pings.
const lateReader = `import time, tkinter as tk
root = tk.Tk()
root.title("Late reader")
entry = tk.Entry(root)
entry.pack()
entry.focus_set()
def work(_):
    end = time.time() + 0.5
    while time.time() < end: pass
entry.bind("!", work)
entry.bind("<Return>", lambda _: open("answer", "w").write(entry.get()))
root.mainloop()`

func install(s *harness.Session, packages string) {
	const apt = "sudo apt-get -qq -o Acquire::Retries=5 "
	s.Shell(apt + "update && " + apt + "install -y --no-install-recommends " + packages)
}

func TestOtherToolkits(t *testing.T) {
	slow(t)
	own := product.NewComputer(t).NewServer(t)
	newBlind := func(t *testing.T) blind { return blind{newSessionOn(t, own), t, &strings.Builder{}} }
	install(newBlind(t).Session, "python3-pyqt5 python3-pyqt6 qt6-qpa-plugins python3-tk python3-gi gir1.2-gtk-3.0 gir1.2-gtk-4.0")
	launch := func(t *testing.T, program, title string, arguments ...any) blind {
		b := newBlind(t)
		b.MustCall("write_file", args{"path": "main.py", "content": program})
		b.Observe()
		b.Shell("python3 main.py " + fmt.Sprint(arguments...) + " >log 2>&1 &")
		b.Act(waitFor(title))
		return b
	}
	for _, version := range []int{5, 6} {
		t.Run(fmt.Sprint("Qt ", version), func(t *testing.T) {
			b := launch(t, qtWidgets, "Qt form", version)
			listing := b.read(nil).Contains(`spinbutton "Age"`, `spinbutton "Day"`, `slider "Dial"`, `slider "Bar"`, `button "Polish"`,
				`button "City"`, `treeitem "src"`, `checkbox "doc"`, `tab "Notes"`, `cell "15"`, `textbox "Remark"`, "more are out of view")
			lacks(t, listing.Text(), "option", "Option 25")
			b.read(args{"what": "text"}).Contains("|  | Who | City |", "| 36 | Person 35 | Town 35 |", "| [x] doc | 1 |")
			b.read(args{"find": "Town 35"}).Contains(`cell "Person 35"`)
			b.read(args{"find": "Option 25"})
			text := "Past one run of 64 keys, and with characters such as é and 語 that need spare ones."
			changes := b.do(
				b.on("type", `textbox "Name"`, "text", text), b.on("select", `combobox "Count"`, "text", "Three"),
				b.on("select", `combobox "Free"`, "text", "Green"), b.on("type", `combobox "Free"`, "text", "ish"),
				b.on("type", `slider "Dial"`, "text", "40"), b.on("type", `spinbutton "Age"`, "text", "42", "clear", true),
				b.on("click", `cell "Person 35"`), b.on("click", `checkbox "Option 25"`), b.on("click", `checkbox "Extras"`),
				b.on("click", `checkbox "doc"`), b.on("click", `menuitem "File"`),
			).Contains(`value="40"`, `value="42"`)
			lacks(t, changes.Text(), "actions[")
			lacks(t, b.Act(b.on("click", `menuitem "Save"`)).Text(), "still changing")
			equal(t, "saved", b.Shell("cat saved"), text+" Three Greenish Person 35 Option 25 False")
		})
	}
	t.Run("GTK 3", func(t *testing.T) {
		b := launch(t, gtkWidgets, "GTK widgets")
		listing := b.read(nil).Contains(`textbox "Look for"`, `textbox "Street"`, `calendar "`, `checkbox "Option 49"`, "more are out of view")
		lacks(t, listing.Text(), "Inner", "file 55", `textbox ""`)
		b.read(args{"find": "55 MB"}).Contains(`cell "file 55"`)
		changes := b.do(
			b.on("click", `button "More"`), b.on("click", `switch "Wifi"`), b.on("click", `checkbox "src"`),
			b.on("click", `checkbox "file 55"`), b.on("click", `checkbox "Option 49"`), b.on("select", `combobox "Colour"`, "text", "Green"),
			b.on("select", `combobox "Item 0"`, "text", "Item 80"), b.on("click", `link "terms"`),
		).Contains(`checkbox "Inner"`, `value="Green"`, `combobox "Item 80"`, "Terms read")
		lacks(t, changes.Text(), "actions[")
		b.read(args{"what": "text"}).Contains("| [x] | src | 2 kB |", "| [x] | file 55 |", "| [ ] | file 54 |")
		b.do(b.on("click", `button "Entries"`)).Contains("offscreen")
		b.do(b.on("click", `menuitem "Entry 85"`)).Contains("Chose Entry 85")
	})
	t.Run("a terminal's scrollback", func(t *testing.T) {
		b := newBlind(t)
		b.do(args{"kind": "focus", "application": "terminal"}, typing("seq -f 'line %g.' 700\n"), waitFor("line 700."))
		found := b.read(args{"find": "7."}).Contains(`text "line 7."`, `text "line 697."`)
		equal(t, "lines found", strings.Count(found.Text(), `text "line`), 70)
		b.read(args{"what": "text"}).Contains("line 700.")
		b.do(b.on("move", `text "line 207."`)).Contains("line 207.")
	})
	t.Run("GTK 4 saves", func(t *testing.T) {
		b := launch(t, gtk4Save, "Save it")
		b.Act(args{"kind": "type", "clear": true, "text": b.Shell("pwd") + "/answer\n"})
		if b.Observe().Observation().ActiveWindow == "Save it" { // a busy machine is slower to check the name
			b.Act(key("enter"))
		}
		b.Await("grep -qx saved answer")
	})
	t.Run("a late reader", func(t *testing.T) {
		b := launch(t, lateReader, "Late reader")
		text := []rune("!")
		for i := range rune(70) {
			text = append(text, '一'+i)
		}
		b.Act(typing(string(text) + "\n"))
		b.Await("test -s answer")
		equal(t, "typed", b.Shell("cat answer"), string(text))
	})
	t.Run("Tk", func(t *testing.T) {
		b := launch(t, tkDialog, "Tk main")
		b.Act(key("a"), waitFor("Tk dialog"), typing("for the dialog\n"))
		b.Await("grep -qx 'for the dialog' answer")
		b.MustFail("computer_act", actions(args{"kind": "wait_for", "text": "for the", "ms": 0}), "does not offer", "computer_observe")
	})
}
