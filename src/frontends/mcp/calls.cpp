#include "frontends/mcp/calls.hpp"

#include <algorithm>

namespace handrail::mcp {

std::shared_ptr<Calls::Call> Calls::begin(Call call) {
  const std::scoped_lock lock(mutex_);
  if (calls_.size() >= max_open_calls) return nullptr;
  const auto place = calls_.insert(calls_.end(), std::move(call));
  return {&*place, [this, place](Call* /*call*/) {
            const std::scoped_lock ending(mutex_);
            calls_.erase(place);
            changed_.notify_all();
          }};
}

bool Calls::await_turn(const Call& call) {
  std::unique_lock lock(mutex_);
  const auto shares_queue = [&](const Call& other) {
    return other.client == call.client && other.session == call.session;
  };
  changed_.wait(lock, call.cancel.get_token(), [&] { return &*std::ranges::find_if(calls_, shares_queue) == &call; });
  return !call.cancel.stop_requested();
}

void Calls::cancel(const std::string& client, const std::string& id) {
  const std::scoped_lock lock(mutex_);
  const auto is_named = [&](const Call& call) { return call.client == client && call.id == id; };
  // Clients that keep no session cannot be told apart, and one must not cancel another's call.
  if (std::ranges::count_if(calls_, is_named) == 1) std::ranges::find_if(calls_, is_named)->cancel.request_stop();
}

void Calls::cancel_all(const std::string& client) {
  const std::scoped_lock lock(mutex_);
  for (Call& call : calls_) {
    if (call.client == client) call.cancel.request_stop();
  }
}

void Calls::drain(std::chrono::milliseconds timeout) {
  std::unique_lock lock(mutex_);
  for (std::size_t open = calls_.size(); open > 0; open = calls_.size()) {
    if (!changed_.wait_for(lock, timeout, [&] { return calls_.size() < open; })) return;
  }
}

}  // namespace handrail::mcp
