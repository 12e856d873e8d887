// The pages of an exploration: those read, those that failed, and those still to come. One thread uses it at a time.
#pragma once

#include <map>
#include <set>

#include "api/response.hpp"
#include "engine/audit.hpp"
#include "model/page_map.hpp"

namespace handrail::explore {

constexpr int max_known_pages = 100'000;

struct Limits {
  int pages = 0;
  int depth = 0;
  std::vector<std::string> excluded{};  // Parts of addresses.
  bool keeps_login = false;
};

struct MapPage : PageOutline {
  std::string url{};
  int depth = 0;
  std::vector<std::string> links{};
  std::optional<audit::Findings> findings{};
};
HANDRAIL_DATA(MapPage, (PageOutline), url, depth, links, findings)

// An address that gave no page.
struct MapAddress {
  std::string url{};
  int depth = 0;
  SparseText to{};
  std::optional<ErrorData> error{};
  SparseText reason{};
};
HANDRAIL_DATA(MapAddress, (), url, depth, to, error, reason)

// As docs/explore.md describes it.
struct MapFile {
  std::string format{};
  int version = 0;
  std::vector<std::string> starts{};
  std::vector<std::string> scopes{};
  bool complete = false;
  std::vector<MapPage> pages{};
  std::vector<MapAddress> redirects{}, failed{}, skipped{}, pending{};
};
HANDRAIL_DATA(MapFile, (), format, version, starts, scopes, complete, pages, redirects, failed, skipped, pending)

// What a visit found. Its addresses are tidy.
struct Visit {
  MapPage page;  // With the address where it ended.
  // For those whose text or markup says that they sign out or change something: "logout" or "change".
  std::map<std::string, std::string_view> harmful{};
};

class SiteMap {
 public:
  explicit SiteMap(Limits limits) : limits_(std::move(limits)) {}

  void start_at(const std::string& url);
  // Takes up what file() gave. Pages that failed get another try. Fails with Code::file_error.
  void resume(const MapFile& saved, const std::string& path);

  bool has_next() const;
  // The shallowest page that is due. It counts as under way until one of the next three is called with its address.
  std::string take_next();
  void record(const std::string& url, Visit visit);
  void record_failure(const std::string& url, const Error& error);
  void give_back(const std::string& url);
  // Counts a browser crash on this page, and returns the count.
  int note_loss(const std::string& url);

  int visited() const { return visited_; }
  int under_way() const { return under_way_; }
  // The expected total, as far as it is known.
  int expected() const;
  MapFile file() const;

 private:
  enum class State : std::uint8_t { read, moved, failed, skipped, pending, under_way };
  // Of a page that has moved, `links` says where to.
  struct Page : MapPage {
    State state = State::pending;
    int losses = 0;
    std::optional<ErrorData> error{};
  };

  bool is_in_scope(std::string_view url) const;
  std::string_view reason_to_skip(std::string_view url) const;
  Page& page_at(const std::string& url);
  std::size_t add(const std::string& url, int depth);
  void offer(const std::string& url, int depth);
  void conclude(std::size_t number, State state, MapPage content);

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
