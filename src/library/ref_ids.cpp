#include "library/ref_ids.hpp"

#include <atomic>
#include <set>

#include "base/error.hpp"
#include "base/text.hpp"

namespace handrail::library {
namespace {

constexpr std::size_t max_retired = 60'000;

// One for the process, so that a number given to the wrong tree means nothing there.
std::atomic<RefId> next_id = 0;

}  // namespace

RefId RefIds::assign(Ref ref) {
  const auto [known, is_new] = ids_.try_emplace(ref);
  if (is_new) refs_.emplace(known->second = next_id++, ref);
  return known->second;
}

Ref RefIds::ref_of(RefId id) const {
  if (const auto found = refs_.find(id); found != refs_.end()) return found->second;
  const bool was_given = id >= 0 && id < next_id;
  throw Error(was_given ? Code::stale_ref : Code::element_not_found, fmt::format("Unknown ref_id {}", id),
              was_given ? "It is another tree's, or was cleared: each search clears all earlier refs. Search again."
                        : "Use the ref of a node from a snapshot or a search.");
}

void RefIds::clear() {
  refs_.clear();
  ids_.clear();
}

void RefIds::trim(const View& view) {
  if (ids_.size() < view.refs.size() + max_retired) return;
  const std::set<Ref> current(view.refs.begin(), view.refs.end());
  std::erase_if(refs_, [&](const auto& entry) { return !current.contains(entry.second); });
  std::erase_if(ids_, [&](const auto& entry) { return !current.contains(entry.first); });
}

std::string RefIds::reworded(std::string_view text) const {
  std::string out;
  bool is_quoted = false;
  for (std::size_t at = 0; at < text.size();) {
    const std::string_view rest = text.substr(at);
    const std::size_t lead = rest.starts_with(" [e") ? 2 : 0;
    const std::size_t end = std::min(rest.find_first_not_of("0123456789", lead + 1), rest.size());
    const std::optional<Ref> ref =
        !is_quoted && (lead != 0 || at == 0) ? parse_ref(rest.substr(lead, end - lead)) : std::nullopt;
    if (!ref) {
      is_quoted = is_quoted != (rest[0] == '"');
      const std::size_t length = rest[0] == '\\' ? 2 : 1;
      out += rest.substr(0, length);
      at += length;
      continue;
    }
    if (const auto known = ids_.find(*ref); known != ids_.end())
      out += lead == 0 ? fmt::format("ref_id {}", known->second) : fmt::format(" [ref_id {}]", known->second);
    else if (lead == 0)
      out += "The element";
    at += end + (lead == 0 ? 0 : 1);
  }
  return out;
}

}  // namespace handrail::library
