#include "backends/webdriver/frames.hpp"

#include <algorithm>

#include "base/embedded.hpp"
#include "base/text.hpp"

namespace handrail::webdriver {
namespace {

using web::FrameId;

// Not on globalThis, which in Firefox is gone by the next call.
constexpr std::string_view bridge = "window[Symbol.for('handrail.bridge')]";

bool is_any_of(std::string_view text, std::initializer_list<std::string_view> signs) {
  return std::ranges::any_of(signs, [&](std::string_view sign) { return contains(text, sign); });
}

std::string_view parent_of(std::string_view frame) { return frame.substr(0, frame.rfind('\n')); }

[[noreturn]] void reject_page() {
  throw Error(Code::script_error,
              "The page could not be read: it has replaced functions that the browser's driver needs",
              "Open it in Firefox, or in Chromium without --webdriver.");
}

}  // namespace

std::string dialog_wording(std::string_view text) { return "dialog " + quote_brief(text, 500); }

std::optional<std::string> Frames::dialog(Deadline deadline) {
  std::string text;
  try {
    text = string_of(remote_.get("/alert/text", deadline));
  } catch (const Refusal&) {
    forget_dialog();
    return std::nullopt;
  }
  if (!std::exchange(has_announced_dialog_, true)) {
    events_.add({.type = "dialog",
                 .text = dialog_wording(text) + " is open; answer it with `dialog accept` or `dialog dismiss`",
                 .kind = "unknown",
                 .message = std::string(text)});
  }
  return text;
}

void Frames::forget_dialog() {
  has_announced_dialog_ = false;
  events_.withdraw("dialog");
}

void Frames::forget_context(bool keeps_window) {
  place_.reset();
  bypasses_driver_ = false;
  if (!keeps_window) window_.clear();
}

void Frames::explain(const Refusal& refusal, Deadline deadline) {
  const std::string& kind = refusal.kind;
  if (kind == "unexpected alert open") {
    if (const std::optional<std::string> text = dialog(deadline)) web::reject_dialog(dialog_wording(*text));
    throw web::DocumentGone();
  }
  // Each driver has its own message for a document that unloaded while a script ran in it.
  const bool has_left = is_any_of(kind, {"no such frame", "no such element", "stale element", "aborted by navigation",
                                         "no such execution"}) ||
                        is_any_of(ascii_lower(refusal.detail), {"unloaded", "navigat", "execution context", "detached",
                                                                "destroyed", "cannot find context", "loading status"});
  if (kind != "no such window" && !has_left) return;
  forget_context(kind != "no such window");
  if (kind == "no such window") throw WindowGone();
  throw web::DocumentGone();
}

void Frames::enter(const FrameId& frame, Deadline deadline) {
  const std::string window = frame.substr(0, frame.find('\n'));
  try {
    if (window_ != window) {
      remote_.post("/window", {{"handle", window}}, deadline);
      place_ = window_ = window;
    }
    if (place_ != frame && !(place_ && frame.starts_with(*place_ + "\n"))) {
      const std::string outer(place_ ? parent_of(*place_) : window);
      const bool is_near =
          outer != window && outer.starts_with(window) && (frame == outer || frame.starts_with(outer + "\n"));
      const FrameId next = is_near ? outer : window;
      place_.reset();
      is_near ? remote_.post("/frame/parent", {}, deadline)
              : remote_.post("/frame", JsonObject{{"id", nullptr}}, deadline);
      place_ = next;
    }
    while (place_ != frame) {
      const FrameId next = frame.substr(0, frame.find('\n', place_->size() + 1));
      const auto owner = owners_.find(next);
      if (owner == owners_.end()) throw web::DocumentGone();
      place_.reset();
      remote_.post("/frame", JsonObject{{"id", owner->second}}, deadline);
      place_ = next;
    }
  } catch (const Refusal& refusal) {
    explain(refusal, deadline);
    throw;
  }
}

// chromedriver relies on the page's JSON.stringify. This way does not, but cannot return elements.
Json Frames::run_by_devtools(const std::string& script, const JsonArray& arguments, Deadline deadline) {
  const std::string expression = fmt::format("(function () {{{}}}).apply(null, {})", script, to_json_text(arguments));
  const Json reply = remote_.devtools(
      "Runtime.evaluate", {{"expression", expression}, {"awaitPromise", true}, {"returnByValue", true}}, deadline);
  const Json& value = member(member(reply, "result"), "value");
  if (!value.is_string() && !value.is_bool()) reject_page();
  return value;
}

Answer Frames::run(const FrameId& frame, const std::string& call, const JsonArray& arguments, Deadline deadline) {
  enter(frame, deadline);
  Json reply;
  try {
    const auto execute = [&](const std::string& script) {
      const bool can_bypass_driver = remote_.is_chromium() && parent_of(frame) == frame;
      if (can_bypass_driver && bypasses_driver_) return run_by_devtools(script, arguments, deadline);
      try {
        return remote_.post("/execute/sync", {{"script", script}, {"args", arguments}}, deadline);
      } catch (const Refusal& refusal) {
        if (!contains(refusal.detail, "deserialized")) throw;
      }
      // The script has run, so only one that changes nothing is sent again.
      bypasses_driver_ = can_bypass_driver;
      if (!can_bypass_driver || !is_any_of(string_of(arguments[0]), {"walk", "untilLoaded", "loadState"}))
        reject_page();
      return run_by_devtools(script, arguments, deadline);
    };
    reply = execute(fmt::format("return {0} ? {0}({1}) : false", bridge, call));
    if (reply == Json(false)) {
      reply = execute(fmt::format("return ({} = {}(() => {}, () => {}))({})", bridge, webdriver_bridge_script,
                                  walker_script, timer_tracker_script, call));
    }
  } catch (const Refusal& refusal) {
    explain(refusal, deadline);
    throw;
  }
  // A script returns null if a dialog opens while it runs.
  if (reply.is_null()) explain({"unexpected alert open", ""}, deadline);
  has_announced_dialog_ = false;
  std::optional<Json> answer = parse_json(reply.is_string() ? string_of(reply) : string_at(reply, "text"));
  if (!answer || !answer->is_object()) reject_page();
  return {std::move(answer->get_object()["data"]), array_at(reply, "elements")};
}

Answer Frames::call(const FrameId& frame, std::string_view function, const JsonArray& arguments, Deadline deadline,
                    const Json& first) {
  // Sent as one string, which neither the driver nor the page will transform.
  JsonArray all{function, to_json_text(arguments)};
  if (!first.is_null()) all.push_back(first);
  try {
    return run(frame, first.is_null() ? "arguments[0], arguments[1]" : "arguments[0], arguments[1], arguments[2]", all,
               deadline);
  } catch (const Refusal& refusal) {
    if (refusal.kind != "javascript error") throw;
    throw Error(Code::script_error, "The page could not be read: " + refusal.detail, "Run `reload`, then retry.");
  }
}

Answer Frames::call_with_code(const FrameId& frame, std::string_view function, const JsonArray& arguments,
                              Deadline deadline, std::string_view first) {
  return run(frame, fmt::format("arguments[0], arguments[1], {}", first), {function, to_json_text(arguments)},
             deadline);
}

Json Frames::walk(const FrameId& frame, const JsonObject& options, Deadline deadline) {
  Answer answer = call(frame, "walk", JsonArray(1, options), deadline);
  // Only the driver can open a closed shadow root, one request at a time.
  for (; flag_at(answer.data, "hasHosts"); answer = call(frame, "walk", JsonArray(1, options), deadline)) {
    for (const Json& host : answer.elements) {
      try {
        call(frame, "adoptRoot", {}, deadline,
             remote_.get(fmt::format("/element/{}/shadow", string_at(host, element_key)), deadline));
      } catch (const Refusal&) {  // NOLINT(bugprone-empty-catch): it has none after all, or is gone.
      }
    }
  }
  std::erase_if(owners_, [&](const auto& entry) { return parent_of(entry.first) == frame; });
  const JsonArray& inner = array_at(answer.data, "frames");
  for (std::size_t at = 0; at < std::min(inner.size(), answer.elements.size()); ++at)
    owners_[fmt::format("{}\n{}", frame, number_of(inner[at]))] = answer.elements[at];
  if (flag_at(answer.data, "hasFocus") || parent_of(frame) == frame) focus = frame;
  return std::move(answer.data);
}

std::optional<FrameId> Frames::frame_in(const FrameId& parent, std::uint32_t element, Deadline deadline) {
  FrameId frame = fmt::format("{}\n{}", parent, element);
  if (owners_.contains(frame)) return frame;
  const JsonArray found = call(parent, "frameElement", {element}, deadline).elements;
  if (found.empty()) return std::nullopt;
  owners_[frame] = found[0];
  return frame;
}

}  // namespace handrail::webdriver
