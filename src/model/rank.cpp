#include "model/rank.hpp"

#include <algorithm>
#include <boost/unordered/unordered_flat_map.hpp>

#include "model/hash.hpp"

namespace handrail {
namespace {

constexpr std::size_t long_run = 16;
constexpr std::size_t kept_of_run = 5;
constexpr std::size_t catalogue_run = 60;
constexpr NodeIndex catalogue_options = 30;
constexpr NodeIndex max_ranked_card_nodes = 60;

// What a line inherits from the lines around it.
struct Inherited {
  bool in_dialog = false;
  bool in_navigation = false;
  bool in_page_frame = false;
  bool in_run = false;
  bool in_catalogue = false;
};

// Lines of the same shape count as repeats. Prose has no shape: paragraphs are not interchangeable.
std::uint32_t shape_of(const Outline& outline, const Line& line) {
  const auto items = outline.items_of(line);
  const Role role = items.front().role;
  const bool has_link = std::ranges::any_of(items, [](const Item& item) { return item.role == Role::link; });
  const bool is_prose = role == Role::text && (!has_link || items.front().name.size() > 3);
  if (is_prose || role == Role::heading || is(role, landmark)) return 0;
  return 1U + static_cast<std::uint32_t>(role);
}

void mark_runs(const Outline& outline, std::uint32_t parent, std::vector<Inherited>& settings) {
  std::vector<std::uint32_t> run;
  const auto end_run = [&] {
    const bool are_links = std::ranges::all_of(run, [&](std::uint32_t at) {
      return outline.items[outline.lines[at].last - 1].role == Role::link && outline.lines[at].end == at + 1;
    });
    for (std::size_t place = 0; run.size() >= long_run && place < run.size(); ++place) {
      settings[run[place]].in_run |= place >= kept_of_run;
      settings[run[place]].in_catalogue |= settings[parent].in_navigation && are_links && run.size() >= catalogue_run;
    }
    run.clear();
  };
  std::uint32_t shape = 0;
  for (std::uint32_t at = parent + 1; at < outline.lines[parent].end; at = outline.lines[at].end) {
    settings[at] = settings[parent];
    const std::uint32_t next = shape_of(outline, outline.lines[at]);
    if (next != shape) end_run();
    shape = next;
    if (shape != 0) run.push_back(at);
  }
  end_run();
}

// Cards have no line of their own once their wrapper is pruned, so their runs are found in the tree: among wrappers
// that begin alike, and among controls that share a name.
std::vector<bool> repeated_nodes(const Tree& tree) {
  std::vector<bool> repeated(tree.size());
  boost::unordered_flat_map<Hash, std::size_t> totals;
  const auto kind_of = [&](NodeIndex at) -> Hash {
    const Node& node = tree[at];
    if (node.role == Role::button || is(node.role, field)) return node.name.empty() ? 0 : hash_of(node.name);
    if (node.role != Role::generic || node.end - at < 4 || node.end - at > max_ranked_card_nodes) return 0;
    Hash kind = node.parent;
    for (NodeIndex inner = at + 1; inner < at + 4; ++inner) kind = mix(kind, static_cast<Hash>(tree[inner].role));
    return kind;
  };
  for (NodeIndex at = 1; at < tree.size(); ++at) ++totals[kind_of(at)];
  boost::unordered_flat_map<Hash, std::size_t> seen;
  for (NodeIndex at = 1; at < tree.size(); ++at) {
    const Hash kind = kind_of(at);
    repeated[at] = (kind != 0 && totals[kind] >= long_run && seen[kind]++ >= kept_of_run) || repeated[tree[at].parent];
  }
  return repeated;
}

Rank rank_item(const Node& node, const Inherited& setting, bool in_view, Rank otherwise) {
  if (node.has(unread)) return Rank::catalogue;
  if (node.has(focused) || is(node.role, dialog_box) || node.role == Role::alert) return Rank::urgent;
  if (setting.in_catalogue) return Rank::catalogue;
  if (setting.in_run) return in_view ? Rank::run_in_view : Rank::run;
  if (setting.in_dialog) return Rank::urgent;
  if (is(node.role, landmark) || (node.role == Role::heading && node.level == 1)) return Rank::landmark;
  if (in_view) return Rank::in_view;
  if (is(node.role, field) || node.role == Role::button) return Rank::form;
  if (setting.in_page_frame) return Rank::page_frame;
  if (node.role == Role::heading) return node.level <= 2 ? Rank::heading : Rank::subheading;
  return otherwise;
}

}  // namespace

std::vector<Rank> rank_lines(const Outline& outline) {
  const std::vector<bool> in_view = outline.tree->in_view();
  const std::vector<bool> repeated = repeated_nodes(*outline.tree);
  std::vector<Inherited> settings(outline.lines.size());
  std::vector<Rank> ranks(outline.lines.size(), Rank::catalogue);
  mark_runs(outline, 0, settings);
  for (std::uint32_t at = 1; at < outline.lines.size(); ++at) {
    Inherited& setting = settings[at];
    for (const Item& item : outline.items_of(outline.lines[at])) {
      const Node& node = outline.node_of(item);
      setting.in_run |= repeated[item.position.node];
      const bool is_above = node.bounds && node.bounds->y < 0;
      const Rank rank = rank_item(node, setting, in_view[item.position.node], is_above ? Rank::above : Rank::below);
      // Only the start of a long text is known to be where its box is.
      ranks[at] = std::min(ranks[at], item.position.offset > 4000 ? std::max(rank, Rank::below) : rank);
      setting.in_dialog |= is(item.role, dialog_box) || item.role == Role::alert;
      setting.in_catalogue |=
          node.role == Role::combobox && node.has(native_choice) && node.end - item.position.node > catalogue_options;
      setting.in_navigation |= item.role == Role::navigation;
      setting.in_page_frame |= item.role == Role::banner || item.role == Role::contentinfo || item.role == Role::search;
    }
    mark_runs(outline, at, settings);
  }
  // A container all of whose content is a catalogue is folded with it.
  for (auto at = static_cast<std::uint32_t>(outline.lines.size()); at-- > 1;) {
    const Line& line = outline.lines[at];
    const bool is_bare_list = outline.items[line.first].role == Role::list && line.end > at + 1;
    if (is_bare_list && ranks[at + 1] == Rank::catalogue && ranks[line.end - 1] == Rank::catalogue) {
      ranks[at] = Rank::catalogue;
    }
  }
  return ranks;
}

}  // namespace handrail
