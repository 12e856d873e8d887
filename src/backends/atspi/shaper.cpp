#include "backends/atspi/shaper.hpp"

#include <algorithm>

#include "backends/atspi/meaning.hpp"
#include "backends/atspi/rows.hpp"
#include "base/text.hpp"

namespace handrail::atspi {
namespace {

bool is_focused(const Raw& node) { return node.has(State::focused); }

std::string text_of_cell(const Raw& cell) {
  return collapse_space(cell.children.empty() ? (cell.name.empty() ? cell.text : cell.name) : words_in(cell));
}

// NOLINTBEGIN(misc-no-recursion): RawTree::add() bounds the depth.
class Shaper {
 public:
  Shaper(Application& application, const CaptureOptions& options, const Placer& place)
      : application_(application), toolkit_(application.toolkit()), options_(options), place_(place) {}

  Shaped run(RawTree& raw) {
    const Raw& root = raw.root();
    if (raw.window != nullptr) {
      window_ = &application_.handles.window(raw.window->object);
      open_window(*raw.window);
      add_children(*raw.window);
      finish_window();
    } else {
      builder_.open({.role = Role::application,
                     .flags = invokable,
                     .handle = application_.handles.root,
                     .name = builder_.keep(root.name)});
      sources_.push_back({application_.handles.root, &root});
    }
    for (const Raw* window : root.children) {
      if (!window->shows() || (raw.window != nullptr && (!window->is_popup() || window == raw.window))) continue;
      window_ = &application_.handles.window(window->object);
      open_window(*window);
      add_children(*window);
      builder_.close();
      finish_window();
    }
    return {builder_.finish(), std::move(sources_)};
  }

 private:
  void finish_window() { window_->finish(builder_, !options_.is_sketch); }

  void open_window(const Raw& window) {
    Meaning meaning = meaning_of(window, toolkit_);
    is_active_ = window.has(State::active) || window.is_popup();
    if (window.has(State::active) && first_in(window, is_focused) == nullptr) meaning.flags |= focused;
    Node& node = open(window, std::move(meaning));
    if (!window.is_popup()) node.url = builder_.keep(Application::window_id(window.object, application_.pid()));
  }

  Node& open(const Raw& raw, Meaning meaning, Part part = Part::itself, const Raw* opener = nullptr) {
    // A container says that it has the focus when something in it has, and a window behind others keeps its own.
    const auto holds_focus = [](const Raw* child) { return first_in(*child, is_focused) != nullptr; };
    // So does an editor of Qt's, whose parts get no node.
    const bool is_whole = is(meaning.role, record | table_cell) || meaning.role == Role::textbox;
    if ((meaning.flags & focused) != 0 &&
        (!is_active_ || (!is_whole && std::ranges::any_of(raw.children, holds_focus))))
      meaning.flags &= ~focused;
    Node node{.role = meaning.role,
              .level = static_cast<std::uint8_t>(raw.level),
              .is_hidden = !raw.shows(),
              .flags = raw.shows() ? meaning.flags : (meaning.flags & ~(focused | modal | live)) | offscreen,
              .handle = window_->handle_of(stand_ins_.contains(&raw) ? stand_ins_.at(&raw) : raw.object,
                                           raw.parent->object, part),
              .name = builder_.keep(std::move(meaning.name)),
              .value = builder_.keep(std::move(meaning.value)),
              .description = builder_.keep(std::move(meaning.description)),
              .placeholder = builder_.keep(raw.placeholder),
              .url = builder_.keep(raw.url),
              .native_role = part == Part::itself ? native_name(raw.native) : "",
              .identifier = part == Part::itself ? builder_.keep(raw.identifier) : ""};
    if (place_ && raw.shows() && raw.box && !raw.box->empty()) node.bounds = place_(raw, *raw.box);
    sources_.push_back({node.handle, &raw, opener, node.role, node.flags});
    return builder_.open(node);
  }

  void add_leaf(const Raw& raw, Meaning meaning) {
    open(raw, std::move(meaning));
    builder_.close();
  }

  // It has no node, but what is in it must be known to lie there.
  void pass_over(const Raw& raw) { window_->handle_of(raw.object, raw.parent->object, Part::itself); }

  void add_children(const Raw& raw) {
    for (const Raw* child : raw.children) add(*child);
  }

  // Of a control's content, only what can be operated by itself, or says more than its name.
  void add_parts(const Raw& raw, std::string_view said) {
    for (const Raw* child : raw.children) {
      const Role role = child->role();
      const bool is_opener =
          role == Role::button && raw.role() != Role::listitem && (toolkit_ == Toolkit::gtk4 && is_in_opener_);
      if (child->shows() && (role == Role::generic || is_opener) && child->native != Native::scroll_pane) {
        pass_over(*child);
        add_parts(*child, said);
      } else if (!child->shows() || (role != Role::img && role != Role::cell &&
                                     (role != Role::text || !contains(said, trim(child->name))))) {
        const bool was_in_opener = std::exchange(is_in_opener_, false);
        add(*child);
        is_in_opener_ = was_in_opener;
      }
    }
  }

  // GTK 4 puts a button that has no meaning of its own into a combo box and into a tree's row.
  void add_parts_but_opener(const Raw& raw, std::string_view said) {
    const bool was_in_opener = std::exchange(is_in_opener_, true);
    add_parts(raw, said);
    is_in_opener_ = was_in_opener;
  }

  // What is hidden has no boxes and no states to rebuild a structure from, so it stays as the toolkit has it.
  void add_hidden(const Raw& raw) {
    if (!raw.is_read(options_.with_hidden)) return window_->hide(raw.object);
    open(raw, meaning_of(raw, toolkit_));
    add_children(raw);
    builder_.close();
  }

  void add(const Raw& raw) {
    if (!raw.shows()) return add_hidden(raw);
    if (raw.native == Native::scroll_bar) return;
    Meaning meaning = meaning_of(raw, toolkit_);
    const Role role = meaning.role;
    if (role == Role::option && raw.is_choice && choice_ == meaning.name) meaning.flags |= selected;
    if (role == Role::option && raw.is_choice && choice_ != meaning.name) meaning.flags &= ~selected;
    const bool is_bare = role == Role::generic && (meaning.flags & (all_states | unread)) == 0;
    if (is_bare && std::ranges::count_if(raw.children, &Raw::shows) < 2) {
      pass_over(raw);
      return add_children(raw);
    }
    if (role == Role::tablist) return add_tabs(raw, std::move(meaning));
    if (role == Role::combobox) return add_combo_box(raw, std::move(meaning));
    // GTK 4's menu button is a button around a button.
    if (role == Role::button && toolkit_ == Toolkit::gtk4 && !raw.children.empty() &&
        raw.children.front()->role() == Role::button)
      return add_menu_button(raw, std::move(meaning));
    if (role == Role::button && raw.has(State::expandable) &&
        (toolkit_ == Toolkit::gtk3 || toolkit_ == Toolkit::gtk4) && !raw.children.empty())
      return add_expander(raw, std::move(meaning));
    const std::vector<Row> rows =
        role == Role::listbox && toolkit_ == Toolkit::gtk4 ? rows_of_list(raw) : rows_of_table(raw);
    if (role == Role::listbox && !rows.empty() && toolkit_ == Toolkit::gtk4) meaning.role = Role::tree;
    const bool is_tree = meaning.role == Role::tree;
    const std::string_view said = open(raw, std::move(meaning)).name;
    if (!rows.empty()) {
      add_rows(rows, is_tree);
    } else if (is(role, control) && role != Role::listbox && toolkit_ != Toolkit::chromium) {
      add_parts(raw, said);
    } else if (role != Role::textbox && role != Role::searchbox && role != Role::slider) {
      add_children(raw);
    }
    builder_.close();
  }

  void add_tabs(const Raw& list, Meaning meaning) {
    const bool holds_pages = toolkit_ == Toolkit::gtk3;
    // A notebook that hides its tabs is only a box.
    if (holds_pages && std::ranges::none_of(list.children, [](const Raw* tab) {
          return tab->has(State::sensitive) || !tab->name.empty();
        })) {
      pass_over(list);
      for (const Raw* tab : list.children) {
        pass_over(*tab);
        add_children(*tab);
      }
      return;
    }
    open(list, std::move(meaning));
    for (const Raw* tab : list.children) {
      holds_pages && tab->native == Native::page_tab && tab->shows() ? add_leaf(*tab, meaning_of(*tab, toolkit_))
                                                                     : add(*tab);
    }
    builder_.close();
    for (const Raw* tab : list.children) {
      if (!holds_pages || tab->native != Native::page_tab) continue;
      const bool is_in_front = std::ranges::any_of(tab->children, &Raw::shows);
      // A hidden page has its panel too, so that refs into it hold when it comes to the front.
      const bool has_page = tab->shows() && (is_in_front || (options_.with_hidden && !tab->children.empty()));
      if (has_page) {
        Node& panel =
            open(*tab, {Role::tabpanel, invokable | (is_in_front ? 0U : offscreen), collapse_space(tab->name)},
                 Part::wrapper);
        panel.bounds.reset();
        panel.is_hidden = !is_in_front;
      }
      add_children(*tab);
      if (has_page) builder_.close();
    }
  }

  void add_combo_box(const Raw& box, Meaning meaning) {
    choice_ = meaning.value;
    if (first_in(box, [](const Raw& inner) { return inner.role() == Role::button && inner.has(State::focused); }) !=
        nullptr)
      meaning.flags |= focused;
    open(box, std::move(meaning));
    add_parts_but_opener(box, choice_);
    builder_.close();
  }

  void add_menu_button(const Raw& outer, Meaning meaning) {
    const Raw& inner = *outer.children.front();
    Meaning own = meaning_of(inner, toolkit_);
    if (own.name.empty()) own.name = std::move(meaning.name);
    const bool is_showing = std::ranges::any_of(std::span(outer.children).subspan(1), &Raw::shows);
    own.flags = (own.flags & ~(pressed | checkable)) | (is_showing ? expanded : collapsed);
    pass_over(outer);
    add_leaf(inner, std::move(own));
    for (const Raw* child : std::span(outer.children).subspan(1)) add(*child);
  }

  // As a disclosure on the web: a group, whose first child opens it.
  void add_expander(const Raw& raw, Meaning meaning) {
    std::vector<const Raw*> content(raw.children.begin(), raw.children.end());
    if (toolkit_ == Toolkit::gtk4 && !content.front()->children.empty()) {
      pass_over(*content.front());
      content.assign(content.front()->children.begin(), content.front()->children.end());
      if (meaning.name.empty()) meaning.name = words_in(*content.front());
      content.erase(content.begin());
    }
    open(raw, {Role::group, meaning.flags & (invokable | offscreen | unread), meaning.name}, Part::wrapper);
    const std::string name = meaning.name;
    add_leaf(raw, std::move(meaning));
    for (const Raw* child : content) {
      if (child->role() != Role::text || child->name != name) add(*child);
    }
    builder_.close();
  }

  Meaning meaning_of_row(const Row& row, Role role) const {
    Meaning meaning{role, invokable};
    const Raw& first = *row.cells.back();
    const auto add = [&](bool applies, std::uint32_t more) { meaning.flags |= applies ? more : 0U; };
    const auto any = [&](State state) {
      return std::ranges::any_of(row.cells, [&](const Raw* cell) { return cell->has(state); });
    };
    const bool is_sheet = first.is_in_sheet();
    add(!row.is_header() && !is_sheet && (any(State::selectable) || role == Role::treeitem), selectable);
    add(!is_sheet && any(State::selected), selected);
    add(role == Role::treeitem &&
            std::ranges::any_of(row.cells, [](const Raw* cell) { return first_in(*cell, is_focused) != nullptr; }),
        focused);
    add(!row.is_header() && std::ranges::none_of(row.cells, &Raw::is_enabled), disabled);
    add(std::ranges::all_of(row.cells, [](const Raw* cell) { return cell->sight != Sight::shown; }), offscreen);
    add(row.opener != nullptr, row.opener != nullptr && row.opener->has(State::expanded) ? expanded : collapsed);
    // A sheet's empty rows would fill the budget.
    add(first.is_unread || (options_.is_sketch && is_sheet && !any(State::focused) &&
                            std::ranges::all_of(row.cells, &std::string::empty, &Raw::text)),
        unread);
    return meaning;
  }

  void add_cell(const Raw& cell, const std::string& row_name, bool is_in_tree) {
    if (!cell.shows()) return window_->hide(cell.object);
    Meaning meaning = meaning_of(cell, toolkit_);
    const Raw* const box = first_in(cell, [](const Raw& inner) { return inner.role() == Role::checkbox; });
    if (!cell.children.empty() || meaning.name.empty())
      meaning = {box != nullptr ? Role::cell : meaning.role, meaning.flags, text_of_cell(cell)};
    meaning.flags &= is_in_tree ? ~(focused | checked | checkable) : ~0U;
    if (box != nullptr) meaning.flags &= ~(checked | checkable | mixed);
    if (meaning.name == row_name && is_in_tree) meaning.name.clear();
    const bool has_node = !is_in_tree || !meaning.name.empty();
    if (has_node) open(cell, std::move(meaning), Part::itself);
    if (box != nullptr) {
      Meaning tick = meaning_of(*box, toolkit_);
      tick.name = row_name;
      tick.flags &= ~focused;
      open(*box, std::move(tick), box == &cell ? Part::inner : Part::itself);
      builder_.close();
    }
    if (has_node) builder_.close();
  }

  // Qt makes new objects for a tree's cells whenever they are asked for. A row is known by the names down to it,
  // unless a sibling has the same.
  void name_by_ancestry(const std::vector<Row>& rows) {
    std::vector<std::string> paths;
    std::vector<std::string> ancestry;
    std::map<std::string, int> counts;
    for (const Row& row : rows) {
      ancestry.resize(static_cast<std::size_t>(row.depth));
      ancestry.push_back(quote(row.cells.front()->name));
      ++counts[paths.emplace_back(join(ancestry, "/"))];
    }
    for (std::size_t at = 0; at < rows.size(); ++at) {
      for (std::size_t column = 0; counts[paths[at]] == 1 && column < rows[at].cells.size(); ++column) {
        const Raw* const cell = rows[at].cells[column];
        stand_ins_[cell] = {cell->parent->object.path, std::to_string(column) + paths[at]};
      }
    }
  }

  // Of a sheet, a sketch leaves out the empty columns on the right.
  std::size_t columns_in_use(const std::vector<Row>& rows) const {
    if (!options_.is_sketch || !rows.back().cells.back()->is_in_sheet()) return std::string::npos;
    std::size_t width = 1;
    for (const Row& row : rows) {
      for (std::size_t column = width; column < row.cells.size(); ++column) {
        if (!row.cells[column]->text.empty() || is_focused(*row.cells[column])) width = column + 1;
      }
    }
    return width;
  }

  void add_rows(const std::vector<Row>& rows, bool is_tree) {
    const std::size_t outside = builder_.depth();
    const std::size_t width = columns_in_use(rows);
    if (is_tree && toolkit_ == Toolkit::qt) name_by_ancestry(rows);
    // LibreOffice makes new objects too, but names them after their places.
    for (const Row& row : rows) {
      for (const Raw* cell : row.cells) {
        if (cell->is_in_sheet()) stand_ins_[cell] = {cell->parent->name, cell->name};
      }
    }
    for (const Row& row : rows) {
      while (builder_.depth() > outside + static_cast<std::size_t>(row.depth)) builder_.close();
      if (std::ranges::none_of(row.cells, &Raw::shows)) continue;
      const auto has_words = [](const Raw* cell) {
        return cell->role() != Role::rowheader && !text_of_cell(*cell).empty();
      };
      const auto named = std::ranges::find_if(row.cells, has_words);
      const Raw& main = named == row.cells.end() ? *row.cells.back() : **named;
      const bool is_item = is_tree && !row.is_header();
      Meaning meaning = meaning_of_row(row, is_item ? Role::treeitem : Role::row);
      const std::string name = text_of_cell(main);
      if (is_item) meaning.name = name;
      Node& node = open(is_item ? main : *row.cells.back(), std::move(meaning), Part::wrapper, row.opener);
      node.native_role = is_item ? native_name(main.native) : "table row";
      if (!is_item && node.bounds && row.cells.front()->box)
        node.bounds = node.bounds->joined_with(place_(main, *row.cells.front()->box));
      for (const Raw* cell : std::span(row.cells).first(std::min(row.cells.size(), width))) {
        cell->native == Native::list_item ? add_parts_but_opener(*cell, name) : add_cell(*cell, name, is_item);
      }
    }
    while (builder_.depth() > outside) builder_.close();
  }

  Application& application_;
  Toolkit toolkit_;
  const CaptureOptions& options_;
  const Placer& place_;
  Handles::Window* window_ = nullptr;
  bool is_active_ = false;
  bool is_in_opener_ = false;
  std::string choice_;
  std::map<const Raw*, Object> stand_ins_;
  TreeBuilder builder_;
  std::vector<Source> sources_;
};
// NOLINTEND(misc-no-recursion)

}  // namespace

Shaped shape(Application& application, RawTree& raw, const CaptureOptions& options, const Placer& place) {
  std::vector<Object> open;
  for (const Raw* window : raw.root().children) {
    if (window->shows()) open.push_back(window->object);
  }
  application.handles.keep_windows(open);
  return Shaper(application, options, place).run(raw);
}

}  // namespace handrail::atspi
