#include "frontends/mcp/pages.hpp"

#include <algorithm>
#include <deque>
#include <mutex>
#include <random>

#include "base/error.hpp"
#include "base/text.hpp"
#include "base/tokens.hpp"

namespace handrail::mcp {
namespace {

constexpr double max_page_tokens = 20'000;
constexpr std::size_t max_page_bytes = 80'000;
constexpr std::size_t max_remainders = 8;

std::mutex remainders_mutex;
std::deque<std::pair<std::string, std::string>> remainders;

}  // namespace

std::string first_page(std::string text) {
  std::string_view page = head(text, max_page_bytes);
  while (estimate_tokens(page) > max_page_tokens) page = head(page, page.size() * 9 / 10);
  if (page.size() == text.size()) return text;
  if (const std::size_t line = page.rfind('\n'); line != std::string_view::npos && line > page.size() / 2)
    page = page.substr(0, line + 1);
  const std::string key = fmt::format("{:08x}", std::random_device()());
  const std::scoped_lock lock(remainders_mutex);
  if (remainders.size() == max_remainders) remainders.pop_front();
  remainders.emplace_back(key, text.substr(page.size()));
  return fmt::format("{}\n! {} follow. For the next part, call this tool again with \"more\": \"{}\"", page,
                     count_of(text.size() - page.size(), "more byte"), key);
}

std::string next_page(const std::string& key) {
  std::unique_lock lock(remainders_mutex);
  const auto found = std::ranges::find(remainders, key, [](const auto& each) { return each.first; });
  if (found == remainders.end())
    throw Error(Code::invalid_args, fmt::format("No reply goes on at {}", quote_brief(key)),
                "Call the tool again without `more`.");
  std::string rest = std::move(found->second);
  remainders.erase(found);
  lock.unlock();
  return first_page(std::move(rest));
}

}  // namespace handrail::mcp
