// The moment by which a blocking call must return.
#pragma once

#include <algorithm>
#include <chrono>

namespace handrail {

using Millis = std::chrono::milliseconds;
using Clock = std::chrono::steady_clock;

class Deadline {
 public:
  explicit Deadline(Millis from_now) : at_(Clock::now() + from_now) {}

  Clock::time_point at() const { return at_; }
  bool passed() const { return Clock::now() >= at_; }
  Millis left() const { return std::max(Millis(0), std::chrono::ceil<Millis>(at_ - Clock::now())); }

  // This deadline, or `limit` from now if that is sooner.
  Deadline within(Millis limit) const { return Deadline(std::min(limit, left())); }

  // An earlier deadline that keeps `reserve`, or at most half of what is left, for what must follow.
  Deadline sparing(Millis reserve) const { return Deadline(left() - std::min(reserve, left() / 2)); }

 private:
  Clock::time_point at_;
};

}  // namespace handrail
