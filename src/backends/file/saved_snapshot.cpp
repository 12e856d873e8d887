// A snapshot that was saved with --json, read with no browser.

#include <algorithm>

#include "backends/file/saved_file.hpp"
#include "backends/file/snapshot_text.hpp"
#include "base/error.hpp"
#include "base/text.hpp"

namespace handrail::file {
namespace {

constexpr auto advice = "Save one with `handrail snapshot --full --json > page.json`.";

[[noreturn]] void reject(const std::string& source, std::string_view why) {
  throw Error(Code::file_error, fmt::format("{} is not a saved snapshot: {}", printable(source), why), advice);
}

const Json& tree_in(const Json& file, const std::string& source) {
  if (member(file, "ok") == Json(false)) {
    reject(source, "it holds the error " + quote_brief(string_at(member(file, "error"), "message")));
  }
  if (const std::string_view version = string_at(file, "version"); !version.empty() && !version.starts_with("1.")) {
    reject(source, fmt::format("its version is {}, and this handrail reads 1.x", quote_brief(version)));
  }
  for (const Json* candidate : {&member(member(file, "data"), "tree"), &member(file, "tree"), &file}) {
    if (!string_at(*candidate, "role").empty()) return *candidate;
  }
  reject(source, "it has no data.tree");
}

Node node_of(const Json& json) {
  Node node{.name = string_at(json, "name"),
            .value = string_at(json, "value"),
            .description = string_at(json, "description"),
            .placeholder = string_at(json, "placeholder"),
            .url = string_at(json, "url"),
            .native_role = string_at(json, "native_role"),
            .format = string_at(json, "type"),
            .position = string_at(json, "position"),
            .spans = string_at(json, "span"),
            .hint = string_at(json, "hint"),
            .size = string_at(json, "size"),
            .note = string_at(json, "note"),
            .selection = string_at(json, "selection")};
  if (flag_at(json, "unannounced")) node.reader_mode = ReaderMode::silent;
  const auto role = role_named(comparable(string_at(json, "role")));
  node.role = role.value_or(Role::generic);
  if (!role && node.native_role.empty()) node.native_role = string_at(json, "role");
  const long long level = parse_integer(string_at(json, "level")).value_or(int_at(json, "level"));
  node.level = static_cast<std::uint8_t>(std::clamp(level, 0LL, 255LL));
  for (const Json& state : array_at(json, "states")) node.flags |= state_named(string_of(state)).value_or(Flag{});
  if (flag_at(json, "inline")) node.flags |= joins_previous;
  if (flag_at(json, "description_shown")) node.flags |= description_shown;
  const bool has_ref = !string_at(json, "ref_id").empty();
  if (node.role == Role::option && !has_ref) node.flags |= native_choice;
  if (node.role == Role::text && has_ref) node.flags |= delegating;
  if (has_ref && (node.role == Role::row || is(node.role, table_cell))) node.flags |= selectable;
  if (is(node.role, field) && is(node.role, named_by_content)) node.flags |= checkable;
  if (const Json& box = member(json, "bounds"); box.is_object()) {
    const auto side = [&](const char* key) { return std::clamp(int_at(box, key), -100'000'000, 100'000'000); };
    node.bounds = {side("x"), side("y"), side("width"), side("height")};
  }
  return node;
}

class SavedSnapshot : public Backend {
 public:
  SavedSnapshot(Json file, const std::string& source)
      : file_(std::move(file)), root_(tree_in(file_, source)), source_(source) {}

  Tree capture(const CaptureOptions& /*options*/, Deadline /*deadline*/) override {
    TreeBuilder builder;
    std::uint32_t count = 0;
    const auto open = [&](Node node) {
      for (std::string_view* text :
           {&node.name, &node.value, &node.description, &node.placeholder, &node.url, &node.native_role, &node.format,
            &node.position, &node.spans, &node.hint, &node.size, &node.note, &node.selection}) {
        *text = builder.keep(std::string(*text));
      }
      node.handle = {document_, ++count};
      builder.open(node);
    };
    // A snapshot of a part of a page gets the page back around it.
    if (const Role role = node_of(root_).role;
        role != Role::document && role != Role::window && role != Role::application) {
      const Json& data = member(file_, "data");
      open({.role = Role::document, .name = string_at(data, "title"), .url = string_at(data, "url")});
    }
    // Null closes a node.
    for (std::vector<const Json*> pending{&root_}; !pending.empty();) {
      const Json* json = pending.back();
      pending.pop_back();
      if (json == nullptr) {
        builder.close();
        continue;
      }
      if (string_at(*json, "role").empty()) reject(source_, fmt::format("node {} has no role", count + 1));
      open(node_of(*json));
      if (const std::string_view folded = string_at(*json, "folded"); !folded.empty()) {
        open({.role = Role::text, .name = fmt::format("({} not saved: the snapshot was made without --full)", folded)});
        builder.close();
      }
      pending.push_back(nullptr);
      const JsonArray& children = array_at(*json, "children");
      for (std::size_t at = children.size(); at-- > 0;) pending.push_back(&children[at]);
    }
    return builder.finish();
  }

 private:
  Json file_;
  const Json& root_;
  std::string source_;
  std::uint32_t document_ = new_document_number();
};

}  // namespace

std::unique_ptr<Backend> read_saved_snapshot(std::string_view bytes, const std::string& source) {
  std::optional<Json> text_form = parse_snapshot_text(bytes, source);
  auto backend = std::make_unique<SavedSnapshot>(
      text_form ? std::move(*text_form) : parse_json_file(bytes, source, advice), source);
  // A bad file must fail before it replaces the session's target.
  backend->capture({}, Deadline(Millis(0)));
  return backend;
}

}  // namespace handrail::file
