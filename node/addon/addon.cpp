// The C++ library's AccessibilityTree and Machine, as the flat functions of node/src/native.ts.
#include "binding.hpp"

namespace handrail::node {

Napi::Value to_js(Napi::Env env, const BoundingBox& box) {
  Napi::Object object = Napi::Object::New(env);
  object["left"] = box.left;
  object["top"] = box.top;
  object["right"] = box.right;
  object["bottom"] = box.bottom;
  return object;
}

// NOLINTNEXTLINE(misc-no-recursion): as deep as the tree, which is bounded.
Napi::Value to_js(Napi::Env env, const AccessibilityNode& node) {
  Napi::Object object = Napi::Object::New(env);
  object["role"] = static_cast<int>(node.role);
  object["name"] = node.name;
  object["className"] = node.class_name;
  object["localizedControlType"] = node.localized_control_type;
  object["description"] = node.description;
  object["overallDescription"] = node.overall_description;
  object["helpText"] = node.help_text;
  object["value"] = node.value;
  object["automationId"] = node.automation_id;
  object["isEnabled"] = node.is_enabled;
  object["boundingBox"] = to_js(env, node.bounding_box);
  object["children"] = to_js(env, node.children);
  object["refId"] = node.ref_id;
  return object;
}

namespace {

void export_tree(Exports& exports) {
  using Tree = AccessibilityTree;
  exports.add("treeOfForeground", [] { return Tree(); });
  exports.add("treeOfInstance", &Tree::from_instance);
  exports.add("treeOfWindow", &Tree::from_window);
  exports.add("treeOfSession", &Tree::from_session);
  exports.add("treeTitle", &Tree::window_title);
  exports.add("snapshot", &Tree::snapshot);
  exports.add("find",
              [](const Tree& tree, TraversalOrder order, std::optional<AriaRole> role, std::optional<std::string> name,
                 bool visible_only, std::optional<std::size_t> max_results, bool collapse_structural) {
                return tree.find(order, {role, std::move(name), visible_only, max_results, collapse_structural});
              });
  exports.add("findByDescription", &Tree::find_by_description);
  exports.add("clearRefs", &Tree::clear_refs);
  exports.add("activate", &Tree::activate);
  exports.add("setValue", &Tree::set_value);
  exports.add("toggle", &Tree::toggle);
  exports.add("select", &Tree::select);
  exports.add("expandCollapse", &Tree::expand_collapse);
  exports.add("focusElement", &Tree::focus_element);
  exports.add("scrollIntoView", &Tree::scroll_into_view);
  exports.add("showMenu", &Tree::show_menu);
  exports.add("getBounds", &Tree::get_bounds);
  exports.add("getSupportedActions", &Tree::get_supported_actions);
  exports.add("roleWord", [](AriaRole role) { return std::string(aria_role_to_string(role)); });
}

void export_machine(Exports& exports) {
  exports.add("localMachine", &Machine::local);
  exports.add("androidMachine", &Machine::android);
  exports.add("machineOs", &Machine::os);
  exports.add("machineId", &Machine::id);
  exports.add("foregroundApp", &Machine::foreground_app);
  exports.add("app", &Machine::app);
  exports.add("fuzzyApp", &Machine::fuzzy_app);
  exports.add("defaultBrowser", &Machine::default_browser);
  exports.add("apps", &Machine::apps);
  exports.add("machineWindows", &Machine::windows);
  exports.add("focusedWindow", &Machine::focused_window);
  exports.add("windowAtPoint", &Machine::window_at_point);

  exports.add("appName", &App::canonical_name);
  exports.add("appTarget", &App::launch_target);
  exports.add("openApp", &App::open);

  exports.add("instancePid", &Instance::pid);
  exports.add("instanceWindows", &Instance::windows);
  exports.add("isRunning", &Instance::is_running);
  exports.add("isFocused", &Instance::is_focused);
  exports.add("isAccessible", &Instance::is_accessible);
  exports.add("focusInstance", &Instance::focus);
  exports.add("hideInstance", &Instance::hide);
  exports.add("showInstance", &Instance::show);
  exports.add("closeInstance", &Instance::close);
  exports.add("killInstance", &Instance::kill);

  exports.add("windowTitle", &Window::title);
  exports.add("windowPid", &Window::pid);
  exports.add("windowBox", &Window::bounding_box);
  exports.add("focusWindow", &Window::focus);
  exports.add("minimizeWindow", &Window::minimize);
  exports.add("maximizeWindow", &Window::maximize);
  exports.add("restoreWindow", &Window::normal);
  exports.add("closeWindow", &Window::close);
}

Napi::Object initialize(Napi::Env env, Napi::Object object) {
  Exports exports(object);
  export_tree(exports);
  export_machine(exports);
  export_sessions(env, exports);
  return object;
}

}  // namespace

NODE_API_MODULE(handrail, initialize)

}  // namespace handrail::node
