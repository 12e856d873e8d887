#include "frontends/http/inspector.hpp"

#include "base/embedded.hpp"
#include "base/text.hpp"
#include "frontends/http/server.hpp"

namespace handrail::http {
namespace {

void answer(Exchange& exchange, const Request& start, const daemon::Client& client) {
  if (exchange.method() != "GET" && exchange.method() != "HEAD") {
    exchange.add_header("Allow", "GET");
    throw Rejection(405, Code::invalid_args, "The inspector only shows", "To act over HTTP, run `handrail serve`.");
  }
  const std::string& path = exchange.path();
  if (path == "/") {
    exchange.add_header("Content-Security-Policy",
                        "default-src 'none'; script-src 'self'; style-src 'self'; connect-src 'self'; img-src data:; "
                        "base-uri 'none'; form-action 'none'; frame-ancestors 'none'");
    return exchange.respond(200, "text/html; charset=utf-8",
                            replaced(inspector_page, "{session}", as_markup(start.session)));
  }
  if (path == "/inspector.js") return exchange.respond(200, "text/javascript; charset=utf-8", inspector_script);
  if (path == "/inspector.css") return exchange.respond(200, "text/css; charset=utf-8", inspector_styles);
  if (path != "/sessions" && path != "/history" && path != "/inspection")
    throw Rejection(404, Code::invalid_args, "There is nothing at " + quote_brief(path), "The inspector is at /.");
  Request request{.command = path.substr(1), .session = exchange.target().parameter("session"), .format = Format::json};
  if (request.session.empty()) request.session = start.session;
  if (const std::string after = exchange.target().parameter("after"); !after.empty()) request.args["after"] = after;
  exchange.respond(200, json_type, client.run(std::move(request)).out);
}

}  // namespace

void serve_inspector(const Request& start, int port, const daemon::Client& client) {
  listen(start, "localhost", port, {}, [&](Exchange& exchange) { answer(exchange, start, client); });
}

}  // namespace handrail::http
