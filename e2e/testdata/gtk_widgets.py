"""A dialog of those GTK widgets that do not plainly say what they are."""
import gi

gi.require_version("Gtk", "3.0")
from gi.repository import Gtk


def box(kind, *widgets):
    holder = kind()
    for widget in widgets:
        holder.add(widget)
    return holder


def scrolled(widget):
    return box(lambda: Gtk.ScrolledWindow(min_content_width=220), widget)


dialog = Gtk.Dialog(title="GTK widgets")
store = Gtk.TreeStore(bool, str, str)
store.append(store.append(None, [False, "src", "2 kB"]), [False, "main.c", "9 kB"])
for i in range(60):
    store.append(None, [False, f"file {i}", f"{i} MB"])
tree, toggle = Gtk.TreeView(model=store), Gtk.CellRendererToggle()
toggle.connect("toggled", lambda _, path: store.set_value(store.get_iter(path), 0, not store[path][0]))
tree.append_column(Gtk.TreeViewColumn("On", toggle, active=0))
for i, title in enumerate(["File", "Size"]):
    tree.append_column(Gtk.TreeViewColumn(title, Gtk.CellRendererText(), text=i + 1))

terms = Gtk.Label(label='See the <a href="x:">terms</a>', use_markup=True)
terms.connect("activate-link", lambda *_: dialog.set_title("Terms read") or True)
colour, items, menu = Gtk.ComboBoxText.new_with_entry(), Gtk.ComboBoxText(), Gtk.Menu()
for text in ["Red", "Green"]:
    colour.append_text(text)
for i in range(90):
    items.append_text(f"Item {i}")
    entry = Gtk.MenuItem(label=f"Entry {i}", visible=True)
    entry.connect("activate", lambda chosen: dialog.set_title("Chose " + chosen.get_label()))
    menu.append(entry)
items.set_active(0)

controls = box(
    Gtk.VBox, box(lambda: Gtk.Expander(label="More"), Gtk.CheckButton(label="Inner")), terms,
    box(Gtk.ListBox, box(Gtk.Box, Gtk.Label(label="Wifi"), Gtk.Switch())),
    box(Gtk.Box, Gtk.Label(label="Colour:"), box(Gtk.Box, colour)), items,
    Gtk.Entry(placeholder_text="Look for"), Gtk.Label(label="Street", xalign=0), box(Gtk.Box, Gtk.Entry()),
    Gtk.MenuButton(label="Entries", popup=menu), Gtk.Calendar(),
)
options = box(Gtk.VBox, *[Gtk.CheckButton(label=f"Option {i}") for i in range(50)])
dialog.get_content_area().add(box(Gtk.Box, controls, scrolled(tree), scrolled(options)))
dialog.show_all()
Gtk.main()
