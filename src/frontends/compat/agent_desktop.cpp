#include "frontends/compat/agent_desktop.hpp"

#include <algorithm>
#include <array>

#include "base/text.hpp"
#include "frontends/compat/agent_desktop_verbs.hpp"

namespace handrail::agent_desktop {
namespace {

constexpr std::string_view common_options = "app window-id timeout session";
constexpr std::string_view common_flags = "verbose json";
constexpr int parse_failure = 2;

bool lists(std::string_view names, std::string_view name) {
  return !name.empty() && std::ranges::count(split(names, ' '), name) != 0;
}

[[noreturn]] void reject(const std::string& message, const std::string& lead = "") {
  throw Error(Code::invalid_args, message, lead + "`agent-desktop --help` lists the commands and their arguments.");
}

const Verb& verb_named(std::string_view name) {
  const auto found = std::ranges::find(verbs(), name, &Verb::name);
  if (found != verbs().end()) return *found;
  std::vector<std::string_view> names;
  std::ranges::transform(verbs(), std::back_inserter(names), &Verb::name);
  reject("There is no command " + quote_brief(name), did_you_mean(name, names));
}

std::string help() {
  std::string text = "agent-desktop, as handrail has it: operates desktop applications, and prints JSON.\n\n";
  for (const Verb& verb : verbs()) {
    if (!is_supported(verb)) continue;
    text += fmt::format("  {}", verb.name);
    for (const auto& [names, form] :
         {std::pair(verb.positionals, " <{}>"), {verb.options, " [--{} …]"}, {verb.flags, " [--{}]"}}) {
      for (const std::string_view name : split(names, ' ')) text += name.empty() ? "" : replaced(form, "{}", name);
    }
    text += '\n';
  }
  return text + "\nEach also takes --app NAME, --window-id ID, --timeout MS and --session NAME.\n";
}

struct Parsed {
  const Verb* verb = nullptr;
  JsonObject args;
};

Parsed parse(const std::vector<std::string>& words) {
  Parsed parsed;
  std::vector<std::string_view> places;
  bool is_literal = false;
  for (auto word = words.begin(); word != words.end(); ++word) {
    if (!is_literal && *word == "--") {
      is_literal = true;
    } else if (!is_literal && (word->starts_with("--") || *word == "-i")) {
      const std::size_t equals = word->find('=');
      const std::string name = *word == "-i" ? "interactive-only" : word->substr(0, equals).substr(2);
      const Verb none{"", "", "", "", nullptr};
      const Verb& verb = parsed.verb != nullptr ? *parsed.verb : none;
      if (lists(verb.flags, name) || lists(common_flags, name)) {
        parsed.args[name] = true;
      } else if (!lists(verb.options, name) && !lists(verb.positionals, name) && !lists(common_options, name)) {
        reject("There is no option " + quote_brief(*word));
      } else if (equals == std::string::npos && word + 1 == words.end()) {
        reject(fmt::format("--{} needs a value", name));
      } else {
        parsed.args[name] = equals != std::string::npos ? word->substr(equals + 1) : *++word;
      }
    } else if (parsed.verb == nullptr) {
      parsed.verb = &verb_named(*word);
      places = split(parsed.verb->positionals, ' ');
    } else {
      const auto place = std::ranges::find_if(
          places, [&](std::string_view each) { return !each.empty() && !parsed.args.contains(each); });
      if (place == places.end()) reject(fmt::format("`{}` has no place for {}", parsed.verb->name, quote_brief(*word)));
      parsed.args[*place] = *word;
    }
  }
  if (parsed.verb == nullptr) reject("There is no command");
  if (parsed.verb->positionals.starts_with("ref") && !parsed.args.contains("ref") && !lists(parsed.verb->options, "xy"))
    reject(fmt::format("`{}` needs a ref", parsed.verb->name));
  return parsed;
}

// Unlike handrail's own, it goes on past a failure unless it is told not to.
Json run_batch(const Call& call) {
  std::string problem;
  const std::optional<Json> steps = parse_json_message(call.text("steps"), problem);
  if (!steps || !steps->is_array()) reject(R"(The steps are not a JSON array of {"command", "args"}. )" + problem);
  JsonArray results;
  for (const Json& step : steps->get_array()) {
    JsonObject result{{"ok", true}, {"command", string_at(step, "command")}};
    try {
      const Verb& verb = verb_named(string_at(step, "command"));
      if (verb.run == nullptr) reject("A batch cannot hold another");
      JsonObject args;
      for (const char* target : {"app", "window-id"}) args[target] = member(call.args, target);
      for (const auto& entry : member(step, "args").is_object() ? member(step, "args").get_object() : JsonObject()) {
        const std::string name =
            entry.key() == "ref_id" ? "ref" : replaced(entry.key() == "output_path" ? "path" : entry.key(), "_", "-");
        const auto is_among = [&](std::string_view names) { return lists(names, name); };
        if (std::ranges::none_of(std::array{verb.positionals, verb.options, verb.flags, common_options}, is_among))
          reject(fmt::format("`{}` has no argument {}", verb.name, quote_brief(name)));
        args[name] = entry.value();
      }
      result["data"] = verb.run({verb.name, std::move(args), call.dispatch});
    } catch (const Error& error) {
      result["ok"] = false;
      result["error"] = error.message;
    }
    results.push_back(result);
    if (result["ok"] == Json(false) && call.has("stop-on-error")) break;
  }
  return JsonObject{{"results", std::move(results)}};
}

}  // namespace

CliOutput run(const std::vector<std::string>& words, const Dispatch& dispatch) {
  const auto end = std::ranges::find(words, "--");
  const auto has = [&](const char* word) { return std::find(words.begin(), end, word) != end; };
  if (words.empty() || has("--help") || has("-h") || words.front() == "help") return {help(), ""};
  if (has("--version")) return {fmt::format("agent-desktop (handrail {})\n", release_version()), ""};
  Response response{.command = "unknown"};
  try {
    const Parsed parsed = parse(words);
    response.command = parsed.verb->name;
    const Dispatch in_session = [&](Request request) {
      request.session = parsed.args.contains("session") ? string_of(parsed.args.at("session")) : "";
      request.names_arguments = true;
      return dispatch(std::move(request));
    };
    const Call call{parsed.verb->name, parsed.args, in_session};
    response.reply.data.text = to_json_text(parsed.verb->run != nullptr ? parsed.verb->run(call) : run_batch(call));
  } catch (const std::exception& exception) {
    response.error = as_error(exception);
  }
  const int failure = response.command == "unknown" ? parse_failure : 1;
  CliOutput output = print(std::move(response), Format::json);
  if (output.error) output.status = failure;
  return output;
}

}  // namespace handrail::agent_desktop
