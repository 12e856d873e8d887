#include "handrail/accessibility_tree.hpp"

#include <algorithm>

#include "engine/actions.hpp"
#include "os/system_name.hpp"

#include "library/desktop_connection.hpp"
#include "library/engine.hpp"
#include "library/nodes.hpp"
#include "library/ref_ids.hpp"

namespace handrail {
namespace {

using Work = std::function<void(Session&, Deadline)>;

CaptureOptions in_detail(std::function<std::vector<NodeIndex>(const Tree&)> only_for = {}) {
  return {.bounds = true, .identifiers = true, .only_for = std::move(only_for)};
}

// Whether a click on it goes to something that says it takes clicks.
bool is_operable(const Element& element) {
  const Tree& tree = element.tree();
  for (NodeIndex at = element.index; at != 0; at = tree[at].parent) {
    const Node& node = tree[at];
    if (is(node.role, control | table_cell) || node.has(clickable | selectable | label_text | expanded | collapsed))
      return true;
  }
  return false;
}

// Text that changes by itself is not a menu opening.
bool has_new_elements(const View& before, const Tree& now) {
  for (NodeIndex at = 1; at < now.size(); ++at) {
    const std::optional<NodeIndex> was = before.find(now[at].handle);
    if (!now[at].is_hidden && (!was || before.tree[*was].is_hidden) &&
        (is(now[at].role, control | record | scope) || now[at].has(clickable | delegating)))
      return true;
  }
  return false;
}

Window foreground_window() {
  const Machine machine = Machine::local();
  if (const std::optional<Window> window = machine.focused_window()) return *window;
  throw Error(Code::window_not_found, "No window that can be read has the focus",
              "Focus one, or take the tree of an instance or a window.");
}

}  // namespace

class AccessibilityTree::State {
 public:
  // `enter` calls its work with the tree's session, which no other thread uses meanwhile.
  explicit State(std::function<void(const Work&)> enter) : enter_(std::move(enter)) {}

  void use(const Work& work) {
    const std::scoped_lock lock(mutex_);
    try {
      enter_(work);
    } catch (const Error& error) {
      throw Error(error.code, ids_.reworded(error.message), ids_.reworded(error.suggestion));
    }
  }

  void clear() {
    const std::scoped_lock lock(mutex_);
    ids_.clear();
  }

  void act(RefId id, const std::function<void(ActionRun&, const Target&)>& action) {
    use([&](Session& session, Deadline deadline) {
      ActionRun run(session, {deadline, default_timeout}, Format::text);
      action(run, target_of(id));
    });
  }

  // The rest may be called only within use().
  Target target_of(RefId id) const { return Target(ids_.ref_of(id)); }

  std::vector<AccessibilityNode> nodes_at(Session& session, View& view, const std::vector<NodeIndex>& places) {
    std::vector<AccessibilityNode> nodes;
    nodes.reserve(places.size());
    for (const NodeIndex at : places) {
      nodes.push_back(library::node_of(view, at, session.as<DesktopApp>() != nullptr));
      nodes.back().ref_id = ids_.assign(session.refs.assign(view, at));
    }
    ids_.trim(view);
    return nodes;
  }

 private:
  std::function<void(const Work&)> enter_;
  std::mutex mutex_;
  library::RefIds ids_;
};

AccessibilityTree::AccessibilityTree(std::shared_ptr<State> state) : state_(std::move(state)) {}
AccessibilityTree::AccessibilityTree() : AccessibilityTree(from_window(foreground_window())) {}

AccessibilityTree AccessibilityTree::from_instance(const Instance& instance) {
  const std::vector<Window> windows = instance.windows();
  if (windows.empty())
    throw Error(Code::window_not_found, "Instance has no visible top-level window",
                "Check that it still runs, and wait for a window.");
  const Window& first = windows.front();
  // There it is the whole application, with its menu bar.
  if (os::system_name() == "macos" && !first.connection_->is_device())
    return from_window(Window(first.connection_, first.app_, ""));
  return from_window(first);
}

AccessibilityTree AccessibilityTree::from_window(const Window& window) {
  // Its backend shares the desktop connection, so it must be destroyed under that connection's lock.
  const std::shared_ptr<Session> session(new Session{}, [connection = window.connection_](Session* ended) {
    const auto lock = connection->acquire();
    delete ended;
  });
  session->sees_hidden = true;
  return AccessibilityTree(std::make_shared<State>([window, session](const Work& work) {
    window.connection_->use([&](Desktop& desktop, Deadline deadline) {
      if (!session->has_target())
        session->bind_other(desktop.bind(desktop.resolve({window.app_, window.id_}, deadline), deadline), 0);
      work(*session, deadline);
    });
  }));
}

AccessibilityTree AccessibilityTree::from_session(const Client& client) {
  return AccessibilityTree(std::make_shared<State>([client, &host = client.engine_->host()](const Work& work) {
    host.acquire(client.session_, Deadline(library::call_time),
                 [&](SessionState& state) { work(state.session, Deadline(library::call_time)); });
  }));
}

AccessibilityTree AccessibilityTree::from_page(const std::string& url, Value::Object options) {
  const Client client = Client::in_process();
  options.emplace_back("url", url);
  client.text("open", options);
  return from_session(client);
}

std::string AccessibilityTree::window_title() const {
  std::string title;
  try {
    state_->use([&](Session& session, Deadline deadline) {
      const ViewPtr view = session.capture({.viewport_only = true}, deadline);
      const bool is_whole_app = session.as<DesktopApp>() != nullptr && view->tree[0].role == Role::application;
      title = is_whole_app ? session.as<DesktopApp>()->front_window().title : std::string(view->tree[0].name);
    });
  } catch (const Error&) {
    return "";
  }
  return title;
}

AccessibilityNode AccessibilityTree::snapshot(bool visible_only) const {
  AccessibilityNode root;
  state_->use([&](Session& session, Deadline deadline) {
    const ViewPtr view = session.capture(in_detail(), deadline);
    const std::vector<NodeIndex> places = library::outline_of(view->tree, visible_only);
    root = library::nest(view->tree, places, state_->nodes_at(session, *view, places));
  });
  return root;
}

std::vector<AccessibilityNode> AccessibilityTree::find(TraversalOrder order, const Filter& filter) const {
  clear_refs();
  std::vector<AccessibilityNode> found;
  state_->use([&](Session& session, Deadline deadline) {
    const auto matches = [&](const Tree& tree) { return library::search(tree, order, filter); };
    // It takes every box to tell what is visible.
    const ViewPtr view = session.capture(filter.visible_only ? in_detail() : in_detail(matches), deadline);
    found = state_->nodes_at(session, *view, matches(view->tree));
  });
  return found;
}

std::vector<AccessibilityNode> AccessibilityTree::find_by_description(const std::string& description) const {
  clear_refs();
  std::vector<AccessibilityNode> found;
  state_->use([&](Session& session, Deadline deadline) {
    const ViewPtr view = session.capture(in_detail(), deadline);
    found = state_->nodes_at(session, *view, library::described_as(*view, description));
  });
  return found;
}

void AccessibilityTree::clear_refs() const { state_->clear(); }

void AccessibilityTree::activate(RefId ref) const {
  state_->act(ref, [](ActionRun& run, const Target& target) {
    // A page need not say what takes clicks, but an application does.
    if (const Element element = run.find(target); element.node().has(has_native_actions) && !is_operable(element))
      unsupported(element, "cannot be activated", "Pass the ref of a control.");
    actions::click(run, target, {});
  });
}

void AccessibilityTree::set_value(RefId ref, const std::string& value) const {
  state_->act(ref, [&](ActionRun& run, const Target& target) {
    const Element element = run.find_opener(target);
    const bool is_choice =
        element.node().role == Role::combobox && (!element.node().has(editable) || element.node().has(readonly));
    is_choice ? actions::select(run, target, {value}) : actions::fill(run, target, value);
  });
}

void AccessibilityTree::toggle(RefId ref) const { state_->act(ref, actions::toggle); }

void AccessibilityTree::select(RefId ref) const {
  state_->act(ref, [](ActionRun& run, const Target& target) {
    // GTK 4 calls its radio buttons check boxes.
    const bool is_box = run.find(target).node().role == Role::checkbox;
    is_box ? actions::set_checked(run, target, true) : actions::select(run, target, {});
  });
}

void AccessibilityTree::expand_collapse(RefId ref) const {
  state_->act(ref, [](ActionRun& run, const Target& target) {
    const Element element = run.find_opener(target);
    const NodeIndex holder = actions::state_holder(element, expanded | collapsed).value_or(element.index);
    actions::set_expanded(run, target, !run.hides_subject() && !element.tree()[holder].has(expanded));
  });
}

void AccessibilityTree::focus_element(RefId ref) const { state_->act(ref, actions::focus); }
void AccessibilityTree::scroll_into_view(RefId ref) const { state_->act(ref, actions::reveal); }

void AccessibilityTree::show_menu(RefId ref) const {
  state_->act(ref, [](ActionRun& run, const Target& target) {
    run.deliver(target, [](const Element&) { return Click{.button = Button::right, .is_pointerless = true}; });
    const ViewPtr before = run.subject().view;
    // A browser dialog leaves no view, and counts as a response too.
    if (run.observe() && !run.await([&](const ViewPtr& now) { return has_new_elements(*before, now->tree); }))
      run.fail(run.subject().mention() + " took the request for its menu, but showed none",
               "If a right-click opens one, click the centre of its bounds.");
  });
}

BoundingBox AccessibilityTree::get_bounds(RefId ref) const {
  BoundingBox box;
  state_->use([&](Session& session, Deadline deadline) {
    const Element element = session.resolve(state_->target_of(ref), {.bounds = true}, deadline);
    if (!element.node().bounds) unsupported(element, "has no box now", "Scroll it into view, or open what holds it.");
    box = library::box_of(*element.node().bounds);
  });
  return box;
}

std::vector<std::string> AccessibilityTree::get_supported_actions(RefId ref) const {
  std::vector<std::string> names;
  state_->use([&](Session& session, Deadline deadline) {
    const Element element = session.resolve(state_->target_of(ref), {}, deadline);
    const Node& node = element.node();
    const bool is_in_menu = is(node.role, menu_command);
    const std::vector<std::string> commands = actions::supported_by(element);
    const auto add = [&](const char* command, const char* name, bool applies = true) {
      const bool is_shut_away = node.is_hidden && !is_in_menu && std::string_view(command) != "fill";
      if (applies && !is_shut_away && std::ranges::count(commands, command) != 0) names.emplace_back(name);
    };
    add("click", "activate", is_operable(element));
    add(node.role == Role::combobox && !node.has(editable) ? "select" : "fill", "set_value");
    add("toggle", "toggle", node.has(checkable) && node.role != Role::radio && node.role != Role::menuitemradio);
    add("select", "select", node.has(selectable | checkable));
    add("expand", "expand_collapse");
    // simulang's word for it is not known.
    for (const char* name : {"focus", "set_focus"}) add("focus", name, !node.is_hidden);
    add("scroll", "scroll_into_view", !node.is_hidden);
    add("menu", "show_menu",
        element.index != 0 && session.as<LiveBackend>() != nullptr &&
            session.live().ask(node.handle, {Question::Kind::has_menu}, deadline) == true);
  });
  return names;
}

}  // namespace handrail
