#include "backends/web/gesture.hpp"

#include <algorithm>
#include <array>
#include <utility>

#include "backends/web/executor.hpp"

namespace handrail::web {

JsonObject target_json(const Documents& documents, const ActionTarget& target) {
  // A frame's walker cannot watch a row in an outer document.
  const std::uint32_t row = target.row.document == target.element.document ? target.row.element : 0;
  JsonObject json{
      {"token", documents.holding(target.element).token}, {"element", target.element.element}, {"row", row}};
  if (const auto& spot = target.spot)
    json["spot"] = {{"x", spot->point.x}, {"y", spot->point.y}, {"isOffset", spot->is_offset}};
  return json;
}

Json Gesture::ask(const ActionTarget& subject, std::string_view function, JsonArray arguments) {
  Json answer;
  try {
    arguments.insert(arguments.begin(), target_json(documents, subject));
    answer = driver.call(documents.holding(subject.element).frame, function, arguments, deadline);
  } catch (const DocumentGone&) {
    throw Obstructed();
  }
  // In the order of Obstacle::Kind.
  static constexpr auto kinds = std::to_array<std::string_view>(
      {"changed", "moving", "covered", "unreachable", "unfocusable", "disabled", "refused"});
  const auto* kind = std::ranges::find(kinds, string_at(answer, "obstacle"));
  if (kind == kinds.end()) return answer;
  throw Obstructed(static_cast<Obstacle::Kind>(kind - kinds.begin()), std::string(string_at(answer, "detail")),
                   {subject.element.document, static_cast<std::uint32_t>(int_at(answer, "cover"))});
}

Json Gesture::ask_to_edit(std::string_view function, JsonArray arguments) {
  driver.begin_action(deadline);
  try {
    return ask(target, function, std::move(arguments));
  } catch (const Error& error) {
    if (error.code != Code::dialog_open) throw;
    return JsonObject{{"done", true}};
  }
}

void Gesture::guard(Handle element) { guarded_.push_back(documents.holding(element).frame); }

std::vector<std::string> Gesture::disarm_guards() {
  std::vector<std::string> verdicts;
  for (const FrameId& frame : std::exchange(guarded_, {})) {
    try {
      verdicts.emplace_back(string_of(driver.call(frame, "disarm", {}, deadline.within(Millis(1000)))));
    } catch (const Error&) {
      // Only delivered input can have opened a dialog, started a load or made the page busy.
      verdicts.emplace_back("landed");
    }
  }
  return verdicts;
}

void Gesture::require_landing() {
  const std::vector<std::string> verdicts = disarm_guards();
  if (verdicts.empty() || verdicts.front() == "landed") return;
  outcome.was_cut_short = verdicts.front() == "cut";
  if (outcome.was_cut_short) return;
  if (std::ranges::count(verdicts, "swallowed") != 0) throw Obstructed();
  throw Error(Code::action_failed, "The input was sent, but the element did not receive it",
              "Run `snapshot` to see where things stand. The input is not repeated.");
}

Point Gesture::lift(Handle element, Point point, bool guarded) {
  for (Handle owner = documents.holding(element).owner; owner != Handle(); owner = documents.holding(owner).owner) {
    if (guarded) guard(owner);
    point = point_of(ask({owner, {}}, "lift", {JsonObject{{"x", point.x}, {"y", point.y}}, guarded}));
  }
  return point;
}

Point Gesture::aim(bool guarded) {
  const auto attempt = [&] {
    if (guarded) guard(target.element);
    const Json answer = ask(target, "aim", {guarded});
    if (const Json& from = member(answer, "from"); from.is_object())
      driver.input().move(lift(target.element, point_of(from), false), deadline);
    return point_of(answer);
  };
  Point point = attempt();
  // An element can be in full view of a frame that is itself scrolled away.
  for (const char* alignment : {"center", "end", "start"}) {
    try {
      return lift(target.element, point, guarded);
    } catch (const Obstructed& obstructed) {
      if (obstructed.obstacle.kind == Obstacle::Kind::changed || obstructed.obstacle.kind == Obstacle::Kind::moving)
        throw;
    }
    disarm_guards();
    ask(target, "reveal", {alignment});
    driver.call(driver.top_frame(), "nextFrame", {}, deadline);
    point = attempt();
  }
  return lift(target.element, point, guarded);
}

void Gesture::check_frames() {
  for (Handle owner = documents.holding(target.element).owner; owner != Handle();
       owner = documents.holding(owner).owner) {
    ask({owner, {}}, "check");
  }
}

}  // namespace handrail::web
