#include "backends/webdriver/loads.hpp"

#include "base/text.hpp"

namespace handrail::webdriver {
namespace {

constexpr Millis consequence_timeout{1500};
constexpr Millis load_timeout{1500};
// A download, or a status of 204, looks like a page that is about to be left.
constexpr Millis leaving_timeout{3000};
constexpr Millis window_timeout{1000};
// Time reserved from a load for the snapshot that follows it.
constexpr Millis reading_reserve{2000};
constexpr auto still_loading = "the page has not finished loading";

// Both drivers have the cause only in their message.
std::string cause_in(std::string_view message) {
  for (const std::string_view sign : {"net::", "error?e="}) {
    const std::size_t at = message.find(sign);
    if (at == std::string_view::npos) continue;
    const std::string_view rest = message.substr(sign.ends_with('=') ? at + sign.size() : at);
    return std::string(rest.substr(0, rest.find_first_of(" &")));
  }
  return std::string(message);
}

}  // namespace

Json Loads::until_loaded(Millis limit, Deadline deadline) {
  for (;;) {
    try {
      return frames_.call(tabs_.current(), "untilLoaded", {std::min(limit, deadline.left() / 2).count()}, deadline)
          .data;
    } catch (const WindowGone&) {
      tabs_.refresh(deadline);
    } catch (const web::DocumentGone&) {
      // Some pages go straight on to another.
      if (deadline.passed()) return nullptr;
    } catch (const Error& error) {
      if (error.code != Code::dialog_open) throw;
      return nullptr;
    }
  }
}

Json Loads::load(std::string_view path, JsonObject body, const std::string& url, Deadline deadline) {
  const Deadline limit = deadline.reserving(reading_reserve);
  try {
    remote_.limit_waits(limit);
    frames_.forget_context();
    frames_.enter(tabs_.current(), deadline);
    remote_.post(path, std::move(body), deadline);
  } catch (const Refusal& refusal) {
    if (refusal.kind != "unexpected alert open") web::fail_load(events_.shown(url), cause_in(refusal.detail));
  } catch (const Error& error) {
    if (error.code != Code::timeout) throw;
    throw Error(Code::timeout, fmt::format("{} did not answer in time", events_.shown(url)),
                "Check that the server is running, or allow more time with --timeout.");
  }
  const Json page = until_loaded(load_timeout, deadline);
  if (int_at(page, "status") >= 400) web::fail_load(events_.shown(url), fmt::format("HTTP {}", int_at(page, "status")));
  if (!string_at(page, "failure").empty()) web::fail_load(events_.shown(url), string_at(page, "failure"));
  if (flag_at(page, "isLoading")) events_.add({"busy", fmt::format("still busy: {}", still_loading)});
  return page;
}

// Empty if the page does not answer, which must not prevent leaving it.
std::string Loads::token_of_page(Deadline deadline) {
  try {
    return text_at(frames_.call(tabs_.current(), "loadState", {}, deadline.within(load_timeout)).data, "token");
  } catch (const Error& error) {
    if (error.code == Code::target_gone) throw;
    return "";
  }
}

void Loads::navigate(const std::string& url, Deadline deadline) {
  tabs_.refresh(deadline);
  if (url.empty()) return;
  frames_.enter(tabs_.current(), deadline);
  if (frames_.dialog(deadline)) remote_.post("/alert/dismiss", {}, deadline);
  frames_.forget_dialog();
  const std::string token = token_of_page(deadline);
  const Json page = load("/url", JsonObject{{"url", url}}, url, deadline);
  // The driver reports success, but the old page is still there.
  if (!token.empty() && string_at(page, "token") == token && !contains(url, "#") && url != "about:blank")
    web::fail_load(events_.shown(url), "it is a download or an empty reply, not a page");
}

// At either end of the history the command does nothing, and reports success.
void Loads::traverse(int steps, Deadline deadline) {
  const Json before = frames_.call(tabs_.current(), "loadState", {}, deadline).data;
  const Json after =
      load(steps == 0 ? "/refresh" : (steps < 0 ? "/back" : "/forward"), {}, text_at(before, "url"), deadline);
  if (steps == 0) return;
  // A tab's initial about:blank is not a page that the caller visited.
  const bool is_start = steps < 0 && (string_at(after, "url") == "about:blank" || string_at(after, "url") == "data:,");
  const bool has_stayed =
      member(after, "token") == member(before, "token") && member(after, "url") == member(before, "url");
  if (is_start && !has_stayed) load("/forward", {}, text_at(before, "url"), deadline);
  if (is_start || has_stayed) web::reject_history(steps);
}

std::string Loads::await_load(Deadline deadline) {
  while (flag_at(until_loaded(load_timeout, Deadline(deadline.left() + load_timeout)), "isLoading")) {
    if (deadline.passed()) return still_loading;
  }
  return "";
}

// A driver holds a command back while a page loads, and would then deliver the input to the new one.
void Loads::begin_action(Deadline deadline) {
  Json page = frames_.call(tabs_.current(), "beginAction", {}, deadline).data;
  if (!page.is_object()) throw web::DocumentGone();
  page.get_object()["window"] = tabs_.current();
  start_ = std::move(page);
}

void Loads::abandon_action() {
  if (std::exchange(start_, nullptr).is_null()) return;
  try {
    frames_.call(tabs_.current(), "endAction", {}, Deadline(window_timeout));
  } catch (const Error&) {  // NOLINT(bugprone-empty-catch): the next action ends it too.
  }
}

// Null if the old one is still there.
Json Loads::await_next_document(Deadline deadline) {
  for (const Deadline limit = deadline.within(leaving_timeout); !limit.passed();
       limit.within(poll_interval / 4).await()) {
    Json page = until_loaded(Millis(0), deadline);
    if (member(page, "token") != member(start_, "token")) return page;
  }
  return nullptr;
}

std::string Loads::follow_page(Deadline deadline) {
  Json page;
  try {
    page =
        frames_.call(tabs_.current(), "settle", {std::min(consequence_timeout, deadline.left() / 2).count()}, deadline)
            .data;
  } catch (const web::DocumentGone&) {
    page = until_loaded(Millis(0), deadline);
  }
  for (const Json& error : array_at(page, "errors")) events_.page_error(string_of(error));
  for (const Json& failure : array_at(page, "failures"))
    events_.request_failed(string_at(failure, "method"), string_at(failure, "url"), int_at(failure, "status"),
                           "no answer");
  has_long_timer = flag_at(page, "hasLongTimer");
  if (flag_at(page, "hasChooser")) events_.chooser_opened();
  expects_window_ = flag_at(page, "opensWindow");
  if (start_.is_null() || page.is_null() || string_at(start_, "window") != tabs_.current()) return "";
  if (member(page, "token") == member(start_, "token")) {
    if (member(page, "url") != member(start_, "url")) events_.address_changed(string_at(page, "url"));
    if (!string_at(page, "waitsFor").empty()) return "waiting for " + events_.shown(string_at(page, "waitsFor"));
    if (!flag_at(page, "isLeaving")) return flag_at(page, "hasTimers") ? "its timers are still running" : "";
    if (await_next_document(deadline).is_null()) return "it asked for a page or a download, and no page has come yet";
  }
  page = until_loaded(load_timeout, deadline);
  if (!page.is_null()) events_.navigated(string_at(page, "url"), int_at(page, "status"), string_at(page, "failure"));
  return flag_at(page, "isLoading") ? still_loading : "";
}

std::string Loads::settle(Deadline deadline) {
  std::string busy;
  try {
    busy = follow_page(deadline);
    const Deadline limit = deadline.within(std::exchange(expects_window_, false) ? window_timeout : Millis(0));
    while (!tabs_.refresh(deadline) && !limit.passed()) limit.within(poll_interval / 2).await();
  } catch (const Error& error) {
    // Whatever else it was, the next capture reports it.
    if (error.code == Code::timeout) busy = "the page is loading another, or running a long script";
  }
  return busy;
}

}  // namespace handrail::webdriver
