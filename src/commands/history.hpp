// A session's latest commands, and what each answered. Any thread may use it.
#pragma once

#include <deque>
#include <mutex>

#include "commands/response.hpp"

namespace handrail {

class History {
 public:
  // The arguments are not kept, since they may hold a password.
  void add(const Response& response, Millis time_taken);
  // `{number, time, ms, command, ok, text}`, for those with a higher number.
  JsonArray after(int number) const;

 private:
  mutable std::mutex mutex_;
  std::deque<JsonObject> entries_;
  int last_ = 0;
};

}  // namespace handrail
