#include "library/engine.hpp"

#include "backends/all.hpp"
#include "os/files.hpp"
#include "os/process.hpp"

namespace handrail::library {

Engine::Engine() : backends_(make_backends()) {
  // A program that was killed has left its browsers' profiles, and no daemon may ever come to clear them.
  static std::once_flag once;
  std::call_once(once, [] { os::remove_abandoned_folders(os::home_folder() + "/run/scratch"); });
}

Engine::Engine(const std::string& program) : backends_(make_backends()), daemon_(std::in_place, *backends_, program) {}

Request Engine::request_of(const Client& client, std::string_view command, JsonObject args, Format format) {
  Request request{std::string(command), std::move(args), client.session_, format, os::current_folder()};
  if (!client.engine_->daemon_) request.environment = os::environment();
  return request;
}

CliOutput Engine::run(Request request, const Caller& caller) {
  return daemon_ ? daemon_->run(std::move(request), caller) : print(host_.execute(request, caller), request.format);
}

Host& Engine::host() {
  if (daemon_)
    throw Error(Code::action_not_supported, "That session is the daemon's, and a tree needs one of this process",
                "Make the session in this process instead.");
  return host_;
}

}  // namespace handrail::library
