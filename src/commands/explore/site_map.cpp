#include "commands/explore/site_map.hpp"

#include <algorithm>
#include <numeric>

#include "base/text.hpp"
#include "commands/explore/urls.hpp"

namespace handrail::explore {
namespace {

constexpr std::string_view format_name = "handrail-map";
constexpr int format_version = 1;

}  // namespace

bool SiteMap::is_in_scope(std::string_view url) const {
  return std::ranges::any_of(scopes_, [&](const std::string& scope) { return url.starts_with(scope); });
}

std::string_view SiteMap::reason_to_skip(std::string_view url) const {
  if (std::ranges::any_of(limits_.excluded, [&](const std::string& part) { return contains(url, part); }))
    return "excluded";
  if (limits_.keeps_login && names_logout(after_host(url))) return "logout";
  if (const auto known = harmful_.find(url); limits_.keeps_login && known != harmful_.end()) return known->second;
  if (limits_.keeps_login && names_change(after_host(url))) return "change";
  return names_download(url) ? "download" : "";
}

SiteMap::Page& SiteMap::page_at(const std::string& url) { return pages_[numbers_.at(key_of(url))]; }

std::size_t SiteMap::add(const std::string& url, int depth) {
  const auto [found, is_new] = numbers_.try_emplace(key_of(url), pages_.size());
  if (is_new) pages_.push_back({{{}, url, depth}});
  return found->second;
}

// Browsers finish in any order, so a shorter path to a page can be found late. Its descendants' depths then change too.
void SiteMap::offer(const std::string& url, int depth) {
  for (std::vector<std::pair<std::string, int>> offers{{url, depth}}; !offers.empty();) {
    const auto [next, steps] = std::move(offers.back());
    offers.pop_back();
    const bool is_new = !numbers_.contains(key_of(next));
    const bool is_full = is_new && pages_.size() >= max_known_pages;
    has_overflowed_ = has_overflowed_ || (is_full && is_in_scope(next));
    if (is_full || !is_in_scope(next)) continue;
    const std::size_t number = add(next, steps);
    Page& page = pages_[number];
    if (!is_new && page.depth <= steps) continue;
    due_.erase({std::exchange(page.depth, steps), number});
    if (page.state == State::pending && steps > 0 && !reason_to_skip(next).empty()) page.state = State::skipped;
    if (page.state == State::pending && steps <= limits_.depth) due_.emplace(steps, number);
    for (const std::string& link : page.links) offers.emplace_back(link, steps + (page.state == State::moved ? 0 : 1));
  }
}

void SiteMap::start_at(const std::string& url) {
  if (scope_of(url).empty())
    throw Error(Code::invalid_args, quote_brief(url) + " has no site to explore",
                "Pass an http://, https:// or file address.");
  scopes_.insert(scope_of(url));
  if (std::ranges::count(starts_, url) == 0) starts_.push_back(url);
  offer(url, 0);
}

void SiteMap::resume(const MapFile& saved, const std::string& path) {
  const auto reject = [&](std::string_view why) {
    return Error(Code::file_error, fmt::format("{} {}", printable(path), why),
                 "Pass a map that `explore` wrote, or leave out --resume.");
  };
  if (saved.format != format_name || saved.starts.empty()) throw reject("is not a map of a site");
  if (saved.version > format_version) throw reject("was written by a newer handrail");
  for (const std::string& scope : saved.scopes) scopes_.insert(scope_of(scope));
  if (scopes_.contains("")) throw reject("has a scope that is no site");
  const auto restore = [&](State state, MapPage content) {
    if (content.url.empty()) throw reject("has a page without an address");
    content.depth = std::clamp(content.depth, 0, max_known_pages);
    Page& page = pages_[add(content.url, content.depth)];
    if (page.state != State::pending) return;
    page = {std::move(content), state};
    visited_ += state == State::read || !is_in_scope(page.links[0]) ? 1 : 0;
  };
  for (const MapPage& page : saved.pages) restore(State::read, page);
  for (const MapAddress& moved : saved.redirects) restore(State::moved, {{}, moved.url, moved.depth, {moved.to}});
  const std::size_t known = pages_.size();
  for (const std::string& start : saved.starts) start_at(start);
  for (std::size_t number = 0; number < known; ++number) {
    const int depth = pages_[number].depth + (pages_[number].state == State::moved ? 0 : 1);
    for (const std::string& link : std::vector(pages_[number].links)) offer(link, depth);
  }
}

bool SiteMap::has_next() const { return !due_.empty() && visited_ + under_way_ < limits_.pages; }

int SiteMap::expected() const {
  return std::max(visited_, std::min(limits_.pages, visited_ + under_way_ + static_cast<int>(due_.size())));
}

std::string SiteMap::take_next() {
  Page& page = pages_[due_.extract(due_.begin()).value().second];
  page.state = State::under_way;
  ++under_way_;
  return page.url;
}

void SiteMap::give_back(const std::string& url) {
  --under_way_;
  Page& page = page_at(url);
  page.state = State::pending;
  due_.emplace(page.depth, numbers_.at(key_of(url)));
}

int SiteMap::note_loss(const std::string& url) { return ++page_at(url).losses; }

void SiteMap::conclude(std::size_t number, State state, MapPage content) {
  std::tie(content.url, content.depth) = std::tie(pages_[number].url, pages_[number].depth);
  due_.erase({content.depth, number});
  pages_[number] = {content, state};
  for (const std::string& link : content.links) offer(link, content.depth + (state == State::moved ? 0 : 1));
}

void SiteMap::record(const std::string& url, Visit visit) {
  --under_way_;
  harmful_.insert(visit.harmful.begin(), visit.harmful.end());
  std::size_t number = numbers_.at(key_of(url));
  if (key_of(visit.page.url) != key_of(url)) {
    // A site may send its visitors to https://, or to www.
    if (pages_[number].depth == 0 && !scope_of(visit.page.url).empty()) scopes_.insert(scope_of(visit.page.url));
    conclude(number, State::moved, {{}, "", 0, {visit.page.url}});
    const auto target = numbers_.find(key_of(visit.page.url));
    // A site whose links all lead away must still reach the limit.
    visited_ += target == numbers_.end() ? 1 : 0;
    if (target == numbers_.end() || pages_[target->second].state != State::pending) return;
    number = target->second;
  }
  ++visited_;
  conclude(number, State::read, std::move(visit.page));
}

void SiteMap::record_failure(const std::string& url, const Error& error) {
  --under_way_;
  ++visited_;
  conclude(numbers_.at(key_of(url)), State::failed, {});
  page_at(url).error = error_data(error);
}

MapFile SiteMap::file() const {
  MapFile map{std::string(format_name), format_version, starts_, {scopes_.begin(), scopes_.end()}};
  std::vector<std::size_t> order(pages_.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::sort(order, {}, [&](std::size_t number) { return std::tie(pages_[number].depth, pages_[number].url); });
  for (const std::size_t number : order) {
    const Page& page = pages_[number];
    if (page.state == State::read) map.pages.push_back(page);
    if (page.state == State::moved) map.redirects.push_back({page.url, page.depth, page.links[0]});
    if (page.state == State::failed) map.failed.push_back({page.url, page.depth, "", page.error});
    if (page.state == State::skipped) map.skipped.push_back({page.url, page.depth, "", {}, reason_to_skip(page.url)});
    if (page.state >= State::pending) map.pending.push_back({page.url, page.depth});
  }
  map.complete = map.pending.empty() && !has_overflowed_;
  return map;
}

}  // namespace handrail::explore
