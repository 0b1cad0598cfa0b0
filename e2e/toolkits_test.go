package e2e

import (
	"fmt"
	"testing"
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
    dialog.after(100, entry.focus_set)
root.bind("a", lambda _: ask())
root.mainloop()`

func TestOtherToolkits(t *testing.T) {
	const apt = "sudo apt-get -qq -o Acquire::Retries=5 "
	newSession(t).Shell(apt + "update && " + apt + "install -y --no-install-recommends python3-pyqt5 python3-pyqt6 qt6-qpa-plugins python3-tk")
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
	t.Run("Tk", func(t *testing.T) {
		b := launch(t, tkDialog, "Tk main")
		b.Act(key("a"), waitFor("Tk dialog"), typing("for the dialog\n"))
		b.Await("grep -qx 'for the dialog' answer")
		b.MustFail("computer_act", actions(args{"kind": "wait_for", "text": "for the", "ms": 0}), "does not offer", "computer_observe")
	})
}
