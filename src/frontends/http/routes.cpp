#include "frontends/http/routes.hpp"

#include "base/text.hpp"
#include "frontends/compat/cremote.hpp"
#include "frontends/http/openapi.hpp"

namespace handrail::http {
namespace {

constexpr std::string_view command_prefix = "/v1/";

void require_method(Exchange& exchange, std::string_view method) {
  if (exchange.method() == method || (method == "GET" && exchange.method() == "HEAD")) return;
  exchange.add_header("Allow", method);
  throw Rejection(405, Code::invalid_args, fmt::format("{} takes only {}", printable(exchange.path()), method),
                  "GET /openapi.json describes this server.");
}

// Clients that take anything list several types.
bool asks_for(const Exchange& exchange, std::string_view type) {
  return exchange.header("accept").value_or("").starts_with(type);
}

int status_of(const std::optional<Error>& error) {
  if (!error) return 200;
  if (error->code == Code::invalid_args) return 400;
  if (error->code == Code::policy_denied) return 403;
  return error->code == Code::internal || error->code == Code::daemon_error ? 500 : 422;
}

}  // namespace

void refuse(Exchange& exchange, const Rejection& rejection) {
  if (!exchange.path().starts_with(command_prefix) || asks_for(exchange, "text/plain"))
    return exchange.respond(rejection.status, text_type, error_text(rejection));
  const Response response{.command = exchange.path().substr(command_prefix.size()), .error = as_error(rejection)};
  exchange.respond(rejection.status, json_type, print(response, Format::json).out);
}

CliOutput Routes::run(const Exchange& exchange, Request request) {
  std::stop_source cancel;
  return gateway_.run(std::move(request), {cancel.get_token(), [&](const Progress& /*progress*/) {
                                             if (exchange.has_left()) cancel.request_stop();
                                           }});
}

void Routes::answer_command(Exchange& exchange) {
  Request request{.command = exchange.path().substr(command_prefix.size()),
                  .format = asks_for(exchange, "text/plain") ? Format::text : Format::json,
                  .takes_images = asks_for(exchange, "image/png")};
  try {
    command_named(request.command);
  } catch (const Error& error) {
    throw Rejection(404, error.code, error.message, "GET /openapi.json lists them.");
  }
  require_method(exchange, "POST");
  Json body = exchange.json_body();
  const Json& session = member(body, "session");
  // Arguments that were ignored there could send a command to the wrong session.
  if ((!body.is_null() && !body.is_object()) || (!session.is_null() && !session.is_string()) ||
      exchange.target().query.size() > 1) {
    throw Rejection(400, Code::invalid_args, "The arguments go in the body, as one JSON object",
                    R"(For example: {"ref": "e5", "session": "default"}.)");
  }
  request.session = string_of(session);
  if (body.is_object()) request.args = std::move(body.get_object());
  request.args.erase("session");
  const Format format = request.format;
  const CliOutput output = run(exchange, std::move(request));
  if (!output.error && !output.images.empty()) return exchange.respond(200, "image/png", output.images.back());
  exchange.respond(status_of(output.error), format == Format::json ? json_type : text_type, output.out + output.err);
}

void Routes::answer_cremote(Exchange& exchange) {
  const bool is_status = exchange.path() == "/status";
  require_method(exchange, is_status ? "GET" : "POST");
  const Json body = is_status ? Json(JsonObject()) : exchange.json_body();
  const Json& params = member(body, "params");
  if (!body.is_object() || (!params.is_null() && !params.is_object())) {
    throw Rejection(400, Code::invalid_args, "The body is not a request", R"(Send {"action": NAME, "params": {…}}.)");
  }
  const Dispatch dispatch = [&](Request request) { return run(exchange, std::move(request)); };
  JsonObject reply{{"success", true}};
  try {
    Json data = is_status ? cremote::status(dispatch)
                          : cremote::perform(string_at(body, "action"),
                                             params.is_object() ? params.get_object() : JsonObject(), dispatch);
    if (!data.is_null()) reply["data"] = std::move(data);
  } catch (const Error& error) {
    const std::string advice = error.code == Code::no_target ? "Send open-tab or load-url first." : error.suggestion;
    reply = {{"success", false}, {"error", fmt::format("{}. {}", error.message, advice)}};
  }
  exchange.respond(200, std::move(reply));
}

void Routes::answer(Exchange& exchange) {
  const std::string& path = exchange.path();
  if (path.starts_with(command_prefix)) return answer_command(exchange);
  if (path == "/command" || path == "/status") return answer_cremote(exchange);
  if (path == "/mcp" || path == "/mcp/") {
    if (exchange.method() == "DELETE" && exchange.header("mcp-session-id")) return mcp_.end_client(exchange);
    require_method(exchange, "POST");
    return mcp_.post(exchange);
  }
  if (path != "/openapi.json") {
    throw Rejection(404, Code::invalid_args, "There is nothing at " + quote_brief(path),
                    "This is handrail. It serves /v1/COMMAND, /mcp, /command, /status and /openapi.json.");
  }
  require_method(exchange, "GET");
  exchange.respond(200, json_type, to_indented_json(openapi_document()) + "\n");
}

}  // namespace handrail::http
