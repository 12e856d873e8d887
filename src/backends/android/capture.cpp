#include "backends/android/capture.hpp"

#include <algorithm>

#include "backends/android/role_mapping.hpp"
#include "base/error.hpp"
#include "base/text.hpp"

namespace handrail::android {
namespace {

// A widget makes up to three nodes, and each window one more. The last two bits of a handle say which.
enum class Part : std::uint8_t { own, row, text, window };
constexpr unsigned part_bits = 2;
constexpr std::size_t max_gathered_bytes = 2000;

std::string number_text(std::string_view text) {
  const std::optional<double> number = parse_number(text);
  return number ? fmt::format("{}", *number) : "";
}

Handle handle_in(const Screen& screen, std::span<const std::uint32_t> documents, NodeIndex at, Part part) {
  return {documents[screen[at].window], screen[at].number << part_bits | static_cast<unsigned>(part)};
}

class WidgetBuilder {
 public:
  WidgetBuilder(const Screen& screen, std::vector<Window> windows, std::span<const std::uint32_t> documents,
                const CaptureOptions& options)
      : screen_(screen),
        windows_(std::move(windows)),
        mappings_(map_widgets(screen)),
        documents_(documents),
        options_(options) {}

  TreeBuilder run() {
    builder_.reserve(screen_.widgets.size() + 8);
    builder_.reading() = {.by_place = true, .is_estimate = !screen_.is_live()};
    link_widgets();
    open_root();
    for (const Window& window : windows_) {
      open_window(window);
      add_widgets(window.root);
      while (builder_.depth() > 1) builder_.close();
    }
    return std::move(builder_);
  }

 private:
  Handle handle_of(NodeIndex at, Part part = Part::own) const { return handle_in(screen_, documents_, at, part); }
  std::string_view keep(std::string_view text) { return text.empty() ? text : builder_.keep(collapse_space(text)); }

  // There are few of them, and many widgets.
  std::string_view keep_class(std::string_view name) {
    const auto [found, is_new] = classes_.try_emplace(name);
    return is_new ? found->second = keep(name) : found->second;
  }

  void link_widgets() {
    is_wanted_.resize(screen_.widgets.size());
    for (NodeIndex at = 0; at < screen_.widgets.size(); ++at) {
      const Widget& widget = screen_[at];
      if (widget.number == screen_.cursor) builder_.reading().cursor = handle_of(at);
      const std::uint32_t number = widget.read_before != 0 ? widget.read_before : widget.read_after;
      const std::optional<NodeIndex> other = number == 0 ? std::nullopt : screen_.find(number);
      if (!other) continue;
      builder_.reading().links.push_back({handle_of(at), handle_of(*other), widget.read_before != 0});
      is_wanted_[at] = is_wanted_[*other] = true;
    }
  }

  void open_root() {
    const Window& main = windows_.front();
    const std::string_view package = screen_[main.root].package;
    const bool has_title = !main.title.empty() && main.kind != Window::Kind::floating;
    Rect all;
    for (const Window& window : windows_) all = all.joined_with(screen_[window.root].box.value_or(Rect()));
    builder_.open({.role = Role::application,
                   .flags = has_native_actions,
                   .handle = {documents_[screen_[main.root].window], 0},
                   .name = keep(has_title ? main.title : package),
                   .url = has_title ? builder_.keep(fmt::format("android-app://{}", package)) : "",
                   .bounds = all.empty() ? std::nullopt : std::optional(all)});
  }

  void open_window(const Window& window) {
    Node node{.role = Role::window,
              .reader_mode = ReaderMode::silent,
              .flags = has_native_actions,
              .handle = handle_of(window.root, Part::window)};
    node.bounds = screen_[window.root].box;
    if (window.kind == Window::Kind::floating) {
      const NodeIndex end = std::min(screen_[window.root].end, window.root + 3);
      const auto is_choice = [](const Mapping& each) { return each.role == Role::menu || each.role == Role::listbox; };
      if (std::any_of(&mappings_[window.root], &mappings_[end - 1] + 1, is_choice)) return;
      node.role = Role::dialog;
      if (windows_.front().kind == Window::Kind::floating) node.flags |= modal;
      node.name = keep(dialog_title(window));
    } else if (&window == &windows_.front()) {
      return;
    } else if (window.title.empty()) {
      node.name = keep(window.kind == Window::Kind::keyboard ? "Keyboard" : screen_[window.root].package);
    } else {
      node.name = keep(window.title);
    }
    if (window.kind == Window::Kind::keyboard && hides_views(window))
      node.description = "hides part of the application; `press Back` closes it";
    builder_.open(node);
  }

  bool hides_views(const Window& window) const {
    const Rect box = window.box.value_or(screen_[window.root].box.value_or(Rect()));
    return std::ranges::any_of(screen_.widgets, [&](const Widget& each) {
      return each.window == 0 && each.is(Trait::invisible) && !each.box.value_or(Rect()).clipped_to(box).empty();
    });
  }

  std::string_view dialog_title(const Window& window) const {
    for (NodeIndex at = window.root; at < screen_[window.root].end; ++at) {
      if (screen_[at].short_id() == "alertTitle") return screen_[at].text;
    }
    return window.title;
  }

  // A wrapper stays if it groups several widgets, since that is how a ref's row is found.
  bool is_kept(NodeIndex at) const {
    const Widget& widget = screen_[at];
    const Mapping& mapping = mappings_[at];
    const bool groups = widget.end > at + 1 && screen_[at + 1].end != widget.end;
    return mapping.shows && (mapping.role != Role::generic || mapping.reader_mode == ReaderMode::merges_children ||
                             groups || !widget.id.empty() || is_wanted_[at] || widget.number == screen_.cursor);
  }

  void add_widgets(NodeIndex root) {
    std::vector<NodeIndex> ends;
    for (NodeIndex at = root; at < screen_[root].end; ++at) {
      for (; !ends.empty() && ends.back() <= at; ends.pop_back()) builder_.close();
      if (!is_kept(at)) continue;
      const Node node = node_of(at);
      if (mappings_[at].is_row && node.role != Role::listitem) {
        builder_.open({.role = Role::listitem,
                       .reader_mode = ReaderMode::silent,
                       .flags = node.flags & (has_native_actions | offscreen),
                       .handle = handle_of(at, Part::row),
                       .bounds = node.bounds});
        ends.push_back(screen_[at].end);
      }
      builder_.open(node);
      ends.push_back(screen_[at].end);
      add_visible_text(at, node);
    }
  }

  // A description replaces the text for a screen reader, but the text is what shows.
  void add_visible_text(NodeIndex at, const Node& node) {
    const Widget& widget = screen_[at];
    if (widget.text.empty() || widget.description.empty() || (node.has(editable) && node.role != Role::slider)) return;
    const std::string_view text = keep(widget.text);
    if (contains(node.name, text) || node.value == text) return;
    builder_.open({.role = Role::text,
                   .reader_mode = ReaderMode::silent,
                   .flags = node.flags & (has_native_actions | offscreen),
                   .handle = handle_of(at, Part::text),
                   .name = text,
                   .bounds = node.bounds});
    builder_.close();
  }

  // As TalkBack reads a container: all that is in it and cannot be operated by itself.
  std::string_view words_inside(NodeIndex at) {
    std::string words;
    bool was_described = false;
    for (NodeIndex inner = at + 1; inner < screen_[at].end && words.size() < max_gathered_bytes; ++inner) {
      const Widget& widget = screen_[inner];
      const Mapping& mapping = mappings_[inner];
      const bool is_apart = mapping.is_operable || widget.is(Trait::scrollable) || mapping.role == Role::list;
      const bool is_described = !trim(widget.description).empty();
      const std::string said =
          mapping.shows && !is_apart ? collapse_space(is_described ? widget.description : widget.text) : "";
      // An icon often repeats the label beside it.
      const bool is_echo = (is_described || was_described) && (words == said || words.ends_with(", " + said));
      if (!said.empty() && !is_echo) words += (words.empty() ? "" : ", ") + said;
      if (!said.empty()) was_described = is_described;
      if (is_apart || is_described) inner = widget.end - 1;
    }
    return builder_.keep(std::move(words));
  }

  Node node_of(NodeIndex at) {
    const Widget& widget = screen_[at];
    const Mapping& mapping = mappings_[at];
    Node node{
        .role = mapping.role, .reader_mode = mapping.reader_mode, .flags = mapping.flags, .handle = handle_of(at)};
    node.native_role = keep_class(widget.class_name);
    if (!node.has(offscreen)) node.bounds = widget.box;
    if (options_.urls) node.url = keep(widget.url);
    if (options_.identifiers) node.identifier = keep(widget.id);
    if (node.role == Role::generic) return node;
    node.name = keep(widget.description);
    if (node.name.empty()) node.name = keep(widget.label);
    if (node.role == Role::textbox || node.role == Role::searchbox) {
      node.value = widget.secret_length != 0 ? secret_mask : builder_.keep(std::string(widget.text));
      (node.name.empty() ? node.name : node.placeholder) = keep(widget.hint);
    } else if (node.role == Role::combobox) {
      node.value = widget.text.empty() ? words_inside(at) : keep(widget.text);
    } else {
      if (trim(widget.description).empty() && !trim(widget.text).empty()) node.name = keep(widget.text);
      if (!widget.progress.empty()) node.value = builder_.keep(number_text(widget.progress));
      // A switch's state description only repeats "on" or "off".
      if (node.value.empty() && !node.has(checkable | selectable)) node.value = keep(widget.state);
    }
    const bool reads_content = (mapping.is_operable && node.role != Role::combobox) || node.role == Role::heading;
    if (node.name.empty() && reads_content) node.name = words_inside(at);
    node.description = keep(widget.error);
    if (node.name.empty() && node.description.empty() && mapping.is_operable)
      node.description = keep(widget.short_id());
    if (node.role == Role::heading) node.level = level_of(at);
    return node;
  }

  // WebView says "heading 2".
  std::uint8_t level_of(NodeIndex at) const {
    const std::string_view words = screen_[at].role_description;
    if (!words.empty() && is_digit(words.back())) return static_cast<std::uint8_t>(words.back() - '0');
    return mappings_[screen_[at].parent].role == Role::toolbar ? 1 : 2;
  }

  const Screen& screen_;
  std::vector<Window> windows_;
  std::vector<Mapping> mappings_;
  std::span<const std::uint32_t> documents_;
  const CaptureOptions& options_;
  std::vector<bool> is_wanted_;
  boost::unordered_flat_map<std::string_view, std::string_view> classes_;
  TreeBuilder builder_;
};

}  // namespace

Tree Capture::shape(const CaptureOptions& options) {
  window_documents_.clear();
  for (const Window& window : screen.windows) {
    const Hash key = screen.is_live() ? mix(static_cast<Hash>(screen.connection), static_cast<Hash>(window.id))
                                      : mix(hash_of(screen[window.root].package), static_cast<Hash>(window.kind));
    const auto [found, is_new] = documents_.try_emplace(key);
    window_documents_.push_back(is_new ? found->second = new_document_number() : found->second);
  }
  std::vector<Window> windows = screen.windows;
  if (covers) std::erase_if(windows, std::not_fn(covers));
  TreeBuilder builder = WidgetBuilder(screen, std::move(windows), window_documents_, options).run();
  const bool is_hidden = screen.windows.front().kind == Window::Kind::floating;
  if (!is_hidden) behind_.clear();
  for (const Handle handle : behind_) builder.add_hidden(handle);
  widgets_.clear();
  widgets_.reserve(screen.widgets.size());
  for (NodeIndex at = 0; at < screen.widgets.size(); ++at) {
    widgets_.emplace(handle_of(at).key() >> part_bits, at);
    if (!is_hidden && screen[at].window == 0) behind_.push_back(handle_of(at));
  }
  return builder.finish();
}

Handle Capture::handle_of(NodeIndex widget) const { return handle_in(screen, window_documents_, widget, Part::own); }

std::optional<NodeIndex> Capture::widget_of(Handle handle) const {
  const auto found = widgets_.find(handle.key() >> part_bits);
  return found == widgets_.end() ? std::nullopt : std::optional(found->second);
}

std::optional<AndroidView> Capture::native_of(Handle handle) const {
  const std::optional<NodeIndex> at = handle.element % (1U << part_bits) == 0 ? widget_of(handle) : std::nullopt;
  return at ? std::optional(view_of(screen, *at)) : std::nullopt;
}

}  // namespace handrail::android
