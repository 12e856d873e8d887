// The tool calls under way, so that they can be cancelled and keep their order.
#pragma once

#include <condition_variable>
#include <list>
#include <memory>
#include <mutex>
#include <stop_token>
#include <string>

namespace handrail::mcp {

constexpr std::size_t max_open_calls = 256;

class Calls {
 public:
  struct Call {
    std::string client;
    std::string id;
    std::string session;
    std::stop_source cancel{};
  };

  // The call lasts until the last copy of the pointer goes. Null if there are too many.
  std::shared_ptr<Call> begin(Call call);
  // A client may send several calls without waiting, and means them in that order. False if this one is cancelled.
  bool await_turn(const Call& call);

  void cancel(const std::string& client, const std::string& id);
  void cancel_all(const std::string& client);
  // Waits until there are none, or none has ended for `timeout`.
  void drain(std::chrono::milliseconds timeout);

 private:
  std::mutex mutex_;
  std::condition_variable_any changed_;
  std::list<Call> calls_;
};

}  // namespace handrail::mcp
