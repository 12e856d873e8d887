#include "engine/refs.hpp"

#include <algorithm>

#include "base/error.hpp"
#include "base/text.hpp"
#include "model/query.hpp"

namespace handrail {
namespace {

// Beyond these, the refs shown longest ago go stale, so that a long session's memory stays flat.
constexpr std::size_t min_kept_bindings = 1000;
constexpr std::size_t kept_per_node = 4;
constexpr std::size_t max_bindings = 30'000;
constexpr std::size_t max_fold_ranges = 10'000;
constexpr std::size_t max_candidates = 5;
constexpr std::size_t max_name_bytes = 60;

std::string as_shown(Ref ref, const ElementContext& shown) {
  const std::string name = shown.own.text.empty() ? "" : " " + quote(abbreviate(shown.own.text, max_name_bytes));
  return fmt::format("e{} ({}{})", ref, role_name(shown.role), name);
}

}  // namespace

std::optional<Ref> parse_ref(std::string_view text) {
  text = trim(text);
  // Also a whole line of a snapshot, which ends in its ref.
  if (const std::size_t open = text.rfind('['); open != std::string_view::npos && text.ends_with(']'))
    text = text.substr(open + 1, text.size() - open - 2);
  if (text.starts_with("ref=")) text.remove_prefix(4);
  if (text.starts_with('@')) text.remove_prefix(1);
  if (text.size() < 2 || (text[0] != 'e' && text[0] != 'E') || !std::ranges::all_of(text.substr(1), is_digit))
    return std::nullopt;
  constexpr long long largest = std::numeric_limits<Ref>::max();
  return static_cast<Ref>(std::min(parse_integer(text.substr(1)).value_or(largest), largest));
}

Binding* Refs::binding(Ref ref) {
  const auto found = entries_.find(ref);
  return found == entries_.end() ? nullptr : &found->second.binding;
}

Ref Refs::existing(View& view, NodeIndex node, const Shown* told) {
  const auto means_it = [&](Ref ref) {
    const Binding& known = entries_.at(ref).binding;
    const Binding::Match match = known.match_at(view, node);
    return told != nullptr ? known.holds_once_shown(view, match, *told) : known.holds(view, match);
  };
  if (const auto own = by_handle_.find(view.tree[node].handle.key()); own != by_handle_.end() && means_it(own->second))
    return own->second;
  const ContextPtr context = view.context_of(node);
  const auto alike = context->is_key_unique ? by_key_.find(context->key) : by_key_.end();
  if (alike == by_key_.end()) return 0;
  const Binding& known = entries_.at(alike->second).binding;
  const bool is_free = !view.find(known.handle()) && !view.tree.has_hidden(known.handle());
  return is_free && known.shown().is_key_unique && means_it(alike->second) ? alike->second : 0;
}

void Refs::follow(Ref ref, View& view, NodeIndex node) {
  const auto [entry, is_new] = entries_.try_emplace(ref);
  Binding& known = entry->second.binding;
  const Handle handle = view.tree[node].handle;
  const auto unlist = [ref](auto& index, std::uint64_t key) {
    if (const auto found = index.find(key); found != index.end() && found->second == ref) index.erase(found);
  };
  const Hash old_key = is_new ? 0 : known.shown().key;
  if (!is_new && known.handle() != handle) unlist(by_handle_, known.handle().key());
  known.renew(view, node);
  if (old_key != known.shown().key) unlist(by_key_, old_key);
  by_handle_[handle.key()] = ref;
  by_key_[known.shown().key] = ref;
}

bool Refs::carry(Ref ref, View& view, NodeIndex node, const Shown& told) {
  const Binding& known = entries_.at(ref).binding;
  const bool is_free = !view.find(known.handle()) && !view.tree.has_hidden(known.handle()) && view.refs[node] == 0;
  if (!is_free || !known.carries_over(view, node, told)) return false;
  follow(ref, view, node);
  return true;
}

void Refs::forget_all_but(std::size_t newest) {
  std::vector<std::uint64_t> times;
  times.reserve(entries_.size());
  for (const auto& entry : entries_) times.push_back(entry.second.shown_at);
  std::ranges::sort(times, std::greater());
  const std::uint64_t cutoff = times[newest];
  std::erase_if(entries_, [&](const auto& entry) { return entry.second.shown_at < cutoff; });
  const auto is_forgotten = [&](const auto& entry) { return !entries_.contains(entry.second); };
  boost::unordered::erase_if(by_handle_, is_forgotten);
  boost::unordered::erase_if(by_key_, is_forgotten);
}

void Refs::forget() {
  const Ref last = last_ref_;
  *this = Refs();
  last_ref_ = last;
}

Ref Refs::assign(View& view, NodeIndex node, const Shown* told) {
  if (view.refs[node] != 0) return view.refs[node];
  Ref ref = existing(view, node, told);
  if (ref == 0) {
    largest_tree_ = std::max<std::size_t>(largest_tree_, view.tree.size());
    const std::size_t kept =
        std::max({min_kept_bindings, largest_tree_, std::min(kept_per_node * largest_tree_, max_bindings)});
    if (entries_.size() >= 2 * kept) forget_all_but(kept);
    ref = ++last_ref_;
  }
  follow(ref, view, node);
  entries_.at(ref).shown_at = ++clock_;
  return view.refs[node] = ref;
}

void Refs::renew_shown(View& view, const Shown& told) {
  std::vector<std::pair<Ref, NodeIndex>> holding;
  for (const auto& [ref, entry] : entries_) {
    const Binding& known = entry.binding;
    // Finding a successor is slow, so it is done only for elements that the caller's typing may have re-rendered.
    const bool is_sought = view.find(known.handle()) || (told.before != nullptr && told.before->find(known.handle()) &&
                                                         known.is_beside(told.subject));
    const std::optional<Binding::Match> match = is_sought ? known.match(view) : std::nullopt;
    if (match && known.holds_once_shown(view, *match, told)) holding.emplace_back(ref, match->node);
  }
  // Of several refs for one element, the oldest is the one that replies go on showing.
  std::ranges::sort(holding, std::greater());
  for (const auto& [ref, node] : holding) {
    follow(ref, view, node);
    if (view.refs[node] != 0) view.refs[node] = ref;
  }
}

Ref Refs::assign_fold_range(View& view, TextPosition first, TextPosition last) {
  if (fold_ranges_.size() >= max_fold_ranges) {
    std::erase_if(fold_ranges_, [&](const auto& entry) { return entry.first + max_fold_ranges / 2 < last_ref_; });
    by_fold_range_.clear();
  }
  const auto key = [&](TextPosition position) { return mix(view.tree[position.node].handle.key(), position.offset); };
  Ref& ref = by_fold_range_[mix(key(first), key(last))];
  if (ref == 0) ref = ++last_ref_;
  fold_ranges_[ref] = {{Binding(view, first.node), Binding(view, last.node)}, {first.offset, last.offset}};
  return ref;
}

RefSource Refs::source(View& view, const Shown* told) {
  return {.of_node = [this, &view, told](NodeIndex node) { return assign(view, node, told); },
          .of_range = [this, &view](TextPosition first,
                                    TextPosition last) { return assign_fold_range(view, first, last); }};
}

std::optional<NodeIndex> Refs::locate(Ref ref, View& view) {
  const Binding* const known = binding(ref);
  const auto match = known != nullptr ? known->match(view) : std::nullopt;
  if (!match || !known->can_be_read(view, *match)) return std::nullopt;
  return match->node;
}

NodeIndex Refs::resolve(Ref ref, View& view) {
  const auto found = locate(ref, view);
  if (!found) reject(ref, view);
  return *found;
}

std::string Refs::offer(View& view, NodeIndex node) {
  std::string text = list_candidates(*this, view, {&node, 1});
  entries_.at(view.refs[node]).binding.was_offered = true;
  return text;
}

void Refs::reject_changed(Ref ref, View& view, const Binding::Match& match) {
  const Binding known = entries_.at(ref).binding;
  const std::string changes = match.changes.empty() ? "its row keeps changing, and nothing in it says which it is"
                                                    : describe_changes(match.changes);
  // The refused ref still fits this node if its row changes by itself, and must not be offered again.
  if (match.changes.empty()) follow(view.refs[match.node] = ++last_ref_, view, match.node);
  std::string advice =
      fmt::format("It is now {}. Use that ref if this is still what you mean.", offer(view, match.node));
  if (const std::optional<NodeIndex> twin = known.look_alike(view, match.node))
    advice = fmt::format("What you saw has moved to {}. In its old place is {}.", offer(view, *twin),
                         offer(view, match.node));
  throw Error(Code::stale_ref,
              fmt::format("{} has changed since you saw it: {}", as_shown(ref, known.shown()), changes), advice);
}

void Refs::reject(Ref ref, View& view) {
  if (!is_known(ref)) {
    throw Error(Code::element_not_found, fmt::format("This session has given no ref e{}", ref),
                "Run `snapshot` or `find`, and use a ref that it shows.");
  }
  if (fold_ranges_.contains(ref)) {
    throw Error(Code::action_not_supported, fmt::format("e{} is a fold, not an element", ref),
                fmt::format("Open it with `snapshot --root e{}`, or use `find`.", ref));
  }
  if (!entries_.contains(ref)) {
    throw Error(Code::stale_ref, fmt::format("e{} belongs to a page that is long gone", ref),
                "Run `snapshot` for current refs.");
  }
  const Binding known = entries_.at(ref).binding;
  if (const auto match = known.match(view)) reject_changed(ref, view, *match);
  const Tree& tree = view.tree;
  const Handle handle = known.handle();
  std::string why = "is gone, and nothing else is certain to be the same element";
  std::string advice = "Run `snapshot` for current refs.";
  const auto dialog = tree.first_with(modal);
  if (tree.has_hidden(handle) && dialog) {
    why = fmt::format("is hidden or behind the modal {}", mention(tree, *dialog, assign(view, *dialog)));
    advice = "Finish or close the dialog (`press Escape`), then retry.";
  } else if (tree.has_hidden(handle)) {
    why = "is hidden now";
    advice = "Open what holds it and retry, or run `snapshot`.";
  } else if (!tree.has_document(handle.document)) {
    why = tree[0].has(has_native_actions) ? "belongs to a window that has closed, or is outside the target"
                                          : "belongs to another page or tab, or to a frame that has been replaced";
  }
  const auto nearest = nearest_nodes(tree, known.shown().role, known.shown().own.text, max_candidates);
  if (!nearest.empty() && !tree.has_hidden(handle))
    advice = "Nearest: " + list_candidates(*this, view, nearest) + ". " + advice;
  throw Error(Code::stale_ref, fmt::format("{} {}", as_shown(ref, known.shown()), why), advice);
}

std::optional<std::pair<TextPosition, TextPosition>> Refs::resolve_fold_range(Ref ref, View& view) {
  const auto found = fold_ranges_.find(ref);
  if (found == fold_ranges_.end()) return std::nullopt;
  const FoldRange& range = found->second;
  const auto place = [&](const Binding& end) {
    const auto match = end.match(view);
    return match && (!match->is_replaced || end.can_be_read(view, *match)) ? std::optional(match->node) : std::nullopt;
  };
  const auto first = place(range.ends[0]);
  const auto last = place(range.ends[1]);
  if (!first) {
    throw Error(Code::stale_ref, fmt::format("What the fold e{} held is gone", ref),
                "Run `snapshot` for current refs.");
  }
  const TextPosition end_of_page{view.tree.size(), TextPosition::end_of_text};
  return std::pair(TextPosition{*first, range.offsets[0]},
                   last >= first ? TextPosition{last.value_or(0), range.offsets[1]} : end_of_page);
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
