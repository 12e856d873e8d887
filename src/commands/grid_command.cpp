// Shows a Selenium Grid.
#include "api/host.hpp"
#include "os/process.hpp"

namespace handrail {
namespace {

struct ShowGrid : Args {
  static constexpr Traits traits{.name = "grid",
                                 .summary = "Show a Selenium Grid's status, capacity and nodes.",
                                 .example = "grid http://localhost:4444",
                                 .effect = Effect::reads,
                                 .runs_in = RunsIn::caller,
                                 .may_launch = true};
  std::string url =
      positional("url", "Its address; SELENIUM_GRID_URL by default.").alias("--webdriver").needs(attach_browser);

  Reply<GridStatus> run(Context& context) const {
    const Request& request = context.request;
    std::string address = url.empty() ? request.browser.webdriver : url;
    if (address.empty()) address = os::setting(request.environment, "SELENIUM_GRID_URL");
    if (address.empty())
      throw Error(Code::invalid_args, "No Grid is named",
                  "Pass its address, such as http://localhost:4444, or set SELENIUM_GRID_URL.");
    const GridStatus status = context.host.backends().grid(address, request.environment, context.deadline);
    std::string text = fmt::format("{} is {}: ", printable(status.address), status.ready ? "ready" : "not ready");
    text += status.nodes.empty()
                ? quote_brief(status.message)
                : fmt::format("{} of {} in use, {} waiting", status.used,
                              count_of(static_cast<std::size_t>(status.capacity), "slot"), status.queued);
    for (const GridNode& node : status.nodes)
      text += fmt::format("\n- node {} is {}: {} of {} in use, for {}", printable(node.address), printable(node.state),
                          node.used, node.capacity, printable(join(node.browsers, ", ")));
    return {text, status};
  }
};

}  // namespace

void grid_command(Table& table) { table.add<ShowGrid>(); }

}  // namespace handrail
