// The pages of an exploration: those read, those that failed, and those still to come. One thread uses it at a time.
#pragma once

#include <map>
#include <set>

#include "base/error.hpp"
#include "base/json.hpp"

namespace handrail::explore {

constexpr int max_known_pages = 100'000;

struct Limits {
  int pages = 0;
  int depth = 0;
  std::vector<std::string> excluded{};  // Parts of addresses.
  bool keeps_login = false;
};

// What a visit found. Its addresses are tidy.
struct Visit {
  std::string url;  // Where it ended.
  JsonObject outline;
  std::vector<std::string> links;
  // For those whose text or markup says that they sign out or change something: "logout" or "change".
  std::map<std::string, std::string_view> harmful{};
};

class SiteMap {
 public:
  explicit SiteMap(Limits limits) : limits_(std::move(limits)) {}

  void start_at(const std::string& url);
  // Takes up what to_json() gave. Pages that failed get another try. Fails with Code::file_error.
  void resume(const Json& saved, const std::string& path);

  bool has_next() const;
  // The shallowest page that is due. It counts as under way until one of the next three is called with its address.
  std::string take_next();
  void record(const std::string& url, Visit visit);
  void record_failure(const std::string& url, const Error& error);
  void give_back(const std::string& url);
  // Counts a browser's end on this page, and says how many there have been.
  int note_loss(const std::string& url);

  int visited() const { return visited_; }
  int under_way() const { return under_way_; }
  // Of how many it will be, as far as is known.
  int expected() const;
  JsonObject to_json() const;

 private:
  enum class State : std::uint8_t { read, moved, failed, skipped, pending, under_way };
  struct Page {
    std::string url;
    int depth = 0;
    State state = State::pending;
    int losses = 0;
    JsonObject facts{};
    std::vector<std::string> links{};  // Of a page that has moved, where to.
  };

  bool is_in_scope(std::string_view url) const;
  std::string_view reason_to_skip(std::string_view url) const;
  Page& page_at(const std::string& url);
  std::size_t add(const std::string& url, int depth);
  void offer(const std::string& url, int depth);
  void conclude(std::size_t number, State state, JsonObject facts, std::vector<std::string> links);

  Limits limits_;
  std::vector<std::string> starts_;
  std::set<std::string> scopes_;
  std::map<std::string, std::string_view, std::less<>> harmful_;
  std::vector<Page> pages_;
  std::map<std::string, std::size_t> numbers_;  // By key.
  std::set<std::pair<int, std::size_t>> due_;   // Depth and number, of those within the limit of depth.
  int visited_ = 0;
  int under_way_ = 0;
  bool has_overflowed_ = false;
};

}  // namespace handrail::explore
