"""A window of Qt's standard widgets. The argument is Qt's version."""
import importlib
import sys

W = importlib.import_module(f"PyQt{sys.argv[1]}.QtWidgets")
Qt = importlib.import_module(f"PyQt{sys.argv[1]}.QtCore").Qt

app, window, grid, form = W.QApplication([]), W.QMainWindow(), W.QGridLayout(), W.QFormLayout()
window.setWindowTitle("Qt form")
window.setCentralWidget(W.QWidget())
window.centralWidget().setLayout(grid)
grid.addLayout(form, 0, 0, 3, 1)

name, count, free, tool = W.QLineEdit(), W.QComboBox(), W.QComboBox(editable=True), W.QToolButton(toolTip="Polish")
count.addItems(["One", "Two", "Three"])
free.addItems(["Red", "Green"])
for label, widget in {
    "Name": name, "Count": count, "Free": free, "Age": W.QSpinBox(), "Day": W.QDateEdit(), "Dial": W.QDial(),
    "Bar": W.QScrollBar(Qt.Orientation.Horizontal), "": tool,
}.items():
    form.addRow(label, widget)

table = W.QTableWidget(40, 2)
table.setHorizontalHeaderLabels(["Who", "City"])
for row in range(40):
    table.setItem(row, 0, W.QTableWidgetItem(f"Person {row}"))
    table.setItem(row, 1, W.QTableWidgetItem(f"Town {row}"))
tree = W.QTreeWidget()
tree.setHeaderLabels(["Path", "Size"])
W.QTreeWidgetItem(W.QTreeWidgetItem(tree, ["src", "2"]), ["main.c", "9"])
W.QTreeWidgetItem(tree, ["doc", "1"]).setCheckState(0, Qt.CheckState.Checked)
tabs = W.QTabWidget()
tabs.addTab(W.QCalendarWidget(), "Calendar")
tabs.addTab(W.QTextEdit(), "Notes")
group = W.QGroupBox("Extras", checkable=True)
inside = W.QVBoxLayout(group)
inside.addWidget(W.QLabel("Remark"))
inside.addWidget(W.QLineEdit())
area, options = W.QScrollArea(), W.QWidget()
column = W.QVBoxLayout(options)
for i in range(30):
    column.addWidget(W.QCheckBox(f"Option {i}"))
area.setWidget(options)
for i, widget in enumerate([table, tree, group, tabs, area]):
    grid.addWidget(widget, i % 3, 1 + i // 3)


def save():
    ticked = [box.text() for box in options.findChildren(W.QCheckBox) if box.isChecked()]
    with open("saved", "w") as file:
        print(name.text(), count.currentText(), free.currentText(), table.currentItem().text(), *ticked, group.isChecked(), file=file)


window.menuBar().addMenu("File").addAction("Save", save)
window.show()
app.exec()
