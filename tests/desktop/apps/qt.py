#!/usr/bin/python3
"""The application of gtk.py, in Qt. Usage: qt.py NAME [form|lists|table|editor|vault]"""
import sys

from PyQt6 import QtCore, QtGui, QtWidgets as W

Qt = QtCore.Qt
FILES = {"Documents": {"Reports": {"q1.txt": {}}, "notes.txt": {}}, "Pictures": {"cat.png": {}}, "todo.txt": {}}


def tell(*words):
    print(*words, flush=True)


def box(*children, vertical=False):
    made = W.QWidget()
    layout = (W.QVBoxLayout if vertical else W.QHBoxLayout)(made)
    layout.setContentsMargins(0, 0, 0, 0)
    for child in children:
        layout.addWidget(child)
    return made


class Button(W.QPushButton):
    def __init__(self, label, handler=None, **more):
        super().__init__(label, clicked=lambda: handler() if handler else tell("clicked", label), **more)

    def focusInEvent(self, event):
        tell("focused", self.text())

    def enterEvent(self, event):
        tell("hovered", self.text())

    def mouseMoveEvent(self, event):
        drag, data = QtGui.QDrag(self), QtCore.QMimeData()
        data.setText(self.text())
        drag.setMimeData(data)
        drag.exec()

    def dragEnterEvent(self, event):
        event.accept()

    def dropEvent(self, event):
        tell("dropped", event.mimeData().text())


def labelled(text, widget):
    label = W.QLabel(text)
    label.setBuddy(widget)
    return box(label, widget)


def entry(label, **more):
    return labelled(label, W.QLineEdit(textChanged=lambda text: tell(label, text),
                                       returnPressed=lambda: tell("entered", label), **more))


def ticked(kind, label):
    return kind(label, toggled=lambda on: tell(label, str(on).lower()))


def ask():
    dialog = W.QDialog(main, windowTitle="Question")
    W.QVBoxLayout(dialog).addWidget(Button("Yes", dialog.accept))
    tell("answered", dialog.exec())


def second_window():
    global second
    second = box(Button("Other"), Button("Dismiss", lambda: second.close()))
    second.setWindowTitle("Second")
    second.show()


def tree():
    view = W.QTreeWidget(itemExpanded=lambda item: tell("expanded", item.text(0)),
                         itemCollapsed=lambda item: tell("collapsed", item.text(0)),
                         itemSelectionChanged=lambda: [tell("row", item.text(0)) for item in view.selectedItems()],
                         itemDoubleClicked=lambda item: tell("opened", item.text(0)))
    view.setHeaderLabels(["File", "Size"])
    pending = [(view, FILES)]
    while pending:
        parent, files = pending.pop()
        pending += [(W.QTreeWidgetItem(parent, [name, f"{len(inner)} items"]), inner) for name, inner in files.items()]
    return view


def form():
    main.menuBar().addMenu("File").addAction("Export", lambda: tell("chose Export"))
    options = Button("Options", contextMenuPolicy=Qt.ContextMenuPolicy.ActionsContextMenu)
    options.addAction(QtGui.QAction("Rename", options, triggered=lambda: tell("chose Rename")))
    size = W.QComboBox()
    size.addItems(["Small", "Medium", "Large"])
    size.currentTextChanged.connect(lambda text: tell("Size", text))
    volume = W.QSlider(Qt.Orientation.Horizontal, maximum=100, value=10)
    volume.valueChanged.connect(lambda value: tell("Volume", value))
    tabs = W.QTabWidget()
    for name in "General", "Network":
        tabs.addTab(W.QLabel(f"{name} settings"), name)
    tabs.currentChanged.connect(lambda at: tell("tab", tabs.tabText(at)))
    items = W.QScrollArea(maximumHeight=160)
    items.setWidget(box(*[Button(f"Item {number}") for number in range(1, 41)], vertical=True))
    items.verticalScrollBar().valueChanged.connect(lambda: tell("scrolled"))
    status = W.QLabel("Unsaved")
    save = Button("Save", lambda: (tell("clicked Save"), status.setText("Saved")))
    later = Button("Later", lambda: QtCore.QTimer.singleShot(900, lambda: status.setText("Arrived")))
    return box(
        entry("Name"), entry("Secret", echoMode=W.QLineEdit.EchoMode.Password),
        box(save, later, Button("Locked", enabled=False), options, Button("Card"), Button("Bin", acceptDrops=True),
            status),
        box(ticked(W.QCheckBox, "Gift wrap"), W.QRadioButton("Standard", checked=True),
            ticked(W.QRadioButton, "Express"), ticked(W.QCheckBox, "Power")),
        labelled("Size", size), labelled("Volume", volume), tabs, box(tree(), items),
        box(Button("Ask", ask), Button("More", second_window), Button("Quit", app.quit)),
        vertical=True)


def lists():
    fruit = W.QListWidget(selectionMode=W.QListWidget.SelectionMode.ExtendedSelection)
    fruit.addItems(["pear", "apple", "fig"])
    fruit.itemSelectionChanged.connect(lambda: tell("fruit", *sorted(item.text() for item in fruit.selectedItems())))
    return box(fruit, W.QLineEdit(), W.QLineEdit(), vertical=True)


class Lines(QtCore.QAbstractTableModel):
    def rowCount(self, _):
        return 100_000

    def columnCount(self, _):
        return 2

    def data(self, index, role):
        if role == Qt.ItemDataRole.DisplayRole:
            return [f"Line {index.row() + 1}", str(index.row() * 2 + 2)][index.column()]


def table():
    view = W.QTableView()
    view.setModel(Lines(view))
    return view


def editor():
    text = W.QPlainTextEdit("Dear Ada")
    text.selectAll()
    age = W.QLineEdit(textEdited=lambda text: tell("edited", text))
    age.setValidator(QtGui.QIntValidator(age))
    return box(labelled("Age", age), labelled("Letter", text), Button("Tell", lambda: tell(text.toPlainText())))


def vault():
    secret = W.QLineEdit("hunter22", echoMode=W.QLineEdit.EchoMode.Password)
    show = W.QToolButton(text="Show", checkable=True, clicked=lambda: secret.setEchoMode(W.QLineEdit.EchoMode.Normal))
    show.clicked.connect(lambda: tell("shown"))
    entries = W.QTreeWidget()
    entries.setHeaderLabels(["Group", "Title", "User", "Notes"])
    entries.hideColumn(0)
    for row in ["Root", "Bank", "", "old"], ["Root", "Mail", "ada", ""]:
        W.QTreeWidgetItem(entries, row)
    dialog = W.QDialog(main, windowTitle="Export", modal=True, accepted=lambda: tell("exported"))
    W.QVBoxLayout(dialog).addWidget(Button("Go", lambda: QtCore.QTimer.singleShot(350, dialog.accept)))
    return box(labelled("Secret", secret), show, entries, Button("Export", dialog.show), vertical=True)


app = W.QApplication([sys.argv[1]], applicationName=sys.argv[1])
main = W.QMainWindow(windowTitle="Order form")
pages = {"form": form, "lists": lists, "table": table, "editor": editor, "vault": vault}
main.setCentralWidget(pages[(sys.argv[2:] or ["form"])[0]]())
main.show()
app.exec()
