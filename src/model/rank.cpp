#include "model/rank.hpp"

#include <algorithm>

namespace handrail {
namespace {

constexpr std::size_t long_run = 16;
constexpr std::size_t kept_of_run = 5;
constexpr std::size_t catalogue_run = 60;

// What a line inherits from the lines around it.
struct Setting {
  bool in_dialog = false;
  bool in_navigation = false;
  bool in_page_frame = false;
  bool in_run = false;
  bool in_catalogue = false;
};

// Lines of one shape are like siblings. Prose has none: paragraphs are not interchangeable.
std::uint32_t shape_of(const Outline& outline, const Line& line) {
  const auto items = outline.items_of(line);
  const Role role = items.front().role;
  const bool has_link = std::ranges::any_of(items, [](const Item& item) { return item.role == Role::link; });
  const bool is_prose = role == Role::text && (!has_link || items.front().name.size() > 3);
  if (is_prose || role == Role::heading || is(role, landmark)) return 0;
  return 1U + static_cast<std::uint32_t>(role);
}

void mark_runs(const Outline& outline, std::uint32_t parent, std::vector<Setting>& settings) {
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

Rank rank_item(const Node& node, const Setting& setting, bool in_view, Rank otherwise) {
  if (node.has(focused) || is(node.role, dialog_box) || node.role == Role::alert) return Rank::urgent;
  if (setting.in_catalogue) return Rank::catalogue;
  if (setting.in_run) {
    if (in_view) return Rank::run_in_view;
    return node.role == Role::heading ? Rank::subheading : Rank::run;
  }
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
  std::vector<Setting> settings(outline.lines.size());
  std::vector<Rank> ranks(outline.lines.size(), Rank::catalogue);
  mark_runs(outline, 0, settings);
  for (std::uint32_t at = 1; at < outline.lines.size(); ++at) {
    Setting& setting = settings[at];
    for (const Item& item : outline.items_of(outline.lines[at])) {
      const Node& node = outline.node_of(item);
      const bool is_above = node.bounds && node.bounds->y < 0;
      const Rank rank = rank_item(node, setting, in_view[item.spot.node], is_above ? Rank::above : Rank::below);
      // Only the start of a long text is known to be where its box is.
      ranks[at] = std::min(ranks[at], item.spot.offset > 4000 ? std::max(rank, Rank::below) : rank);
      setting.in_dialog |= is(item.role, dialog_box) || item.role == Role::alert;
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
