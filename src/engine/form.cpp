// A form's fields, with their labels, values and errors.

#include <utility>

#include "base/text.hpp"
#include "engine/content.hpp"
#include "model/audit_facts.hpp"
#include "model/query.hpp"

namespace handrail::content {
namespace {

constexpr std::size_t max_lines = 200;
constexpr std::size_t max_shown_options = 12;

bool is_field(const Node& node) { return is(node.role, field) || node.has(file_input); }

// The form around a field or a button; for any other node, the node itself.
NodeIndex scope_of(const Tree& tree, NodeIndex given) {
  if (!is(tree[given].role, control)) return given;
  for (NodeIndex at = given; at != 0; at = tree[at].parent) {
    if (tree[at].role == Role::form || tree[at].native_role == "form" || is(tree[at].role, dialog_box)) return at;
  }
  return 0;
}

class FieldLister {
 public:
  FieldLister(Session& session, ViewPtr view, Deadline deadline)
      : session_(session),
        view_(std::move(view)),
        tree_(view_->tree),
        facts_(tree_, session.as<WebPage>() != nullptr ? session.as<WebPage>()->facts(tree_, deadline)
                                                       : std::vector<AuditFact>()) {}

  Reply<Form> list(NodeIndex root) {
    const NodeIndex end = tree_[root].role == Role::heading ? section_end(tree_, root) : tree_[root].end;
    for (NodeIndex at = std::max<NodeIndex>(root, 1); at < end; ++at) {
      if (tree_[at].has(invisible) && !tree_[root].has(invisible)) continue;
      if (is_field(tree_[at])) {
        add_field(at);
        at = tree_[at].end - 1;
      } else if (tree_[at].role == Role::button && (root != 0 || scope_of(tree_, at) != 0)) {
        add_button(at);
      }
    }
    std::string text = fields_.empty() ? "no fields"
                                       : fmt::format("{}, {} required, {} invalid", count_of(fields_.size(), "field"),
                                                     required_, invalid_);
    for (const std::string& line : std::span(lines_).first(std::min(lines_.size(), max_lines))) text += "\n" + line;
    if (lines_.size() > max_lines)
      text += fmt::format("\n({} more; pass a form's ref, or --json)", lines_.size() - max_lines);
    return {text, {std::move(fields_), std::move(buttons_)}};
  }

 private:
  NodeIndex group_of(NodeIndex node) const {
    for (NodeIndex at = tree_[node].parent; at != 0; at = tree_[at].parent) {
      const Role role = tree_[at].role;
      if (role == Role::radiogroup || (role == Role::group && !tree_[at].name.empty())) return at;
    }
    return 0;
  }

  std::string_view error_of(NodeIndex at) const {
    const AuditFact* told = facts_.find(at, fact::error);
    const bool is_own_words = told != nullptr && !told->text.empty();
    return is_own_words ? told->text : tree_[at].description;
  }

  std::string_view text_before(NodeIndex at) const {
    while (tree_[at].parent == at - 1 && tree_[at - 1].role == Role::generic && tree_[at - 1].name.empty()) --at;
    return tree_[at - 1].role == Role::text ? tree_[at - 1].name : "";
  }

  // A custom list keeps its field empty, and shows its choices beside it in a box of its own.
  std::string choice_beside(NodeIndex list) const {
    const Node& box = tree_[tree_[list].parent];
    std::vector<std::string_view> texts;
    for (NodeIndex at = tree_[list].parent + 1; at < box.end && box.role == Role::generic;
         at = at == list ? tree_[at].end : at + 1) {
      const Node& node = tree_[at];
      if (at != list && is_field(node)) return "";
      const bool may_be_label = node.has(label_text) || (at < list && tree_[list].name.empty() && !box.has(clickable));
      if (node.role == Role::text && !may_be_label && !node.has(invisible) && node.name != tree_[list].description)
        texts.push_back(node.name);
    }
    return join(texts, ", ");
  }

  void add_line(NodeIndex at, const std::string& line) {
    if (const NodeIndex form = scope_of(tree_, at); std::exchange(form_, form) != form)
      lines_.push_back(form == 0 ? "In no form:" : "In " + session_.element(view_, form).mention() + ":");
    lines_.push_back("- " + line);
  }

  void add_field(NodeIndex at) {
    const Node& node = tree_[at];
    const Ref ref = session_.refs.assign(*view_, at);
    const Node& group = tree_[group_of(at)];
    const bool is_required = node.has(required) || group.has(required);
    const AuditFact* told = facts_.find(at, fact::error);
    const bool is_wrong = node.has(invalid) || (told != nullptr && !told->text.empty());
    const bool is_invalid = is_wrong || group.has(invalid);
    required_ += is_required ? 1 : 0;
    invalid_ += is_invalid ? 1 : 0;
    const std::string_view error = !is_invalid ? "" : error_of(is_wrong ? at : group_of(at));
    FormField data{ref_id(ref), role_name(node.role), std::string(node.name), std::string(node.value), is_required,
                   is_invalid};
    if (!error.empty()) data.error = std::string(error);
    data.disabled = node.has(disabled | readonly);
    if (node.has(checkable)) data.checked = node.has(checked);
    data.secure = if_set(node.has(secure));
    data.type = node.format;
    std::string line = describe(tree_, at, ref, {.focus = false});
    const auto add = [&](std::string_view key, std::string_view text) {
      if (!text.empty() && !contains(line, quote_brief(text, 200)))
        line += fmt::format(" {} {}", key, quote_brief(text, 200));
    };
    add("group", data.group = group_of(at) == 0 ? "" : group.name);
    add("after", data.after = node.name.empty() ? text_before(at) : "");
    if (node.role == Role::combobox && node.value.empty()) add("shows", data.value = choice_beside(at));
    add("hint", data.hint = node.description == error ? "" : node.description);
    add("error", error);
    add_options(at, data, line);
    add_line(at, line);
    fields_.push_back(std::move(data));
  }

  void add_options(NodeIndex list, FormField& data, std::string& line) const {
    std::vector<std::string>& options = data.options;
    std::vector<std::string> chosen;
    for (NodeIndex at = list + 1; at < tree_[list].end; ++at) {
      if (tree_[at].role != Role::option) continue;
      options.emplace_back(tree_[at].name);
      if (tree_[at].has(selected)) chosen.emplace_back(tree_[at].name);
      if (options.size() <= max_shown_options)
        line += (options.size() == 1 ? " options " : ", ") + quote_brief(tree_[at].name, 60);
    }
    if (options.size() > max_shown_options) line += fmt::format(" and {} more", options.size() - max_shown_options);
    if (tree_[list].value.empty() && !chosen.empty()) data.value = join(chosen, ", ");
  }

  void add_button(NodeIndex at) {
    const Ref ref = session_.refs.assign(*view_, at);
    buttons_.push_back({ref_id(ref), std::string(tree_[at].name), tree_[at].has(disabled)});
    add_line(at, describe(tree_, at, ref, {.focus = false}));
  }

  Session& session_;
  ViewPtr view_;
  const Tree& tree_;
  AuditFacts facts_;
  std::vector<FormField> fields_;
  std::vector<FormButton> buttons_;
  std::vector<std::string> lines_;
  NodeIndex form_ = 0;
  int required_ = 0;
  int invalid_ = 0;
};

}  // namespace

Reply<Form> form(Session& session, const Target& target, Deadline deadline) {
  const ViewPtr view = session.capture_for(target, {}, deadline);
  const NodeIndex root = scope_of(view->tree, session.resolve(view, target).index);
  return FieldLister(session, view, deadline).list(root);
}

}  // namespace handrail::content
