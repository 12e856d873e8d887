#include "backends/file/snapshot_text.hpp"

#include <algorithm>

#include "base/error.hpp"
#include "base/text.hpp"
#include "model/tree.hpp"

namespace handrail::file {
namespace {

// The JSON that is made nests twice as deep.
constexpr std::size_t max_levels = 500;

// A role, a quoted text and details; the first two may each be missing.
struct TextItem {
  char separator = ' ';  // Or `>` or `|`, before it.
  std::string role{};
  std::optional<std::string> text{};
  JsonObject details{};
};

class LineReader {
 public:
  LineReader(std::string_view line, std::string where) : rest_(line), where_(std::move(where)) {}

  std::vector<TextItem> items() {
    std::vector<TextItem> all;
    while (!(rest_ = trim(rest_)).empty()) {
      TextItem& item = all.emplace_back();
      if (rest_.front() == '>' || rest_.front() == '|') item.separator = take(1).front();
      const std::size_t length = rest_.size();
      read_item(item);
      if (rest_.size() == length && item.separator == ' ') reject();
    }
    return all;
  }

  std::string quoted() {
    const std::optional<Json> text = parse_json(take(closing_quote(rest_) + 1));
    if (!text || !text->is_string()) reject();
    return std::string(string_of(*text));
  }

  std::string_view rest() const { return trim(rest_); }

 private:
  [[noreturn]] void reject() const {
    throw Error(Code::file_error, where_ + " is not a line of a snapshot",
                "Save it again with `handrail snapshot --full > page.txt`.");
  }

  std::string_view take(std::size_t count) {
    const std::string_view taken = rest_.substr(0, count);
    rest_.remove_prefix(taken.size());
    return taken;
  }

  bool is_next(char sign) { return (rest_ = trim(rest_)).starts_with(sign); }

  void read_item(TextItem& item) {
    rest_ = trim(rest_);
    item.role = take(rest_.find_first_not_of("abcdefghijklmnopqrstuvwxyz"));
    if (is_next('"')) item.text = quoted();
    for (;;) {
      if (is_next('[')) {
        read_detail(item.details);
      } else if (is_next('#')) {
        item.details["position"] = take(rest_.find(' ')).substr(1);
      } else if (is_next('(') && rest_.ends_with(" folded)")) {
        item.details["folded"] = rest_.substr(1, rest_.rfind(' ') - 1);
        rest_ = {};
      } else {
        return;
      }
    }
  }

  void read_detail(JsonObject& details) {
    const std::string_view key = take(rest_.find_first_of("=]")).substr(1);
    if (rest_.starts_with('=')) {
      take(1);
      details[key] = rest_.starts_with('"') ? quoted() : std::string(take(rest_.find(']')));
    } else if (state_named(key)) {
      details.emplace("states", JsonArray()).first->value().as_array().emplace_back(key);
    } else {
      details["ref_id"] = key;
    }
    if (take(1) != "]") reject();
  }

  std::string_view rest_;
  std::string where_;
};

bool flows(const TextItem& item) {
  return item.role.empty() || contains(" text link img deletion insertion option ", " " + item.role + " ");
}

// The open nodes, outermost first. Each goes into its parent as it is closed.
class OpenNodes {
 public:
  explicit OpenNodes(JsonObject root) : nodes_{std::move(root)} {}

  std::size_t depth() const { return nodes_.size(); }

  void open(const TextItem& item, bool is_inline) {
    JsonObject node = item.details;
    node["role"] = item.role.empty() ? "text" : item.role;
    if (is_inline) node["inline"] = true;
    // `listitem "Milk"` is an item with a text in it.
    const Role role = role_named(item.role).value_or(Role::text);
    const bool is_content = item.text && item.details.empty() && role != Role::text && role != Role::img &&
                            (is(role, table_cell) || !is(role, control | scope | named_by_content)) &&
                            role != Role::list && role != Role::group;
    if (item.text && !is_content) node["name"] = *item.text;
    // A name that the next element repeats is printed once.
    if (item.text && item.separator == '>' && nodes_.back()["role"] == "heading")
      nodes_.back().emplace("name", *item.text);
    nodes_.push_back(std::move(node));
    if (is_content) add({{"role", "text"}, {"name", *item.text}});
  }

  void close_to(std::size_t depth) {
    while (nodes_.size() > depth) {
      JsonObject node = std::move(nodes_.back());
      nodes_.pop_back();
      add(std::move(node));
    }
  }

  JsonObject finish() {
    close_to(1);
    return std::move(nodes_.front());
  }

 private:
  void add(JsonObject child) {
    nodes_.back().emplace("children", JsonArray()).first->value().as_array().push_back(std::move(child));
  }

  std::vector<JsonObject> nodes_;
};

void add_line(OpenNodes& nodes, std::vector<TextItem> items) {
  std::size_t flow_depth = nodes.depth();  // Where an item goes that only follows another.
  std::size_t row_depth = 0;
  std::string cell_role = "cell";
  for (std::size_t at = 0; at < items.size(); ++at) {
    TextItem item = items[at];
    const bool has_cells = item.role == "row" && at + 1 < items.size() && items[at + 1].separator != '>';
    if (has_cells && item.text && item.details.empty()) {
      items.insert(items.begin() + static_cast<std::ptrdiff_t>(at) + 1,
                   {.text = std::exchange(item.text, std::nullopt)});
    }
    const bool starts_cell = row_depth != 0 && (item.separator == '|' || nodes.depth() == row_depth);
    bool is_inline = at > 0 && item.separator == ' ';
    if (starts_cell) {
      nodes.close_to(row_depth);
      const bool is_cell = is(role_named(item.role).value_or(Role::text), table_cell);
      if (item.role == "columnheader") cell_role = item.role;
      nodes.open(is_cell ? item : TextItem{.role = cell_role}, false);
      flow_depth = nodes.depth();
      is_inline = false;
      if (is_cell || (item.role.empty() && !item.text)) continue;
    }
    if (item.separator == '>') flow_depth = nodes.depth();
    nodes.close_to(flow_depth);
    nodes.open(item, is_inline);
    if (has_cells) row_depth = nodes.depth();
    const bool is_leaf = at > 0 && (is(role_named(item.role).value_or(Role::text), control) ||
                                    (item.role == "generic" && !item.details.empty()));
    if (row_depth == 0 && !flows(item) && !is_leaf) flow_depth = nodes.depth();
  }
}

}  // namespace

std::optional<Json> parse_snapshot_text(std::string_view text, const std::string& source) {
  const std::vector<std::string_view> lines = split(text, '\n');
  const auto where = [&](auto line) {
    return fmt::format("Line {} of {}", line - lines.begin() + 1, printable(source));
  };
  const auto first = std::ranges::find_if(lines, [](std::string_view line) {
    return line.starts_with("page \"") || line.starts_with("window \"") || line.starts_with("application \"");
  });
  if (first == lines.end()) return std::nullopt;
  const std::string_view kind = first->substr(0, first->find(' '));
  LineReader header(first->substr(kind.size() + 1), where(first));
  OpenNodes nodes({{"role", kind == "page" ? "document" : kind}, {"name", header.quoted()}, {"url", header.rest()}});
  // For each line that is open: its indent, and how many nodes are open at its end.
  std::vector<std::pair<std::size_t, std::size_t>> outer;
  for (auto line = first + 1; line != lines.end(); ++line) {
    const std::size_t indent = line->find_first_not_of(" \t");
    if (indent == std::string_view::npos || !line->substr(indent).starts_with("- ")) continue;
    while (!outer.empty() && outer.back().first >= indent) outer.pop_back();
    nodes.close_to(outer.empty() ? 1 : outer.back().second);
    std::vector<TextItem> items = LineReader(line->substr(indent + 2), where(line)).items();
    if (nodes.depth() + static_cast<std::size_t>(std::ranges::count(items, '>', &TextItem::separator)) > max_levels ||
        items.size() > max_levels)
      throw Error(Code::limit_exceeded, fmt::format("{} nests more than {} levels deep", where(line), max_levels),
                  "Save the snapshot with --json.");
    add_line(nodes, std::move(items));
    outer.emplace_back(indent, nodes.depth());
  }
  return nodes.finish();
}

}  // namespace handrail::file
