// The moment by which a blocking call must return. Cancelling a request makes that moment now.
#pragma once

#include <algorithm>
#include <chrono>
#include <stop_token>

namespace handrail {

using Millis = std::chrono::milliseconds;
using Clock = std::chrono::steady_clock;

class Deadline {
 public:
  // `cancel` must outlive this and all that is derived from it.
  explicit Deadline(Millis from_now, const std::stop_token* cancel = nullptr)
      : at_(Clock::now() + from_now), cancel_(cancel) {}

  Clock::time_point at() const { return at_; }
  std::stop_token cancellation() const { return cancel_ != nullptr ? *cancel_ : std::stop_token(); }
  bool is_cancelled() const { return cancel_ != nullptr && cancel_->stop_requested(); }
  bool passed() const { return left() == Millis(0); }
  Millis left() const {
    return is_cancelled() ? Millis(0) : std::max(Millis(0), std::chrono::ceil<Millis>(at_ - Clock::now()));
  }

  // This deadline, or `limit` from now if that is sooner.
  Deadline within(Millis limit) const { return Deadline(std::min(limit, left()), cancel_); }

  // An earlier deadline that keeps `reserve`, or at most half of what is left, for what must follow.
  Deadline reserving(Millis reserve) const { return Deadline(left() - std::min(reserve, left() / 2), cancel_); }

  // For work that must not stop halfway, such as a press and its release: cancelling does not shorten it.
  Deadline uncancellable() const { return Deadline(std::chrono::ceil<Millis>(at_ - Clock::now())); }

  // Blocks until it has passed.
  void await() const;

  // Calls `holds` until it returns true or this has passed, and at least once. Returns its last result.
  template <class Test>
  bool poll(Millis interval, const Test& holds) const {
    for (; !holds(); within(interval).await()) {
      if (passed()) return false;
    }
    return true;
  }

 private:
  Clock::time_point at_;
  const std::stop_token* cancel_;
};

}  // namespace handrail
