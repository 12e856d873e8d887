#include "frontends/compat/cremote_call.hpp"

#include <algorithm>
#include <cmath>

#include "base/text.hpp"

namespace handrail::cremote {
namespace {

constexpr double max_seconds = 86'400;
// A command that is sent with less would fail for lack of time, and hide the real cause.
constexpr Millis least_useful{400};

}  // namespace

Call::Call(std::string_view action, const JsonObject& params, const Dispatch& dispatch)
    : action_(action), dispatch_(dispatch) {
  for (const auto& entry : params) {
    if (!entry.value().is_null()) params_[replaced(entry.key(), "_", "-")] = entry.value();
  }
  session_ = text("session");
  tab_ = text("tab");
  const std::string timeout = text("timeout");
  const double seconds = timeout.empty() ? 0 : parse_number(trim(timeout)).value_or(-1);
  if (seconds < 0 || seconds > max_seconds) reject("timeout", "a number of seconds, up to a day");
  if (seconds > 0) deadline_.emplace(Millis(std::llround(seconds * 1000)));
  for (const char* name : {"session", "tab", "timeout"}) params_.erase(name);
}

void Call::reject(std::string_view name, std::string_view wanted) const {
  throw Error(Code::invalid_args,
              fmt::format("{} takes {}, not {}", name, wanted, abbreviate(to_json_text(params_.at(name)), 60)),
              "Correct it, or leave it out.");
}

std::string Call::text(std::string_view name) const {
  const Json* value = params_.if_contains(name);
  if (value == nullptr) return "";
  if (value->is_structured()) reject(name, "a string, a number or a boolean");
  return value->is_string() ? std::string(string_of(*value)) : to_json_text(*value);
}

std::string Call::required(std::string_view name) const {
  std::string given = text(name);
  if (trim(given).empty())
    throw Error(Code::invalid_args, fmt::format("{} is required for {}", name, action_),
                "Pass it among the parameters.");
  return given;
}

bool Call::flag(std::string_view name, bool fallback) const {
  const std::string given = ascii_lower(trim(text(name)));
  if (given.empty()) return fallback;
  const auto is_among = [&](std::string_view words) { return std::ranges::count(split(words, ' '), given) != 0; };
  if (is_among("true 1 yes on checked")) return true;
  if (!is_among("false 0 no off unchecked")) reject(name, "true or false");
  return false;
}

std::optional<long long> Call::integer(std::string_view name) const {
  const std::string given(trim(text(name)));
  const std::optional<long long> number = parse_integer(given);
  if (!given.empty() && (!number || *number < -1)) reject(name, "a whole number");
  return number;
}

void Call::default_to(Millis timeout) {
  if (!deadline_) deadline_.emplace(timeout);
}

Json Call::run(std::string_view command, const JsonObject& args, bool keeps_empty) const {
  Request request{.command = std::string(command), .session = session_, .format = Format::json, .tab = tab_};
  for (const auto& entry : args) {
    if (keeps_empty || entry.value() != Json("")) request.args.insert(entry);
  }
  if (deadline_) request.args["timeout"] = std::max(deadline_->left(), Millis(1)).count();
  return data_in(dispatch_(std::move(request)));
}

Json Call::run_when_there(std::string_view command, const JsonObject& args, Millis timeout) const {
  const Deadline limit = deadline_.value_or(Deadline(usual_timeout)).reserving(least_useful).within(timeout);
  for (;; limit.within(poll_interval).await()) {
    const Clock::time_point start = Clock::now();
    try {
      return run(command, args);
    } catch (const Error& error) {
      if (error.code != Code::element_not_found || limit.left() <= 2 * (Clock::now() - start)) throw;
    }
  }
}

}  // namespace handrail::cremote
