#include "commands/explore/crawl.hpp"

#include <condition_variable>
#include <mutex>
#include <thread>

#include "base/url.hpp"
#include "commands/explore/urls.hpp"
#include "commands/explore/visit.hpp"

namespace handrail::explore {
namespace {

constexpr Millis start_time{60'000};
constexpr Millis restart_pause{1000};
// A hub keeps offering a dead node for a while.
constexpr int max_restarts = 5;
// A page that crashes its browser this often is taken for the cause.
constexpr int max_losses = 3;

class Crawler {
 public:
  Crawler(SiteMap& map, const Crawl& how, Deadline deadline) : map_(map), how_(how), deadline_(deadline) {}

  Ending run() {
    const std::stop_callback cancel(deadline_.cancellation(), [this] { over_.request_stop(); });
    {
      std::vector<std::jthread> workers;
      workers.reserve(static_cast<std::size_t>(how_.browsers));
      for (int count = 0; count < how_.browsers; ++count) workers.emplace_back([this] { work(); });
    }
    if (!map_.has_next() && !has_broken_) ending_.error.reset();
    if (map_.has_next() && deadline_.passed())
      ending_.error = {Code::timeout,
                       deadline_.is_cancelled() ? "The exploration was interrupted" : "The exploration ran out of time",
                       "Run it again."};
    return ending_;
  }

 private:
  Deadline within(Millis limit) const { return Deadline(std::min(limit, deadline_.left()), &is_over_); }
  bool must_stop() const { return is_over_.stop_requested() || deadline_.passed(); }

  // False once no work is left. That also cancels the workers still waiting in a Grid's queue.
  bool await_work(std::unique_lock<std::mutex>& lock) {
    changed_.wait_until(lock, is_over_, deadline_.at(), [&] { return map_.has_next() || map_.under_way() == 0; });
    if (!map_.has_next()) over_.request_stop();
    return !must_stop();
  }

  std::shared_ptr<WebPage> start(int attempts) {
    for (;; within(restart_pause).await()) {
      try {
        return how_.start_browser(within(start_time));
      } catch (const Error&) {
        if (--attempts == 0 || must_stop()) throw;
      }
    }
  }

  // Says whether the browser is still there.
  bool visit_next(WebPage& browser, std::unique_lock<std::mutex>& lock) {
    const std::string url = map_.take_next();
    lock.unlock();
    std::optional<Visit> found;
    std::optional<Error> failure;
    try {
      const auto login = how_.credentials.find(scope_of(url));
      const std::string address = login != how_.credentials.end() ? with_userinfo(url, login->second) : url;
      found = visit(browser, address, how_.audits, within(how_.page_time));
    } catch (const std::exception& exception) {
      failure = as_error(exception);
    }
    const bool is_alive = found || must_stop() || browser.is_alive();
    lock.lock();
    changed_.notify_all();
    ending_.browsers_lost += is_alive ? 0 : 1;
    if (!found && (must_stop() || (!is_alive && map_.note_loss(url) < max_losses))) {
      map_.give_back(url);
      return is_alive;
    }
    found ? map_.record(url, std::move(*found)) : map_.record_failure(url, *failure);
    try {
      how_.on_page(url);
    } catch (const std::exception& exception) {
      ending_.error = as_error(exception);
      has_broken_ = true;
      over_.request_stop();
    }
    return is_alive;
  }

  void work() {
    std::shared_ptr<WebPage> browser;
    bool has_started = false;
    bool is_alive = false;
    for (std::unique_lock lock(mutex_); await_work(lock);) {
      if (is_alive) {
        is_alive = visit_next(*browser, lock);
        continue;
      }
      lock.unlock();
      try {
        browser.reset();
        browser = start(has_started ? max_restarts : 1);
      } catch (const std::exception& exception) {
        lock.lock();
        if (!has_broken_) ending_.error = as_error(exception);
        return;
      }
      lock.lock();
      is_alive = true;
      ending_.browsers_used += std::exchange(has_started, true) ? 0 : 1;
    }
  }

  SiteMap& map_;
  const Crawl& how_;
  const Deadline deadline_;
  std::stop_source over_;
  const std::stop_token is_over_ = over_.get_token();
  std::mutex mutex_;
  std::condition_variable_any changed_;
  Ending ending_;
  bool has_broken_ = false;
};

}  // namespace

Ending crawl(SiteMap& map, const Crawl& how, Deadline deadline) { return Crawler(map, how, deadline).run(); }

}  // namespace handrail::explore
