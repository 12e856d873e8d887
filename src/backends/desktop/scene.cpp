#include "backends/desktop/scene.hpp"

#include <tuple>
#include <utility>

#include "backends/desktop/naming.hpp"
#include "base/text.hpp"

namespace handrail::desktop {
namespace {

constexpr std::size_t max_gathered_bytes = 300;

void link_parents(Widget& root) {
  for (std::vector<Widget*> pending{&root}; !pending.empty();) {
    Widget* const widget = pending.back();
    pending.pop_back();
    for (Widget& child : widget->children) {
      child.parent = widget;
      child.is_hidden = child.is_hidden || widget->is_hidden;
      pending.push_back(&child);
    }
  }
}

Hash digest_of(const std::list<Surface>& surfaces) {
  Hash digest = 0;
  for (const Surface& surface : surfaces) {
    first_in(surface.root, [&](const Widget& each) {
      if (!each.is_hidden)
        digest = mix(mix(mix(digest, each.key), mix(hash_of(each.name), hash_of(each.value))),
                     mix(each.flags, static_cast<Hash>(each.box.y)));
      return false;
    });
  }
  return digest;
}

bool is_operable(const Widget& widget) { return is(widget.role, control) || widget.role == Role::menu; }

// For a row or a button that has its words in its parts.
std::string words_in(const Widget& root) {
  std::vector<std::string> words;
  std::size_t bytes = 0;
  for (std::vector<const Widget*> pending{&root}; !pending.empty() && bytes < max_gathered_bytes;) {
    const Widget& widget = *pending.back();
    pending.pop_back();
    if (&widget != &root &&
        (widget.is_hidden || is(widget.role, record) || (is_operable(widget) && widget.role != Role::textbox)))
      continue;
    const std::string& said = widget.role == Role::textbox ? widget.value : widget.name;
    if (!said.empty() && widget.role != Role::img && !widget.has(secure)) {
      bytes += words.emplace_back(said).size();
      // A tree's row goes by its first column.
      if (root.role == Role::treeitem) break;
      continue;
    }
    for (auto child = widget.children.rbegin(); child != widget.children.rend(); ++child) pending.push_back(&*child);
  }
  return join(words, " ");
}

}  // namespace

// NOLINTBEGIN(misc-no-recursion): as deep as `max_widget_depth`.
class Scene::Shaper {
 public:
  Shaper(Scene& scene, const CaptureOptions& options) : scene_(scene), options_(options) {}

  Tree run() {
    if (!scene_.is_one_window()) {
      builder_.open({.role = Role::application,
                     .flags = invokable,
                     .handle = scene_.root_,
                     .name = builder_.keep(scene_.app_.name)});
      scene_.sources_[scene_.root_.key()] = {};
    }
    std::map<std::string, Numbers> kept;
    for (const Surface& surface : scene_.surfaces_) {
      surface_ = &surface;
      Numbers& numbers = scene_.numbers_[surface.window.info.id];
      numbers_ = &numbers;
      // A key that has been missed once may come back as another element's.
      earlier_ = std::exchange(numbers.by_key, {});
      add_window(surface);
      kept.emplace(surface.window.info.id, std::move(numbers));
    }
    scene_.numbers_ = std::move(kept);
    return builder_.finish();
  }

 private:
  void add_window(const Surface& surface) {
    const Widget& root = surface.root;
    const bool is_root = builder_.depth() == 0;
    const Window& window = surface.window;
    if (window.kind != Window::Kind::normal) return add(root, "");
    Node& node = open(root);
    if (!is(node.role, dialog_box)) node.role = Role::window;
    node.url = builder_.keep(window.info.id);
    if (window.is_modal) node.flags |= modal;
    if (window.info.focused && first_in(root, [](const Widget& each) { return each.has(focused); }) == nullptr)
      node.flags |= focused;
    add_children(root, "");
    if (!is_root) builder_.close();
  }

  Handle handle_of(const Widget& widget) {
    // A provider may give two elements one key.
    Hash key = widget.key;
    while (numbers_->by_key.contains(key))
      key = mix(key, widget.parent != nullptr ? widget.parent->key + numbers_->by_key.size() : 1);
    const auto known = earlier_.find(key);
    return {numbers_->document, numbers_->by_key[key] = known != earlier_.end() ? known->second : ++numbers_->last};
  }

  Node& open(const Widget& widget) {
    const bool takes_words = widget.name.empty() && is(widget.role, named_by_content);
    const bool holds_secret =
        widget.secret_length ? *widget.secret_length > 0
                             : scene_.written_secrets.contains(widget.key) && scene_.written_secrets.at(widget.key);
    Node node{.role = widget.role,
              .level = static_cast<std::uint8_t>(widget.level),
              .is_hidden = widget.is_hidden,
              .flags = widget.flags | invokable | (widget.is_hidden ? offscreen : 0U),
              .handle = handle_of(widget),
              .name = builder_.keep(takes_words ? words_in(widget) : widget.name),
              .value = widget.has(secure) ? (holds_secret ? secret_mask : "") : builder_.keep(widget.value),
              .description = builder_.keep(widget.description == widget.name ? "" : widget.description),
              .placeholder = builder_.keep(widget.placeholder),
              .url = options_.urls ? builder_.keep(widget.url) : "",
              .native_role = builder_.keep(widget.native_role),
              .identifier = options_.identifiers ? builder_.keep(widget.identifier) : ""};
    // A window behind others keeps a focus of its own, and a container claims that of what is in it.
    const bool is_active = surface_->window.info.focused || surface_->window.kind != Window::Kind::normal;
    if (node.has(focused) && (!is_active || first_in(widget, [&](const Widget& each) {
                                              return &each != &widget && each.has(focused) && is_operable(each);
                                            }) != nullptr))
      node.flags &= ~focused;
    if ((options_.bounds || options_.is_sketch) && !widget.box.empty() && !widget.is_hidden) node.bounds = widget.box;
    scene_.sources_[node.handle.key()] = {&widget, surface_};
    return builder_.open(node);
  }

  void add_children(const Widget& widget, std::string_view said) {
    for (const Widget& child : widget.children) add(child, said);
  }

  // The systems put a tab's page inside the tab, or beside it in the list.
  void add_tabs(const Widget& list) {
    std::vector<const Widget*> pages;
    open(list);
    for (const Widget& child : list.children) {
      if (child.role != Role::tab) {
        pages.push_back(&child);
        continue;
      }
      const std::string_view name = open(child).name;
      for (const Widget& part : child.children) {
        const bool is_in_tab = !part.box.empty() && child.box.holds(part.box.centre());
        is_in_tab || part.name == name ? add(part, name) : pages.push_back(&part);
      }
      builder_.close();
    }
    builder_.close();
    for (const Widget* page : pages) add(*page, "");
  }

  // `said` is the name of the control that it is a part of.
  void add(const Widget& widget, std::string_view said) {
    const Role role = widget.role;
    if (role == Role::scrollbar) return;
    if (widget.is_hidden && !options_.with_hidden) {
      first_in(widget, [&](const Widget& each) { return builder_.conceal(handle_of(each)), false; });
      return;
    }
    const bool is_echo = !said.empty() && widget.children.empty() &&
                         (role == Role::img || (role == Role::text && contains(said, widget.name)));
    if (is_echo || (role == Role::text && widget.name.empty() && widget.children.empty())) return;
    const bool is_wrapper = role == Role::generic || (role == Role::cell && !said.empty());
    if (is_wrapper && widget.name.empty() && !widget.has(all_states) && (widget.children.size() < 2 || !said.empty()))
      return add_children(widget, said);
    if (role == Role::tablist) return add_tabs(widget);
    const std::string_view name = open(widget).name;
    const bool is_whole = role == Role::textbox || role == Role::searchbox || role == Role::slider ||
                          role == Role::spinbutton || role == Role::progressbar;
    for (const Widget& child : widget.children) {
      // A combo box's own button and text are the box again.
      const bool is_part = role == Role::combobox && (child.role == Role::button || child.role == Role::text);
      if ((!is_whole || child.role == Role::menu) && !is_part)
        add(child, is(role, named_by_content | table_cell) ? name : "");
    }
    builder_.close();
  }

  Scene& scene_;
  const CaptureOptions& options_;
  TreeBuilder builder_;
  const Surface* surface_ = nullptr;
  Numbers* numbers_ = nullptr;
  boost::unordered_flat_map<Hash, std::uint32_t> earlier_;
};
// NOLINTEND(misc-no-recursion)

std::list<Surface> Scene::read(const std::vector<Window>& windows, bool with_hidden, Deadline deadline) const {
  std::list<Surface> surfaces;
  // From the back, so that a window keeps its place in the text when a dialog or a menu opens.
  for (auto window = windows.rbegin(); window != windows.rend(); ++window) {
    if (!covers(*window)) continue;
    std::optional<Widget> root = platform_.read(*window, with_hidden, deadline);
    if (!root) continue;
    link_parents(
        surfaces
            .emplace(window->info.id == window_ ? surfaces.begin() : surfaces.end(), Surface{*window, std::move(*root)})
            ->root);
  }
  const bool lacks_target = surfaces.empty() || (is_one_window() && surfaces.front().window.info.id != window_);
  if (lacks_target && !platform_.is_running(app_)) report_quit();
  if (lacks_target && is_one_window())
    throw Error(Code::window_not_found, "The window has closed", "`windows` lists those that are open.");
  return surfaces;
}

std::list<Surface> Scene::read(bool with_hidden, Deadline deadline) const {
  return read(platform_.windows(app_, deadline), with_hidden, deadline);
}

Tree Scene::capture(const CaptureOptions& options, Deadline deadline) {
  if (!options.selector.empty()) reject_selector();
  sources_.clear();
  // The earlier reading lasts until this one is made, which is how macOS tells that two elements are the same.
  windows_ = platform_.windows(app_, deadline);
  surfaces_ = read(windows_, options.with_hidden, deadline);
  digest_ = digest_of(surfaces_);
  return Shaper(*this, options).run();
}

bool Scene::has_changed(Hash& digest, Deadline deadline) const {
  const Hash now = digest_of(read(false, deadline));
  return std::exchange(digest, now) != now;
}

Source Scene::source_of(Handle handle) const {
  const auto found = sources_.find(handle.key());
  if (found == sources_.end()) throw Error(Code::stale_ref, "The element is gone", "Run `snapshot` for current refs.");
  return found->second;
}

const Surface& Scene::front() const {
  const Surface* best = nullptr;
  const auto rank = [](const Surface& each) { return std::tuple(each.window.is_modal, each.window.info.focused); };
  for (const Surface& each : surfaces_) {
    if (each.window.kind == Window::Kind::normal && (best == nullptr || rank(each) >= rank(*best))) best = &each;
  }
  if (best == nullptr)
    throw Error(Code::window_not_found, quote_brief(app_.name) + " has no window",
                "Wait for one, or `launch` it again.");
  return *best;
}

}  // namespace handrail::desktop
