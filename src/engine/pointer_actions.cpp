// Pointer actions. Their effect cannot be verified, so the reply reports what changed.

#include "base/text.hpp"
#include "engine/actions.hpp"

namespace handrail::actions {
namespace {

ActionReply send(ActionRun& run, const Target& target, const Primitive& primitive, std::string_view action,
                 std::string_view verb) {
  run.deliver(target, [&](const Element&) { return primitive; });
  return run.finish(action, fmt::format("{} {}", verb, run.subject().mention()));
}

std::string_view verb_of(const Click& click) {
  if (click.count > 1) return click.count == 2 ? "double-clicked" : "triple-clicked";
  if (click.button == Button::left) return "clicked";
  return click.button == Button::right ? "right-clicked" : "middle-clicked";
}

}  // namespace

ActionReply click(ActionRun& run, const Target& target, Click click) {
  run.deliver(target, [&](const Element& element) -> Primitive {
    const Node& node = element.node();
    // A native list draws its options in a separate window, which synthetic pointer input cannot reach.
    if (node.role == Role::option && node.has(native_choice) && !element.spot && click.modifiers == 0 &&
        click.count == 1) {
      return Choose{{node.handle}};
    }
    return click;
  });
  if (run.outcome().was_cut_short)
    run.note("it took the press, but the page took it away before the release: no click event reached it");
  return run.finish("click", fmt::format("{} {}", verb_of(click), run.subject().mention()));
}

ActionReply menu(ActionRun& run, const Target& target) {
  return send(run, target, Click{.button = Button::right}, "menu", "asked for the menu of");
}

ActionReply hover(ActionRun& run, const Target& target) { return send(run, target, Hover(), "hover", "hovered"); }

ActionReply reveal(ActionRun& run, const Target& target) {
  return send(run, target, Reveal(), "scroll", "scrolled to");
}

Reply<ScrollResult> scroll(ActionRun& run, const Target& target, Scroll scroll) {
  run.deliver(target, [&](const Element&) { return scroll; });
  const ScrollPosition now = run.outcome().scroll;
  const auto words = scroll.vertical ? std::to_array({"up", "top", "down", "bottom"})
                                     : std::to_array({"left", "left edge", "right", "right edge"});
  const std::size_t side = scroll.sign > 0 ? 2 : 0;
  const bool is_placed = now.extent >= 0;
  const bool at_end =
      now.moved == 0 || (is_placed && (scroll.sign > 0 ? now.position >= now.extent - 1 : now.position == 0));
  std::string headline = now.moved == 0 ? fmt::format("did not scroll: already at the end ({})", words[side + 1])
                                        : fmt::format("scrolled {}", words[side]);
  if (now.moved > 0) headline += fmt::format(" {} px", now.moved);
  if (now.moved != 0 && is_placed) headline += fmt::format(", to {} of {}", now.position, now.extent);
  if (at_end && now.moved != 0) headline += fmt::format(": reached the end ({})", words[side + 1]);
  ActionReply reply = run.finish("scroll", headline);
  ScrollResult result{std::move(reply.data), {}, {}, {}, at_end};
  if (now.moved >= 0) result.moved = now.moved;
  if (is_placed) std::tie(result.position, result.extent) = std::pair(now.position, now.extent);
  return std::move(reply).with(std::move(result));
}

ActionReply upload(ActionRun& run, const Target& target, const std::vector<std::string>& paths) {
  bool is_direct = target.empty();
  run.deliver(target, [&](const Element& element) -> Primitive {
    const Node& node = element.node();
    is_direct = is_direct || node.has(file_input);
    if (node.has(file_input) && paths.size() > 1 && !node.has(multiselectable)) {
      unsupported(element, "takes one file", "Pass a single file.");
    }
    return is_direct ? Primitive(SetFiles{paths}) : Click();
  });
  try {
    if (!is_direct) run.deliver({}, [&](const Element&) { return SetFiles{paths}; });
  } catch (const NoFileChooser&) {
    if (!run.subject_now()) throw;
    run.deliver(target.ref() != nullptr ? target : Target(run.subject().ref),
                [&](const Element&) { return SetFiles{paths, true}; });
    return run.finish("upload",
                      fmt::format("dropped {} on {}", count_of(paths.size(), "file"), run.subject().mention()));
  }
  const std::string receiver = target.empty() ? "the file chooser" : run.subject().mention();
  return run.finish("upload", fmt::format("gave {} to {}", count_of(paths.size(), "file"), receiver));
}

}  // namespace handrail::actions
