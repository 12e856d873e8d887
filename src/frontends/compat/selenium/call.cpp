#include "frontends/compat/selenium/call.hpp"

#include <thread>

#include "base/text.hpp"

namespace handrail::selenium {
namespace {

constexpr int usual_timeout_ms = 10'000;
constexpr int pause_ms = 100;

// Of `page "Title" address`.
std::pair<std::string, std::string> title_and_url(std::string_view header) {
  const std::size_t start = header.find('"');
  if (start == std::string_view::npos) return {};
  const std::size_t end = start + closing_quote(header.substr(start));
  const Json title = parse_json(header.substr(start, end + 1 - start)).value_or(nullptr);
  return {printable(string_of(title)), std::string(trim(header.substr(std::min(end + 1, header.size()))))};
}

}  // namespace

void reject(const std::string& message, const std::string& suggestion) {
  throw Error(Code::invalid_args, message, suggestion);
}

void in_parallel(std::size_t count, const std::function<void(std::size_t)>& work) {
  std::vector<std::jthread> threads;
  threads.reserve(count);
  for (std::size_t at = 0; at < count; ++at) threads.emplace_back(work, at);
}

std::vector<std::string> Call::texts(std::string_view name) const {
  std::vector<std::string> all;
  for (const Json& each : array_at(arguments, name)) all.emplace_back(string_of(each));
  return all;
}

std::string Call::shown(std::string_view name) const { return printable(abbreviate(text(name), 300)); }

CliOutput Call::send(std::string_view command, JsonObject args, Format format) const {
  return dispatch({.command = std::string(command), .args = std::move(args), .format = format, .sub_session = session});
}

Json Call::run(std::string_view command, JsonObject args) {
  CliOutput output = send(command, std::move(args), Format::json);
  Json data = data_in(output);
  for (const Json& event : array_at(data, "events")) events.push_back("! " + text_at(event, "text"));
  std::ranges::move(output.images, std::back_inserter(images));
  return data;
}

void Call::look(std::string_view command, JsonObject args) {
  const CliOutput output = send(command, std::move(args), Format::text);
  if (output.error) throw Error(*output.error);
  std::vector<std::string> tree;
  const std::vector<std::string_view> lines = split(trim(output.out), '\n');
  for (const std::string_view line : std::span(lines).subspan(1))
    (line.starts_with("! ") ? events : tree).emplace_back(line);
  auto [title, url] = title_and_url(lines[0]);
  page = {std::move(title), std::move(url), join(tree, "\n")};
}

bool Call::eventually(const std::function<bool()>& holds) {
  for (const Deadline deadline(Millis(number("timeout", usual_timeout_ms))); !holds();
       run("wait", {{"ms", pause_ms}})) {
    if (deadline.passed()) return false;
  }
  return true;
}

}  // namespace handrail::selenium
