#include "frontends/output.hpp"

namespace handrail {

CliOutput print(Response response, Format format) {
  CliOutput output{.out = {}, .err = {}, .error = response.error, .images = std::move(response.reply.images)};
  const std::optional<Error>& error = response.error;
  if (error) output.status = error->code == Code::invalid_args ? 2 : 1;
  output.out = format == Format::json ? json_text(envelope(response)).text : text_of(response);
  if (!output.out.empty() || !error) output.out += '\n';
  if (error && format == Format::text) output.err = error_text(*error);
  return output;
}

Json data_in(const CliOutput& output) {
  if (output.error) throw Error(*output.error);
  std::optional<Json> parsed = parse_json(output.out);
  if (!parsed || !parsed->is_object())
    throw Error(Code::limit_exceeded, "The reply nests too deeply to be read", "Ask for less, with a depth or a root.");
  return std::move(parsed->get_object()["data"]);
}

}  // namespace handrail
