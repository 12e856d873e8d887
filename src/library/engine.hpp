// Where a library's requests run: in this process, or in the daemon.
#pragma once

#include "api/host.hpp"
#include "frontends/daemon/client.hpp"
#include "handrail/client.hpp"

namespace handrail::library {

class Engine {
 public:
  Engine();
  explicit Engine(const std::string& program);

  static const std::shared_ptr<Engine>& of(const Client& client) { return client.engine_; }
  // With the client's session, and the folder and the environment as they are now.
  static Request request_of(const Client& client, std::string_view command, JsonObject args, Format format);

  // Never throws.
  CliOutput run(Request request, const Caller& caller = {});
  // Fails with Code::action_not_supported if the sessions are the daemon's.
  Host& host();
  // Ends the browsers of this process now, and all use of it.
  void stop() { host_.stop(); }

 private:
  std::unique_ptr<Backends> backends_;
  Host host_{*backends_, false};
  std::optional<daemon::Client> daemon_;
};

}  // namespace handrail::library
