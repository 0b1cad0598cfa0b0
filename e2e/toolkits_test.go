package e2e

import (
	"fmt"
	"strings"
	"testing"

	"computer-mcp/e2e/harness"
)

const qtForm = `from PyQt%d.QtWidgets import *
app, window, form = QApplication([]), QMainWindow(), QFormLayout()
window.setWindowTitle("Qt form")
window.setCentralWidget(QWidget())
window.centralWidget().setLayout(form)
name, count = QLineEdit(), QComboBox()
count.addItems(["One", "Two", "Three"])
form.addRow("Name", name)
form.addRow("Count", count)
window.menuBar().addMenu("File").addAction("Save", lambda: open("saved", "w").write(name.text() + count.currentText()))
window.show()
app.exec()`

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

const gtkLongList = `import gi
gi.require_version("Gtk", "3.0")
from gi.repository import Gtk
window, box = Gtk.Window(title="Long list"), Gtk.ComboBoxText()
for i in range(90): box.append_text(f"Item {i}")
box.set_active(0)
window.add(box)
window.show_all()
Gtk.main()`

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

const noTips = `<oor:items xmlns:oor="http://openoffice.org/2001/registry"><item oor:path="/org.openoffice.Office.Common/Misc">
<prop oor:name="ShowTipOfTheDay" oor:op="fuse"><value>false</value></prop></item></oor:items>`

func install(s *harness.Session, packages string) {
	const apt = "sudo apt-get -qq -o Acquire::Retries=5 "
	s.Shell(apt + "update && " + apt + "install -y --no-install-recommends " + packages)
}

func TestOtherToolkits(t *testing.T) {
	own := product.NewComputer(t).NewServer(t)
	newBlind := func(t *testing.T) blind { return blind{newSessionOn(t, own), t, &strings.Builder{}} }
	install(newBlind(t).Session, "python3-pyqt5 python3-pyqt6 qt6-qpa-plugins python3-tk python3-gi gir1.2-gtk-3.0 gir1.2-gtk-4.0 "+
		"libreoffice-calc libreoffice-gtk3")
	launch := func(t *testing.T, program, title string) blind {
		b := newBlind(t)
		b.MustCall("write_file", args{"path": "main.py", "content": program})
		b.Observe()
		b.Shell("python3 main.py >log 2>&1 &")
		b.Act(waitFor(title))
		return b
	}
	for _, version := range []int{5, 6} {
		t.Run(fmt.Sprint("Qt ", version), func(t *testing.T) {
			b := launch(t, fmt.Sprintf(qtForm, version), "Qt form")
			lacks(t, b.read(nil).Text(), "option")
			text := "Past one run of 64 keys, and with characters such as é and 語 that need spare ones. "
			b.do(b.on("type", `textbox "Name"`, "text", text), b.on("select", `combobox "Count"`, "text", "Three"), b.on("click", `menuitem "File"`))
			lacks(t, b.Act(b.on("click", `menuitem "Save"`)).Text(), "still changing")
			equal(t, "saved", b.Shell("cat saved"), text+"Three")
		})
	}
	t.Run("GTK 4 saves", func(t *testing.T) {
		b := launch(t, gtk4Save, "Save it")
		b.Act(args{"kind": "type", "clear": true, "text": b.Shell("pwd") + "/answer\n"})
		if b.Observe().Observation().ActiveWindow == "Save it" { // a busy machine is slower to check the name
			b.Act(key("enter"))
		}
		b.Await("grep -qx saved answer")
	})
	t.Run("an option beyond the screen", func(t *testing.T) {
		b := launch(t, gtkLongList, "Long list")
		b.read(nil)
		b.do(b.on("select", `combobox "Item 0"`, "text", "Item 80")).Contains(`combobox "Item 80"`)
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
	t.Run("LibreOffice", func(t *testing.T) {
		b := newBlind(t)
		b.Shell("echo a,b >sheet.csv && soffice --headless --convert-to ods sheet.csv")
		b.MustCall("write_file", args{"path": "~/.config/libreoffice/4/user/registrymodifications.xcu", "content": noTips})
		b.Observe()
		b.Shell("soffice --nologo --norestore sheet.ods >log 2>&1 &")
		b.Act(waitFor("sheet.ods"))
		harness.Eventually(t, "the sheet", func() bool { return strings.Contains(b.read(nil).Text(), `cell "B1"`) })
		b.read(nil)
		b.do(b.on("click", `button "Find and Replace"`), waitFor("Replace All"))

		b.do(key("escape"), key("alt+F12"), waitFor("User Data"))
		b.do(b.on("click", `cell "Languages and Locales"`, "double", true), key("down"), waitFor("Locale setting"))
		b.do(b.on("select", `combobox "Locale setting"`, "text", "German (Germany)")).Contains("does not say what it holds", `"Same as locale setting ( , )"`)
	})
	t.Run("Tk", func(t *testing.T) {
		b := launch(t, tkDialog, "Tk main")
		b.Act(key("a"), waitFor("Tk dialog"), typing("for the dialog\n"))
		b.Await("grep -qx 'for the dialog' answer")
		b.MustFail("computer_act", actions(args{"kind": "wait_for", "text": "for the", "ms": 0}), "does not offer", "computer_observe")
	})
}
