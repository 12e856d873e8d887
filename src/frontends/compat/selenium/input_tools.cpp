// The tools for elements, the mouse and the keyboard.

#include <algorithm>

#include "base/text.hpp"
#include "frontends/compat/selenium/call.hpp"

namespace handrail::selenium {
namespace {

constexpr std::size_t max_echoed_characters = 20;

std::string on_element(Call& call, std::string_view command, const char* words) {
  call.run(command, {{"ref", call.text("ref")}});
  return words + call.shown("ref");
}

std::string mouse_click(Call& call) {
  const std::string button = call.has("button") ? call.text("button") : "left";
  call.run("click", {{"ref", call.text("ref")}, {"button", button}});
  return fmt::format("Clicked element {} with {} button", call.shown("ref"), button);
}

std::string mouse_move(Call& call) {
  call.run("pointer", {{"x", call.number("x", 0)}, {"y", call.number("y", 0)}});
  return fmt::format("Moved mouse to coordinates ({}, {})", call.number("x", 0), call.number("y", 0));
}

std::string drag(Call& call, std::string_view from, std::string_view to, std::string_view words) {
  call.run("drag", {{"ref", call.text(from)}, {"to", call.text(to)}});
  return fmt::format("{} {} to {}", words, call.shown(from), call.shown(to));
}

// `select` would take a label before a value, and one option's value can be another's label.
std::string select_option(Call& call) {
  if (!call.has("value") && call.has("text")) {
    call.run("select", {{"ref", call.text("ref")}, {"options", call.text("text")}});
    return fmt::format("Selected option with text \"{}\"", call.shown("text"));
  }
  if (!call.has("value") && !call.has("index")) reject("The option is not named", "Pass one of value, text and index.");
  const Json found = call.run("find", {{"role", "option"}, {"root", call.text("ref")}});
  const JsonArray& options = array_of(found);
  const auto value_of = [](const Json& option) {
    return text_at(option, member(option, "value").is_null() ? "name" : "value");
  };
  const auto index =
      call.has("value")
          ? static_cast<std::size_t>(std::ranges::find(options, call.text("value"), value_of) - options.begin())
          : static_cast<std::size_t>(call.number("index", 0));
  const std::string which =
      call.has("value") ? fmt::format("with value \"{}\"", call.shown("value")) : fmt::format("at index {}", index);
  if (index >= options.size())
    throw Error(Code::element_not_found,
                fmt::format("{} has no option {} among its {}", call.shown("ref"), which, options.size()),
                "Pass the option's text.");
  call.run("select", {{"ref", member(options[index], "ref")}});
  return "Selected option " + which;
}

std::string input_text(Call& call) {
  const std::string text = call.text("text");
  const Json states = member(call.run("get", {{"ref", call.text("ref")}, {"property", "states"}}), "value");
  call.run(call.flag("clear", true) ? "fill" : "type", {{"ref", call.text("ref")}, {"text", text}});
  std::string_view rest = text;
  for (std::size_t count = 0; count < max_echoed_characters && !rest.empty(); ++count) take_character(rest);
  const std::string echo = printable(text.substr(0, text.size() - rest.size())) + (rest.empty() ? "" : "...");
  return fmt::format("Typed \"{}\" into {}",
                     std::ranges::count(array_of(states), Json("secure")) != 0 ? secret_mask : echo, call.shown("ref"));
}

std::string key_press(Call& call) {
  std::vector<std::string> keys = call.texts("modifiers");
  keys.push_back(call.text("key"));
  const Json ref = call.text("ref").empty() ? Json() : Json(call.text("ref"));
  try {
    call.run("press", {{"ref", ref}, {"key", join(keys, "+")}});
  } catch (const Error& error) {
    if (error.code != Code::invalid_args || keys.size() > 1) throw;
    call.run("type", {{"ref", ref}, {"text", keys[0]}});
    return "Typed " + count_of(static_cast<std::size_t>(utf16_length(keys[0])), "character") +
           ", as that is no key's name";
  }
  return "Pressed " + printable(join(keys, "+"));
}

std::string file_upload(Call& call) {
  call.run("upload", {{"ref", call.text("ref")}, {"files", call.text("filePath")}});
  return "Uploaded file " + call.shown("filePath");
}

}  // namespace

std::vector<Tool> input_tools() {
  const Field ref{"ref", "string", "From a snapshot, such as e5."};
  std::vector<Tool> tools{
      {.name = "click_element",
       .description = "Click an element.",
       .fields = {ref},
       .run = [](Call& call) { return on_element(call, "click", "Clicked element "); }},
      {.name = "hover_element",
       .description = "Rest the pointer on an element.",
       .fields = {ref},
       .run = [](Call& call) { return on_element(call, "hover", "Hovered over element "); }},
      {.name = "select_option",
       .description = "Choose an option by its value, its text or its index.",
       .fields = {ref, {"value?", "string"}, {"text?", "string"}, {"index?", "number"}},
       .run = select_option},
      {.name = "drag_drop",
       .description = "Drag an element onto another.",
       .fields = {{"sourceRef", "string"}, {"targetRef", "string"}},
       .run = [](Call& call) { return drag(call, "sourceRef", "targetRef", "Dragged"); }},
      {.name = "input_text",
       .description = "Put text into a field.",
       .fields = {ref, {"text", "string"}, {"clear?", "boolean", "False adds to what it holds."}},
       .run = input_text},
      {.name = "key_press",
       .description = "Press a key, such as enter, tab, esc or down.",
       .fields = {{"key", "string"},
                  {"ref?", "string", "Gets the focus first."},
                  {"modifiers?", "[ctrl|alt|shift|meta]"}},
       .run = key_press},
      {.name = "file_upload",
       .description = "Give a file to a file field.",
       .fields = {ref, {"filePath", "string"}},
       .run = file_upload},
      {.name = "mouse_move",
       .description = "Move the pointer to a place in the viewport.",
       .fields = {{"x", "number"}, {"y", "number"}},
       .run = mouse_move},
      {.name = "mouse_click",
       .description = "Click an element with any button.",
       .fields = {ref, {"button?", "left|right|middle"}},
       .run = mouse_click},
      {.name = "mouse_drag",
       .description = "Drag an element onto another.",
       .fields = {{"fromRef", "string"}, {"toRef", "string"}},
       .run = [](Call& call) { return drag(call, "fromRef", "toRef", "Dragged from"); }},
  };
  for (Tool& tool : tools) tool.shows_page = true;
  return tools;
}

}  // namespace handrail::selenium
