// The tree of one window, task or page, with search and actions by number. docs/accessibility-tree.md has the rules.
#pragma once

#include "handrail/client.hpp"
#include "handrail/machine.hpp"

namespace handrail {

enum class TraversalOrder : std::uint8_t { depth_first, breadth_first };

// Copies share their refs. Calls block, any thread may make them, and failures are thrown as Error.
class HANDRAIL_API AccessibilityTree {
 public:
  // A node must pass every filter that is set.
  struct Filter {
    std::optional<AriaRole> role{};
    std::optional<std::string> name{};  // A part of the name or the description, with its case.
    bool visible_only = false;
    std::optional<std::size_t> max_results{};
    bool collapse_structural = false;  // Leaves empty wrappers out of the walk.
  };

  // Of the foreground application's window.
  AccessibilityTree();
  // Of its first window.
  static AccessibilityTree from_instance(const Instance& instance);
  static AccessibilityTree from_window(const Window& window);
  // Of whatever that session shows. It must be Client::in_process()'s.
  static AccessibilityTree from_session(const Client& client);
  // In a browser of its own, which ends with the tree. `options` are those of the command `open`.
  static AccessibilityTree from_page(const std::string& url, Value::Object options = {});

  // Empty when it cannot be read.
  std::string window_title() const;

  // An element keeps its number from one snapshot to the next.
  AccessibilityNode snapshot(bool visible_only = false) const;
  // These three clear all earlier refs.
  std::vector<AccessibilityNode> find(TraversalOrder order, const Filter& filter) const;
  std::vector<AccessibilityNode> find_by_description(const std::string& description) const;
  void clear_refs() const;

  // Each checks its effect.
  void activate(RefId ref) const;
  void set_value(RefId ref, const std::string& value) const;
  void toggle(RefId ref) const;
  void select(RefId ref) const;
  void expand_collapse(RefId ref) const;
  void focus_element(RefId ref) const;
  void scroll_into_view(RefId ref) const;
  // Never by the pointer: where only that opens it, this fails with Code::action_not_supported.
  void show_menu(RefId ref) const;

  BoundingBox get_bounds(RefId ref) const;
  std::vector<std::string> get_supported_actions(RefId ref) const;

 private:
  class State;
  explicit AccessibilityTree(std::shared_ptr<State> state);

  std::shared_ptr<State> state_;
};

}  // namespace handrail
