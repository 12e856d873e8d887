#include "engine/refs.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "base/error.hpp"
#include "base/text.hpp"
#include "model/query.hpp"

namespace handrail {
namespace {

// Beyond these, the refs shown longest ago go stale, so that a long session's memory stays flat.
constexpr std::size_t min_kept_bindings = 1000;
constexpr std::size_t kept_per_node = 4;
constexpr std::size_t ample_bindings = 30'000;
constexpr std::size_t max_stretches = 10'000;
constexpr std::size_t max_candidates = 5;

}  // namespace

std::optional<Ref> parse_ref(std::string_view text) {
  text = trim(text);
  // Also a whole line of a snapshot, which ends in its ref.
  if (const std::size_t open = text.rfind('['); open != std::string_view::npos && text.ends_with(']'))
    text = text.substr(open + 1, text.size() - open - 2);
  if (text.starts_with('@')) text.remove_prefix(1);
  if (text.size() < 2 || text[0] != 'e' || !std::ranges::all_of(text.substr(1), is_digit)) return std::nullopt;
  constexpr long long largest = std::numeric_limits<Ref>::max();
  return static_cast<Ref>(std::min(parse_integer(text.substr(1)).value_or(largest), largest));
}

std::optional<NodeIndex> Refs::held(const Anchor& anchor, View& view) {
  const auto node = view.identities.find(anchor.handle);
  return node && view.identities.still_fits(anchor.print, *node) ? node : std::nullopt;
}

Ref Refs::existing(View& view, NodeIndex node) {
  const auto known = by_handle_.find(view.tree[node].handle.key());
  if (known != by_handle_.end() && held(bindings_.at(known->second).anchor, view) == node) return known->second;
  const Fingerprint& print = view.identities.of(node);
  const auto alike = print.unique ? by_key_.find(print.key()) : by_key_.end();
  if (alike == by_key_.end()) return 0;
  const Anchor& anchor = bindings_.at(alike->second).anchor;
  const bool is_free = !view.tree.conceals(anchor.handle) && held(anchor, view).value_or(node) == node;
  return anchor.print.unique && is_free ? alike->second : 0;
}

void Refs::bind(Ref ref, View& view, NodeIndex node) {
  const Node& shown = view.tree[node];
  const Fingerprint& print = view.identities.of(node);
  Binding& binding = bindings_[ref];
  Anchor& anchor = binding.anchor;
  const auto unlist = [ref](auto& index, std::uint64_t key) {
    if (const auto found = index.find(key); found != index.end() && found->second == ref) index.erase(found);
  };
  if (anchor.handle != shown.handle) unlist(by_handle_, anchor.handle.key());
  anchor.handle = shown.handle;
  if (anchor.print.own != print.own) binding.name = abbreviate(shown.name, 60);
  // The last row of a list is still a row, though its twins are gone.
  if (print.in_row || !anchor.print.in_row || anchor.print.own != print.own) {
    if (anchor.print.key() != print.key()) unlist(by_key_, anchor.print.key());
    anchor.print = print;
  }
  binding.role = shown.role;
  binding.shown_at = ++clock_;
  by_handle_[shown.handle.key()] = ref;
  by_key_[anchor.print.key()] = ref;
  view.refs[node] = ref;
}

void Refs::forget_all_but(std::size_t newest) {
  std::vector<std::uint64_t> times;
  times.reserve(bindings_.size());
  for (const auto& entry : bindings_) times.push_back(entry.second.shown_at);
  std::ranges::sort(times, std::greater());
  const std::uint64_t cutoff = times[newest];
  std::erase_if(bindings_, [&](const auto& entry) { return entry.second.shown_at < cutoff; });
  const auto is_forgotten = [&](const auto& entry) { return !bindings_.contains(entry.second); };
  boost::unordered::erase_if(by_handle_, is_forgotten);
  boost::unordered::erase_if(by_key_, is_forgotten);
}

void Refs::forget() {
  const Ref last = last_ref_;
  *this = Refs();
  last_ref_ = last;
}

Ref Refs::assign(View& view, NodeIndex node) {
  if (view.refs[node] != 0) return view.refs[node];
  Ref ref = existing(view, node);
  if (ref == 0) {
    largest_tree_ = std::max<std::size_t>(largest_tree_, view.tree.size());
    const std::size_t kept =
        std::max({min_kept_bindings, largest_tree_, std::min(kept_per_node * largest_tree_, ample_bindings)});
    if (bindings_.size() >= 2 * kept) forget_all_but(kept);
    ref = ++last_ref_;
  }
  bind(ref, view, node);
  return ref;
}

Ref Refs::assign_stretch(View& view, Spot first, Spot last) {
  if (stretches_.size() >= max_stretches) {
    std::erase_if(stretches_, [&](const auto& entry) { return entry.first + max_stretches / 2 < last_ref_; });
    by_stretch_.clear();
  }
  const auto anchor = [&](Spot spot) { return Anchor{view.tree[spot.node].handle, view.identities.of(spot.node)}; };
  const Stretch stretch{.ends = {anchor(first), anchor(last)}, .offsets = {first.offset, last.offset}};
  Ref& ref =
      by_stretch_[mix(mix(stretch.ends[0].handle.key(), first.offset), mix(stretch.ends[1].handle.key(), last.offset))];
  if (ref == 0) ref = ++last_ref_;
  stretches_[ref] = stretch;
  return ref;
}

RefSource Refs::source(View& view) {
  return {.of_node = [this, &view](NodeIndex node) { return assign(view, node); },
          .of_stretch = [this, &view](Spot first, Spot last) { return assign_stretch(view, first, last); }};
}

std::optional<Refs::Found> Refs::locate(Ref ref, View& view) {
  const auto binding = bindings_.find(ref);
  if (binding == bindings_.end()) return std::nullopt;
  const Anchor& anchor = binding->second.anchor;
  if (const auto node = held(anchor, view)) return Found{.node = *node};
  // A hidden element has not been replaced: what fits its fingerprint is another one.
  if (view.tree.conceals(anchor.handle)) return std::nullopt;
  if (const auto node = view.identities.successor(anchor.print)) return Found{.node = *node, .rebound = true};
  return std::nullopt;
}

Refs::Found Refs::resolve(Ref ref, View& view) {
  const auto found = locate(ref, view);
  if (!found) reject(ref, view);
  bind(ref, view, found->node);
  return *found;
}

void Refs::reject(Ref ref, View& view) {
  if (!is_known(ref)) {
    throw Error(Code::element_not_found, fmt::format("This session has given no ref e{}", ref),
                "Run `snapshot` or `find`, and use a ref that it shows.");
  }
  if (stretches_.contains(ref)) {
    throw Error(Code::action_not_supported, fmt::format("e{} is a fold, not an element", ref),
                fmt::format("Open it with `snapshot --root e{}`, or use `find`.", ref));
  }
  if (!bindings_.contains(ref)) {
    throw Error(Code::stale_ref, fmt::format("e{} belongs to a page that is long gone", ref),
                "Run `snapshot` for current refs.");
  }
  const Binding binding = bindings_.at(ref);
  const Tree& tree = view.tree;
  const Handle handle = binding.anchor.handle;
  std::string why = "is gone, and nothing else is certain to be the same element";
  std::string advice = "Run `snapshot` for current refs.";
  const auto dialog = tree.first_with(modal);
  if (tree.conceals(handle) && dialog) {
    why = fmt::format("is hidden or behind the modal {}", mention(tree, *dialog, assign(view, *dialog)));
    advice = "Finish or close the dialog (`press Escape`), then retry.";
  } else if (tree.conceals(handle)) {
    why = "is hidden now";
    advice = "Open what holds it and retry, or run `snapshot`.";
  } else if (const auto node = view.identities.find(handle)) {
    const bool is_renamed = view.identities.of(*node).own != binding.anchor.print.own;
    why = is_renamed ? "now reads as something else" : "now stands in another row or under another heading";
  } else if (!tree.has_document(handle.document)) {
    why = tree[0].has(invokable) ? "belongs to a window that has closed, or is outside the target"
                                 : "belongs to another page or tab";
  }
  const auto nearest = nearest_nodes(tree, binding.role, binding.name, max_candidates);
  if (!nearest.empty() && !tree.conceals(handle))
    advice = "Nearest: " + list_candidates(*this, view, nearest) + ". " + advice;
  const std::string name = binding.name.empty() ? "" : " " + quote(binding.name);
  throw Error(Code::stale_ref, fmt::format("e{} ({}{}) {}", ref, role_name(binding.role), name, why), advice);
}

std::optional<std::pair<Spot, Spot>> Refs::resolve_stretch(Ref ref, View& view) {
  const auto found = stretches_.find(ref);
  if (found == stretches_.end()) return std::nullopt;
  const Stretch& stretch = found->second;
  const auto place = [&](const Anchor& anchor) {
    const auto node = view.identities.find(anchor.handle);
    return node ? node : view.identities.successor(anchor.print);
  };
  const auto first = place(stretch.ends[0]);
  const auto last = place(stretch.ends[1]);
  if (!first) {
    throw Error(Code::stale_ref, fmt::format("What the fold e{} held is gone", ref),
                "Run `snapshot` for current refs.");
  }
  const Spot end_of_page{view.tree.size(), Spot::end_of_text};
  return std::pair(Spot{*first, stretch.offsets[0]},
                   last >= first ? Spot{last.value_or(0), stretch.offsets[1]} : end_of_page);
}

void Refs::carry(View& before, NodeIndex was, View& after, NodeIndex now) {
  const Ref ref = existing(before, was);
  if (ref == 0) return;
  // What it has left is no longer its row.
  if (Anchor& anchor = bindings_.at(ref).anchor; !after.identities.still_fits(anchor.print, now)) {
    if (const auto old = by_key_.find(anchor.print.key()); old != by_key_.end() && old->second == ref)
      by_key_.erase(old);
    anchor.print = after.identities.of(now);
  }
  bind(ref, after, now);
}

std::string row_text(View& view, NodeIndex node) {
  const NodeIndex row = view.identities.row_of(node);
  return row == node ? "" : abbreviate(collapse_space(view.tree.text_of(row, 100)), 60);
}

std::string list_candidates(Refs& refs, View& view, std::span<const NodeIndex> nodes) {
  std::vector<std::string> parts;
  for (const NodeIndex node : nodes.first(std::min(nodes.size(), max_candidates))) {
    const std::string row = row_text(view, node);
    parts.push_back(mention(view.tree, node, refs.assign(view, node)) + (row.empty() ? "" : " in " + quote(row)));
  }
  return join(parts, "; ");
}

}  // namespace handrail
