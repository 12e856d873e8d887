#include "frontends/compat/cremote.hpp"
#include "library/convert.hpp"
#include "library/engine.hpp"
#include "os/files.hpp"

namespace handrail {
namespace {

using library::Engine;

CliOutput run(const Client& client, std::string_view command, const Value::Object& args, Format format) {
  return Engine::of(client)->run(Engine::request_of(client, command, to_boost(args).as_object(), format));
}

AccessibilityTreeResult nodes(const Client& client, std::string_view action, const JsonObject& params) {
  return nodes_from(cremote::perform(action, params, [&](Request request) {
    Request usual = Engine::request_of(client, "", {}, request.format);
    request.session = std::move(usual.session);
    request.folder = std::move(usual.folder);
    request.environment = std::move(usual.environment);
    return Engine::of(client)->run(std::move(request));
  }));
}

}  // namespace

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
  CliOutput output = run(*this, command, args, Format::text);
  if (output.error) throw Error(*output.error);
  output.out.pop_back();
  return std::move(output.out);
}

Value Client::data(std::string_view command, const Value::Object& args) const {
  return from_boost(data_in(run(*this, command, args, Format::json)));
}

AccessibilityTreeResult Client::get_accessibility_tree(const std::string& tab, std::optional<int> depth,
                                                       int timeout) const {
  return nodes(*this, "get-accessibility-tree", {{"tab", tab}, {"depth", depth.value_or(-1)}, {"timeout", timeout}});
}

AccessibilityTreeResult Client::get_partial_accessibility_tree(const std::string& tab, const std::string& selector,
                                                               bool fetch_relatives, int timeout) const {
  return nodes(*this, "get-partial-accessibility-tree",
               {{"tab", tab}, {"selector", selector}, {"fetch-relatives", fetch_relatives}, {"timeout", timeout}});
}

AccessibilityQueryResult Client::query_accessibility_tree(const std::string& tab, const std::string& selector,
                                                          const std::string& accessible_name, const std::string& role,
                                                          int timeout) const {
  return nodes(*this, "query-accessibility-tree",
               {{"tab", tab},
                {"selector", selector},
                {"accessible-name", accessible_name},
                {"role", role},
                {"timeout", timeout}});
}

}  // namespace handrail
