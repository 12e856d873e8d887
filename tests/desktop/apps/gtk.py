#!/usr/bin/python3
"""A GTK application that prints what happens to it.

Usage: gtk.py 3|4 NAME [form|behind|rows|lists|table|slow|hidden]
"""
import sys
import time

import gi

VERSION, NAME, KIND = int(sys.argv[1]), sys.argv[2], (sys.argv[3:] or ["form"])[0]
gi.require_version("Gtk", f"{VERSION}.0")
gi.require_version("Gdk", f"{VERSION}.0")
from gi.repository import GLib  # noqa: E402

GLib.set_prgname(NAME)
from gi.repository import Gdk, Gio, Gtk  # noqa: E402

FILES = {"Documents": {"Reports": {"q1.txt": {}}, "notes.txt": {}}, "Pictures": {"cat.png": {}}, "todo.txt": {}}


def tell(*words):
    print(*words, flush=True)


def put(parent, child):
    parent.add(child) if VERSION == 3 else (parent.append if isinstance(parent, Gtk.Box) else parent.set_child)(child)
    return parent


def box(*children, vertical=False):
    made = Gtk.Box(orientation=Gtk.Orientation(int(vertical)), spacing=4)
    for child in children:
        put(made, child)
    return made


def on(widget, signal, handler):
    widget.connect(signal, handler)
    return widget


def button(label, handler=None, **more):
    return on(Gtk.Button(label=label, **more), "clicked", lambda _: handler() if handler else tell("clicked", label))


def labelled(text, widget):
    return box(Gtk.Label(label=text, mnemonic_widget=widget), widget)


def entry(label, **more):
    made = on(Gtk.Entry(**more), "changed", lambda it: (tell(label, it.get_text()), typed.add(it.get_text())))
    return labelled(label, on(made, "activate", lambda _: tell("entered", label)))


def ticked(widget):
    return on(widget, "toggled", lambda it: tell(it.get_label(), str(it.get_active()).lower()))


def scroller(child, height=160):
    return put(Gtk.ScrolledWindow(min_content_height=height, min_content_width=260), child)


def show(window):
    window.show_all() if VERSION == 3 else window.present()


def ask():
    dialog = Gtk.Dialog(title="Question", transient_for=main, modal=True)
    dialog.add_button("Yes", 1)
    dialog.connect("response", lambda _, answer: (tell("answered", answer), dialog.destroy()))
    dialog.run() if VERSION == 3 else dialog.present()


def second_window():
    window = Gtk.Window(title="Second")
    show(put(window, box(button("Other"), button("Dismiss", window.destroy))))


def tree_view(store, *titles):
    view = Gtk.TreeView(model=store)
    for at, title in enumerate(titles):
        view.append_column(Gtk.TreeViewColumn(title, Gtk.CellRendererText(), text=at))
    view.get_selection().connect("changed", lambda it: [tell("row", store[p][0]) for p in it.get_selected_rows()[1]])
    return on(view, "row-activated", lambda _, path, __: tell("opened", store[path][0]))


def tree3():
    store = Gtk.TreeStore(str, str)
    pending = [(None, FILES)]
    while pending:
        parent, files = pending.pop()
        pending += [(store.append(parent, [name, f"{len(inner)} items"]), inner) for name, inner in files.items()]
    view = on(tree_view(store, "File", "Size"), "row-expanded", lambda _, row, __: tell("expanded", store[row][0]))
    view.connect("test-collapse-row", lambda _, row, __: "keep rows open" in typed and not tell("kept", store[row][0]))
    return on(view, "row-collapsed", lambda _, row, __: tell("collapsed", store[row][0]))


def tree4():
    folders = {**FILES, **FILES["Documents"]}

    def children(item):
        inner = folders.get(item.get_string())
        return Gtk.StringList.new(list(inner)) if inner else None

    def bind(_, item):
        row = item.get_item()
        name = row.get_item().get_string()
        row.connect("notify::expanded", lambda *_: tell("expanded" if row.get_expanded() else "collapsed", name))
        item.set_child(Gtk.TreeExpander(list_row=row, child=Gtk.Label(label=name)))

    model = Gtk.SingleSelection(model=Gtk.TreeListModel.new(Gtk.StringList.new(list(FILES)), False, False, children))
    model.connect("selection-changed", lambda *_: tell("row", model.get_selected_item().get_item().get_string()))
    return Gtk.ListView(model=model, factory=on(Gtk.SignalListItemFactory(), "bind", bind))


def menus(target):
    actions = Gio.SimpleActionGroup()
    file, context, bar = Gio.Menu(), Gio.Menu(), Gio.Menu()
    for menu, label in (file, "Export"), (context, "Rename"):
        actions.add_action(on(Gio.SimpleAction(name=label), "activate", lambda it, _: tell("chose", it.get_name())))
        menu.append(label, f"own.{label}")
    wrap = Gio.SimpleAction.new_stateful("Wrap", None, GLib.Variant("b", False))
    actions.add_action(on(wrap, "notify::state", lambda it, _: tell("Wrap", it.get_state())))
    file.append("Wrap", "own.Wrap")
    bar.append_submenu("File", file)
    main.insert_action_group("own", actions)
    if VERSION == 3:
        popup = Gtk.Menu.new_from_model(context)
        popup.attach_to_widget(target)
        target.connect("button-press-event", lambda _, event: event.button == 3 and popup.popup_at_pointer(event))
        return Gtk.MenuBar.new_from_model(bar)
    popup = Gtk.PopoverMenu.new_from_model(context)
    popup.set_parent(target)
    target.add_controller(on(Gtk.GestureClick(button=3), "pressed", lambda *_: popup.popup()))
    return Gtk.PopoverMenuBar.new_from_model(bar)


def pointer_targets():
    card, bin = button("Card"), button("Bin")
    if VERSION == 3:
        card.connect("enter-notify-event", lambda *_: tell("hovered Card"))
        card.drag_source_set(Gdk.ModifierType.BUTTON1_MASK, [], Gdk.DragAction.COPY)
        card.drag_source_add_text_targets()
        card.connect("drag-data-get", lambda _, __, data, *___: data.set_text("Card", -1))
        bin.drag_dest_set(Gtk.DestDefaults.ALL, [], Gdk.DragAction.COPY)
        bin.drag_dest_add_text_targets()
        bin.connect("drag-data-received", lambda *_: tell("dropped Card"))
    else:
        card.add_controller(on(Gtk.EventControllerMotion(), "enter", lambda *_: tell("hovered Card")))
        card.add_controller(Gtk.DragSource(content=Gdk.ContentProvider.new_for_value("Card")))
        drop = Gtk.DropTarget.new(str, Gdk.DragAction.COPY)
        bin.add_controller(on(drop, "drop", lambda *_: tell("dropped Card") or True))
    return card, bin


def form():
    radio = Gtk.RadioButton if VERSION == 3 else Gtk.CheckButton
    standard = radio(label="Standard", active=True)
    express = ticked(radio(label="Express", group=standard))
    if VERSION == 3:
        size = Gtk.ComboBoxText()
        for option in "Small", "Medium", "Large":
            size.append_text(option)
        size.set_active(0)
        size.connect("changed", lambda _: tell("Size", size.get_active_text()))
    else:
        size = Gtk.DropDown.new_from_strings(["Small", "Medium", "Large"])
        size.connect("notify::selected", lambda *_: tell("Size", size.get_selected_item().get_string()))
    volume = Gtk.Scale(adjustment=Gtk.Adjustment(value=10, upper=100, step_increment=1), hexpand=True)
    volume.connect("value-changed", lambda _: tell("Volume", round(volume.get_value())))
    power = on(Gtk.Switch(), "notify::active", lambda it, _: tell("Power", str(it.get_active()).lower()))
    advanced = put(Gtk.Expander(label="Advanced"), button("Reset"))
    advanced.connect("notify::expanded",
                     lambda it, _: tell("expanded" if it.get_expanded() else "collapsed", "Advanced"))
    tabs = Gtk.Notebook()
    for name in "General", "Network":
        tabs.append_page(Gtk.Label(label=f"{name} settings", selectable=name == "Network"), Gtk.Label(label=name))
    if KIND == "behind":
        tabs.append_page(box(button("Apply"), ticked(Gtk.CheckButton(label="Proxy"))), Gtk.Label(label="Extra"))
    tabs.connect("switch-page", lambda _, page, __: tell("tab", tabs.get_tab_label_text(page)))
    items = scroller(box(*[button(f"Item {number}") for number in range(1, 41)], vertical=True))
    items.get_vadjustment().connect("value-changed", lambda _: tell("scrolled"))
    status = Gtk.Label(label="Unsaved")
    save = button("Save", lambda: (tell("clicked Save"), status.set_text("Saved")))
    later = button("Later", lambda: GLib.timeout_add(900, lambda: status.set_text("Arrived")))
    options = button("Options")
    secret = entry("Secret", visibility=False)
    if VERSION == 3:
        save.get_accessible().set_accessible_id("save")
    else:
        secret = labelled("Secret", on(Gtk.PasswordEntry(), "changed", lambda it: tell("Secret", it.get_text())))
    main.connect("notify::focus-widget" if VERSION == 4 else "set-focus", lambda *_: GLib.idle_add(tell_focus, save))
    return box(
        menus(options), entry("Name"), secret,
        box(save, later, put(Gtk.Box(sensitive=False), button("Locked")), options, *pointer_targets(), status),
        box(ticked(Gtk.CheckButton(label="Gift wrap")), standard, express, labelled("Power", power)),
        labelled("Size", size), labelled("Volume", volume), advanced, tabs,
        box(scroller(tree3() if VERSION == 3 else tree4()), items),
        box(button("Ask", ask), button("More", second_window), button("Quit", loop.quit)),
        vertical=True)


def tell_focus(save):
    if main.get_focus() == save:
        tell("focused Save")


def rows():
    def row(number):
        return box(Gtk.Label(label=f"Order {number}"), Gtk.Entry(text=f"Note {number}"),
                   Gtk.CheckButton(label="Paid"), button("Open", lambda: tell("clicked", number)))
    return scroller(box(*map(row, range(1, 601)), vertical=True), 600)


def lists():
    fruit = Gtk.ListBox(selection_mode=Gtk.SelectionMode.MULTIPLE)
    for name in "pear", "apple", "fig":
        fruit.insert(Gtk.Label(label=name), -1)
    fruit.connect("selected-rows-changed",
                  lambda _: tell("fruit", *sorted(row.get_child().get_text() for row in fruit.get_selected_rows())))
    inside = button("Inside")
    inside.show()
    return box(fruit, Gtk.MenuButton(label="Pop", popover=put(Gtk.Popover(), inside)), Gtk.Entry(), Gtk.Entry(),
               vertical=True)


def table():
    store = Gtk.ListStore(str, str)
    for number in range(1, 100_001):
        store.append([f"Line {number}", str(number * 2)])
    return scroller(tree_view(store, "Line", "Double"), 300)


def hidden():
    return box(entry("Kennwort", visibility=False, text="vorab"), entry("Ort", text="Köln"), vertical=True)


def slow():
    field = on(Gtk.Entry(), "changed", lambda _: time.sleep(0.04))
    return labelled("Name", on(field, "activate", lambda _: tell("entered", field.get_text())))


unique = Gio.Application(application_id=f"org.example.{NAME}")
if NAME == "orders" and unique.register() and unique.get_is_remote():
    sys.exit()
typed = set()
loop = GLib.MainLoop()
main = Gtk.Window(title="Order form")
main.connect("destroy", lambda _: loop.quit())
show(put(main, {"form": form, "behind": form, "rows": rows, "lists": lists, "table": table, "slow": slow,
                "hidden": hidden}[KIND]()))
loop.run()
