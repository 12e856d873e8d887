// An object's own actions, and selection through its container. Each says whether it was taken.
#pragma once

#include "backends/atspi/accessible.hpp"

namespace handrail::atspi {

class Invoker {
 public:
  Invoker(Application& application, Deadline deadline) : application_(application), deadline_(deadline) {}

  // The first of these that the object has, in any case.
  bool invoke(const Accessible& node, std::initializer_list<std::string_view> names);
  bool offers_menu(const Accessible& node) { return menu_action_of(node).has_value(); }
  bool show_menu(const Accessible& node) { return run(node, menu_action_of(node)); }
  bool set_selected(const Accessible& item, bool wanted, bool keeps_others);
  bool set_text(const Accessible& field, const std::string& text);
  // At the caret if the field has the focus, else at the end.
  bool insert_text(const Accessible& field, const std::string& text);
  bool set_number(const Accessible& node, double number);
  // Returns whether the field then has that selection.
  bool select_text(const Accessible& field, const SelectText& selection);
  void move_caret_to_end(const Accessible& field);

 private:
  std::optional<int> action_of(const Accessible& node, std::initializer_list<std::string_view> names);
  std::optional<int> menu_action_of(const Accessible& node);
  bool run(const Accessible& node, std::optional<int> action);
  bool offers(const Accessible& node, unsigned bits);
  bool turn(const Accessible& item, bool wanted);
  Message ask(const Accessible& node, const Method& method) { return application_.ask(node.object, method, deadline_); }
  bool send(const Accessible& node, const Method& method) {
    return application_.command(node.object, method, deadline_);
  }

  Application& application_;
  Deadline deadline_;
};

}  // namespace handrail::atspi
