#include "handrail/client.hpp"

#include "backends/all.hpp"
#include "commands/host.hpp"
#include "compat/cremote.hpp"
#include "frontends/daemon/client.hpp"
#include "library/convert.hpp"
#include "os/files.hpp"
#include "os/process.hpp"

namespace handrail {

class Client::Engine {
 public:
  Engine() = default;
  explicit Engine(const std::string& program) : daemon_(std::in_place, *backends_, program) {}

  Printout run(Request request, const std::string& session) {
    request.session = session;
    request.folder = os::current_folder();
    if (daemon_) return daemon_->run(std::move(request));
    request.environment = os::environment();
    return print(host_.execute(request), request.format);
  }

  Printout run(std::string_view command, const Value::Object& args, Format format, const std::string& session) {
    return run({.command = std::string(command), .args = to_boost(args).as_object(), .format = format}, session);
  }

  AccessibilityTreeResult nodes(std::string_view action, const JsonObject& params, const std::string& session) {
    return nodes_from(
        cremote::perform(action, params, [&](Request request) { return run(std::move(request), session); }));
  }

 private:
  std::unique_ptr<Backends> backends_ = make_backends();
  Host host_{*backends_, false};
  std::optional<daemon::Client> daemon_;
};

Client::Client(std::shared_ptr<Engine> engine, std::string session)
    : engine_(std::move(engine)), session_(std::move(session)) {}

Client Client::in_process() { return {std::make_shared<Engine>(), Request().session}; }

Client Client::connect(const std::string& program) {
  // The daemon starts in another folder.
  const bool is_path = program.find('/') != std::string::npos;
  const std::string name = program.empty() ? "handrail" : program;
  return {std::make_shared<Engine>(is_path ? os::absolute_path(name, os::current_folder()) : name),
          daemon::usual_session()};
}

Client Client::session(std::string name) const { return {engine_, std::move(name)}; }

std::string Client::text(std::string_view command, const Value::Object& args) const {
  Printout printout = engine_->run(command, args, Format::text, session_);
  if (printout.error) throw Error(*printout.error);
  printout.out.pop_back();
  return std::move(printout.out);
}

Value Client::data(std::string_view command, const Value::Object& args) const {
  return from_boost(data_in(engine_->run(command, args, Format::json, session_)));
}

AccessibilityTreeResult Client::get_accessibility_tree(const std::string& tab, std::optional<int> depth,
                                                       int timeout) const {
  return engine_->nodes("get-accessibility-tree", {{"tab", tab}, {"depth", depth.value_or(-1)}, {"timeout", timeout}},
                        session_);
}

AccessibilityTreeResult Client::get_partial_accessibility_tree(const std::string& tab, const std::string& selector,
                                                               bool fetch_relatives, int timeout) const {
  return engine_->nodes(
      "get-partial-accessibility-tree",
      {{"tab", tab}, {"selector", selector}, {"fetch-relatives", fetch_relatives}, {"timeout", timeout}}, session_);
}

AccessibilityQueryResult Client::query_accessibility_tree(const std::string& tab, const std::string& selector,
                                                          const std::string& accessible_name, const std::string& role,
                                                          int timeout) const {
  return engine_->nodes("query-accessibility-tree",
                        {{"tab", tab},
                         {"selector", selector},
                         {"accessible-name", accessible_name},
                         {"role", role},
                         {"timeout", timeout}},
                        session_);
}

}  // namespace handrail
