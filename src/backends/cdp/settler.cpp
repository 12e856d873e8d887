#include "backends/cdp/settler.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "base/embedded.hpp"

namespace handrail::cdp {
namespace {

constexpr std::string_view timer_tracker = "window[Symbol.for('handrail')]";

constexpr Millis consequence_timeout{1500};
constexpr Millis timer_timeout{600};
constexpr Millis animation_timeout{600};
// A response whose body nobody reads, or that streams, never finishes.
constexpr Millis body_timeout{300};
// A page may ask for a navigation or a window and never get it.
constexpr Millis start_timeout{500};
// How long to wait for images and slow scripts: after DOMContentLoaded, and before it.
constexpr Millis load_timeout{1500};
constexpr Millis content_timeout{5000};
constexpr int max_rounds = 3;

Deadline after(Clock::time_point start, Millis length, Deadline limit) {
  return limit.within(std::chrono::ceil<Millis>(start + length - Clock::now()));
}

}  // namespace

Json Settler::call_timer_tracker(std::string_view expression, Deadline deadline,
                                 const std::function<void()>& meanwhile) {
  const std::string& session = watched_->session;
  browser_.require_ready(session, Browser::OnLeaving::give_up);
  const auto call = browser_.connection().send(
      session, "Runtime.evaluate",
      {{"expression", expression}, {"awaitPromise", true}, {"returnByValue", true}, {"silent", true}});
  if (meanwhile) meanwhile();
  return member(member(browser_.await(call, deadline, Browser::OnLeaving::give_up), "result"), "value");
}

void Settler::intercept_choosers(bool intercepts) {
  if (!browser_.is_shared()) return;
  const auto held = browser_.lock();
  for (const auto& [session, tab] : browser_.targets().sessions) {
    if (tab == watched_)
      browser_.connection().post(session, "Page.setInterceptFileChooserDialog", {{"enabled", intercepts}});
  }
}

void Settler::resume_action() {
  watched_ = browser_.tab();
  intercept_choosers(true);
  began_ = Clock::now();
  const auto held = browser_.lock();
  browser_.targets().is_acting = true;
}

void Settler::begin_action(Deadline deadline) {
  resume_action();
  try {
    call_timer_tracker(fmt::format("{0}?.stop(), void ({0} = {1})", timer_tracker, timer_tracker_script), deadline);
  } catch (const Error& error) {
    // The guard will notice that the document was replaced.
    if (error.code == Code::timeout || error.code == Code::dialog_open) throw;
  }
}

void Settler::end_action(bool collects_errors) {
  if (!watched_) return;
  const std::string stop = fmt::format("[{0}?.stop(), delete {0}][0]", timer_tracker);
  intercept_choosers(false);
  Json ending;
  try {
    if (collects_errors) ending = call_timer_tracker(stop, Deadline(start_timeout));
  } catch (const Error& error) {
    collects_errors = error.code == Code::dialog_open;
  }
  if (!collects_errors)
    browser_.connection().post(watched_->session, "Runtime.evaluate", {{"expression", stop}, {"silent", true}});
  watched_.reset();
  const auto held = browser_.lock();
  browser_.targets().is_acting = false;
  has_long_timer = flag_at(ending, "hasLongTimer");
  for (const Json& error : array_at(ending, "errors")) browser_.targets().events.page_error(string_of(error));
}

std::string Settler::await_load(const TabPtr& tab, Deadline deadline) {
  Connection& connection = browser_.connection();
  const Load& load = tab->load;
  const auto is_stopped = [&] { return tab->dialog || tab->closed || tab->crashed; };
  for (;;) {
    connection.await(deadline.within(start_timeout), [&] { return !load.requested || is_stopped(); });
    connection.await(deadline, [&] { return !load.awaits_response || is_stopped(); });
    auto held = browser_.lock();
    tab->load.requested.reset();
    if (is_stopped()) return "";
    if (load.awaits_response) return browser_.targets().events.shown(load.url) + " has not answered yet";
    const Clock::time_point committed = load.committed;
    held.unlock();
    const auto has_moved_on = [&] { return is_stopped() || load.awaits_response || load.committed != committed; };
    connection.await(after(committed, content_timeout, deadline),
                     [&] { return load.has_content || !load.in_progress || has_moved_on(); });
    connection.await(after(committed, content_timeout, deadline.within(load_timeout)),
                     [&] { return !load.in_progress || has_moved_on(); });
    // Applications fetch their content after the load, and some go straight on to another page.
    for (int round = 0; round < max_rounds && browser_.responds(*tab, deadline.within(start_timeout)); ++round) {
      held.lock();
      const bool is_fetching = !load.in_progress && !tab->requests.empty() && !has_moved_on();
      held.unlock();
      if (!is_fetching ||
          !await_requests(tab, committed,
                          after(committed, load_timeout + consequence_timeout, deadline.within(consequence_timeout)))
               .empty())
        break;
      try_next_frame(deadline);
    }
    held.lock();
    if ((has_moved_on() || load.requested) && !is_stopped() && !deadline.passed()) continue;
    return load.in_progress && !is_stopped() ? "the page has not finished loading" : "";
  }
}

std::string Settler::await_any_load(Deadline deadline) {
  const TabPtr tab = browser_.tab();
  // A form submitted by a script starts to navigate in a later task.
  try_next_frame(deadline);
  for (;;) {
    std::string busy = await_load(tab, deadline);
    if (busy.empty() || deadline.passed()) return busy;
    browser_.connection().await(deadline, [&] { return !tab->load.in_progress || tab->closed || tab->dialog; });
    browser_.tab();
  }
}

void Settler::try_next_frame(Deadline deadline) {
  try {
    worlds_.call(browser_.tab()->target, "nextFrame", {}, deadline.within(start_timeout));
  } catch (const Error&) {  // NOLINT(bugprone-empty-catch): whatever it was, the next capture reports it.
  }
}

std::string Settler::await_requests(const TabPtr& tab, Clock::time_point since, Deadline deadline) {
  // Only requests that are pending now: a page that polls always has another.
  const Clock::time_point until = Clock::now();
  const auto find_open = [&](bool counts_bodies) {
    return std::ranges::find_if(tab->requests, [&](const auto& entry) {
      const Request& request = entry.second;
      return request.started >= since && request.started <= until && (counts_bodies || !request.answered);
    });
  };
  const auto is_done = [&](bool counts_bodies) {
    return find_open(counts_bodies) == tab->requests.end() || tab->dialog || tab->closed;
  };
  browser_.connection().await(deadline, [&] { return is_done(false); });
  browser_.connection().await(deadline.within(body_timeout), [&] { return is_done(true); });
  const auto held = browser_.lock();
  if (is_done(false)) return "";
  return "waiting for " + browser_.targets().events.shown(find_open(false)->second.url);
}

bool Settler::await_timers(Deadline deadline, const std::function<void()>& meanwhile) {
  const Millis limit = std::min(timer_timeout, deadline.left());
  return call_timer_tracker(fmt::format("{}?.idle({})", timer_tracker, limit.count()),
                            Deadline(deadline.left() + start_timeout), meanwhile) == Json(true);
}

std::string Settler::follow_consequences(const TabPtr& tab, Deadline deadline) {
  const Deadline limit = deadline.within(consequence_timeout);
  Clock::time_point seen_until = began_;
  for (int round = 0; round < max_rounds; ++round) {
    bool has_animated = false;
    const bool has_timers = await_timers(limit, [&] {
      has_animated =
          worlds_.call(tab->target, "untilAnimationsEnd", {animation_timeout.count()}, deadline) == Json(true);
    });
    auto held = browser_.lock();
    if (tab->load.requested || tab->load.awaits_response) return "";
    const Clock::time_point since = std::exchange(seen_until, Clock::now());
    const bool has_fetched = tab->last_request >= since;
    held.unlock();
    if (has_fetched) {
      if (std::string busy = await_requests(tab, since, limit); !busy.empty()) return busy;
      // The response still has to be parsed and rendered.
      try_next_frame(deadline);
    } else if (!has_animated && !has_timers) {
      return "";
    }
    if (limit.passed()) return has_timers ? "its timers are still running" : "";
  }
  return "";
}

void Settler::await_tabs_and_downloads(Deadline deadline) {
  Targets& targets = browser_.targets();
  Connection& connection = browser_.connection();
  connection.await(deadline.within(start_timeout), [&] { return !targets.tab_requested; });
  const auto has_address = [](const TabPtr& tab) {
    return tab->is_announced || ((tab->load.commits > 0 || tab->url.starts_with("http")) && !tab->load.in_progress) ||
           tab->dialog;
  };
  const auto is_known = [](const auto& download) { return download.second.is_announced; };
  connection.await(deadline.within(consequence_timeout), [&] {
    return std::ranges::all_of(targets.tabs, has_address) && std::ranges::all_of(targets.downloads, is_known);
  });
  const auto held = browser_.lock();
  targets.tab_requested.reset();
}

std::string Settler::settle(Deadline deadline) {
  if (!watched_) resume_action();
  const TabPtr tab = watched_;
  std::string busy;
  bool responds = true;
  try {
    busy = follow_consequences(tab, deadline);
  } catch (const Error& error) {
    responds = error.code == Code::dialog_open;
    if (error.code == Code::timeout) busy = "the page is running a long script";
  }
  end_action(responds);
  auto held = browser_.lock();
  const bool has_navigated = tab->load.requested || tab->load.awaits_response || tab->load.committed > began_;
  held.unlock();
  if (has_navigated) busy = await_load(tab, deadline);
  await_tabs_and_downloads(deadline);
  return busy;
}

}  // namespace handrail::cdp
