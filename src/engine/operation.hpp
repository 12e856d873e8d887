// The loop that every action runs on every platform: resolve the ref, wait until the element can take the action,
// act, check the effect, let the interface settle, report the difference.
#pragma once

#include "base/error.hpp"
#include "engine/changes.hpp"

namespace handrail {

constexpr Millis default_patience{3000};

struct Limits {
  Deadline deadline;
  Millis patience;  // For an element that is disabled, moving or covered, and for a state to follow an action.
};

struct PostState {
  std::string_view role{};
  std::optional<std::string> name{};
  std::vector<std::string_view> states{};
  std::optional<std::string> value{};
};
HANDRAIL_DATA(PostState, (), role, name, states, value)

struct ActionResult {
  std::string action{};
  SparseText ref_id{};
  std::optional<PostState> post_state{};
  std::vector<ChangeData> changes{};
};
HANDRAIL_DATA(ActionResult, (), action, ref_id, post_state, changes)

using ActionReply = Reply<ActionResult>;

class Operation {
 public:
  // Given the element as it is now, what to send; nothing if there is nothing to do. It throws if the element is of
  // the wrong kind. It runs again after each obstacle.
  using Plan = std::function<std::optional<Primitive>(const Element&)>;

  Operation(Session& session, Limits limits, Format format)
      : session_(session), limits_(limits), format_(format), written_field_(std::exchange(session.written_field, 0)) {}

  // Delivers at most one primitive to a ref, a locator or, if `target` is empty, the whole target. Returns whether
  // it did. The first element that an operation addresses is its subject.
  // `if_unfocusable` is sent instead to an element that turns out not to take keys.
  bool deliver(const Target& target, const Plan& plan, const std::optional<Primitive>& if_unfocusable = {});
  bool deliver(const Element& element, Primitive primitive);

  // Resolves a target ahead of delivering to it. The next delivery starts from the same look.
  Element find(const Target& target);
  // A second target of the same input, in the view of the first. find() it beforehand.
  Element resolve_beside(const Element& first, const Target& target);

  // As find(), but also takes the ref of a button whose own popup has hidden it. That is then the subject, as it
  // was last seen.
  Element find_opener(const Target& target);
  // Whether the subject still exists in the latest view, but hidden.
  bool hides_subject() const;

  // For an effect that a back end brings about by itself. Changes are told against the last view.
  void begin_without_subject();

  // Waits for what was delivered to take effect, and looks again. Null while a dialog or a load is in the way.
  ViewPtr observe();

  // Looks until `holds` is true of the view, for as long as patience lasts.
  bool await(const std::function<bool(const ViewPtr&)>& holds, Millis limit = Millis::max());
  // As await(), of the subject. A subject that the action made vanish counts, and the reply says so.
  bool confirm(const std::function<bool(const Element&)>& holds, Millis limit = Millis::max());

  // The subject before anything was sent, and in the latest view.
  const Element& subject() const { return subject_; }
  std::optional<Element> subject_now() { return follow(subject_); }
  std::optional<Element> follow(const Element& element);
  // Whether nothing has come into the tree or left it, and nothing is under way: the sign that input did not land.
  bool is_unchanged();
  // See WebPage::leave_field.
  bool leave_field(const Element& field);

  // Where keys go that name no element: `Session::written_field` if it is still there, else nothing.
  Target keys_receiver();

  Session& session() { return session_; }
  Deadline deadline() const { return limits_.deadline; }
  const Outcome& outcome() const { return outcome_; }
  void note(std::string text) { notes_.push_back({"note", std::move(text)}); }

  // `headline` is the first line of the text form.
  ActionReply finish(std::string_view action, std::string headline);
  // An action was sent but did not have its effect. The error carries the changes that it did make.
  [[noreturn]] void fail(const std::string& message, std::string suggestion);

 private:
  Element resolve(const Target& target, Deadline patience);
  Element resolve_ref(Ref ref, ViewPtr view);
  [[noreturn]] void give_up(const Element& element, const Obstacle& obstacle);
  bool may_yet_react();
  void look_again();
  Handle subject_handle() const;
  void remember_opener();
  void note_focus();
  void note_rebinding(const Element& element);

  Session& session_;
  Limits limits_;
  Format format_;
  Ref written_field_;
  Element subject_;
  ViewPtr unused_look_;
  ViewPtr before_;
  ViewPtr latest_;
  std::optional<Error> blocker_;  // Why there is no latest view.
  Outcome outcome_;
  bool delivered_ = false;
  bool unsettled_ = false;
  std::string busy_;
  std::vector<Event> notes_;
};

[[noreturn]] void unsupported(const Element& element, std::string_view what, std::string suggestion);

}  // namespace handrail
