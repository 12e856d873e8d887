// Commands about Android devices.
#include <fmt/core.h>

#include "base/text.hpp"
#include "commands/areas.hpp"
#include "commands/host.hpp"
#include "engine/handset.hpp"

namespace handrail {
namespace {

Reply devices(Context& context) {
  std::vector<std::string> lines;
  JsonArray data;
  for (const auto& [serial, state, model] :
       context.host.backends().devices(context.request.environment, context.deadline)) {
    lines.push_back(fmt::format("{}{}{}", printable(serial), model.empty() ? "" : " " + quote_brief(model),
                                state == "device" ? "" : fmt::format(" [{}]", printable(state))));
    data.push_back({{"serial", serial}, {"state", state}, {"model", model}});
  }
  return {lines.empty() ? "no devices" : join(lines, "\n"), std::move(data)};
}

// Applications set their quotation marks in type; people do not.
std::string loosely(std::string_view text) {
  std::string plain = comparable(text);
  for (const std::string_view mark : {"‘", "’", "“", "”", "\""}) plain = replaced(plain, mark, "'");
  return plain;
}

bool fits(const Json& view, const Args& args) {
  const auto says = [&](std::string_view attribute, std::string_view name) {
    const std::string_view words = string_at(view, attribute);
    return !words.empty() && loosely(words) == loosely(args.text(name));
  };
  const std::string_view id = string_at(view, "resource-id");
  return (!args.has("id") || id == args.text("id") || id.ends_with(":id/" + args.text("id"))) &&
         (!args.has("text") || says("text", "text") || says("content-desc", "text")) &&
         (!args.has("description") || says("content-desc", "description"));
}

std::string view_line(const Json& view, Ref ref) {
  std::string line = "- " + printable(abbreviate(string_at(view, "class"), 100));
  for (const std::string_view name : {"resource-id", "text", "content-desc"}) {
    if (!string_at(view, name).empty()) line += fmt::format(" [{}={}]", name, quote_brief(string_at(view, name)));
  }
  return fmt::format("{} [e{}]", line, ref);
}

Reply views(Context& context) {
  bind_file(context);
  Session& session = context.session;
  const ViewPtr look = session.look({}, context.deadline);
  std::vector<std::string> lines;
  JsonArray data;
  bool has_views = session.handset() != nullptr;
  for (NodeIndex at = 1; at < look->tree.size(); ++at) {
    Json view = session.backend().native_of(look->tree[at].handle);
    has_views = has_views || !view.is_null();
    if (view.is_null() || !fits(view, context.args)) continue;
    const Ref ref = session.refs.assign(*look, at);
    lines.push_back(view_line(view, ref));
    view.as_object()["ref"] = ref_id(ref);
    data.push_back(std::move(view));
  }
  if (!has_views)
    throw Error(Code::action_not_supported, "This session's target is not an Android screen",
                "Pass --device, or --file with a dump.");
  return {lines.empty() ? "no matches" : join(lines, "\n"), std::move(data)};
}

}  // namespace

Param device_param() {
  return {"device", Type::text, Place::option,
          "Make this Android device the target: a serial number, or `any` for the only one."};
}

void bind_device(const Context& context) {
  const Args& args = context.args;
  if (!args.has("device")) return;
  const std::string serial = args.text("device");
  if (trim(serial).empty())
    throw Error(Code::invalid_args, "--device is empty", "Pass `any`, or a serial number from `devices`.");
  if (args.has("file") || args.has("app") || args.has("window"))
    throw Error(Code::invalid_args, "--device is another target than --file, --app or --window",
                "Pass one of them. `launch APP --device SERIAL` turns to an Android application.");
  Session& session = context.session;
  const Environment& environment = context.request.environment;
  if (session.handset() == nullptr || !session.handset()->is(serial, environment))
    session.bind_other(context.host.backends().device(serial, environment, context.deadline), 0);
}

Reply list_device_apps(Context& context) {
  std::vector<std::string> lines;
  JsonArray data;
  for (const std::string& package : context.session.handset()->apps(context.deadline)) {
    lines.push_back(printable(package));
    data.emplace_back(JsonObject{{"name", package}});
  }
  return {lines.empty() ? "the device does not list its applications" : join(lines, "\n"), std::move(data)};
}

std::vector<Command> android_commands() {
  constexpr std::string_view area = "Android";
  return {
      {.name = "devices",
       .area = area,
       .summary = "List the Android devices, starting the adb server if need be.",
       .example = "devices",
       .effect = Effect::reads,
       .may_launch = true,
       .run = devices},
      {.name = "views",
       .area = area,
       .summary = "List an Android screen's own views with their resource ids, and give each a ref.",
       .params = {{"id", Type::text, Place::option, "Only with this resource id, or this after its `:id/`."},
                  {"text", Type::text, Place::option, "Only with this whole text or content description, in any case."},
                  {"description", Type::text, Place::option, "Only with this whole content description, in any case."},
                  file_param()},
       .example = "views --id title",
       .effect = Effect::reads,
       .takes_target = true,
       .run = views},
  };
}

}  // namespace handrail
