#include "commands/history.hpp"

#include "base/text.hpp"

namespace handrail {
namespace {

constexpr std::size_t max_entries = 200;
constexpr std::size_t max_text_bytes = 20'000;

}  // namespace

void History::add(const Response& response, Millis time_taken) {
  const Reply& reply = response.reply;
  // Their steps have entries of their own.
  const bool has_steps = response.command == "batch" || response.command == "replay";
  if (has_steps && !reply.data.is_null()) return;
  std::string text =
      reply.text.empty() && !reply.data.is_null() ? "(answered in JSON)" : abbreviate(reply.text, max_text_bytes);
  for (const Event& event : reply.events) text += "\n! " + event.text;
  if (response.error) text += "\n" + error_text(*response.error);
  const auto now = std::chrono::duration_cast<Millis>(std::chrono::system_clock::now().time_since_epoch());
  const std::scoped_lock lock(mutex_);
  entries_.push_back({{"number", ++last_},
                      {"time", now.count()},
                      {"ms", time_taken.count()},
                      {"command", response.command},
                      {"ok", !response.error},
                      {"text", trim(text)}});
  if (entries_.size() > max_entries) entries_.pop_front();
}

JsonArray History::after(int number) const {
  const std::scoped_lock lock(mutex_);
  JsonArray found;
  for (const JsonObject& entry : entries_) {
    if (entry.at("number").as_int64() > number) found.push_back(entry);
  }
  return found;
}

}  // namespace handrail
