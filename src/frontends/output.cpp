#include "frontends/output.hpp"

namespace handrail {

Printout print(Response response, Format format) {
  Printout printout{.out = {}, .err = {}, .error = response.error, .images = std::move(response.reply.images)};
  const std::optional<Error>& error = response.error;
  if (error) printout.status = error->code == Code::invalid_args ? 2 : 1;
  printout.out = format == Format::json ? json_text(envelope(response)).text : text_of(response);
  if (!printout.out.empty() || !error) printout.out += '\n';
  if (error && format == Format::text) printout.err = error_text(*error);
  return printout;
}

Json data_in(const Printout& printout) {
  if (printout.error) throw Error(*printout.error);
  std::optional<Json> parsed = parse_json(printout.out);
  if (!parsed || !parsed->is_object())
    throw Error(Code::limit_exceeded, "The reply nests too deeply to be read", "Ask for less, with a depth or a root.");
  return std::move(parsed->get_object()["data"]);
}

}  // namespace handrail
