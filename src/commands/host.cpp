#include "commands/host.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "base/text.hpp"

namespace handrail {
namespace {

constexpr std::size_t max_name_bytes = 100;

}  // namespace

std::shared_ptr<Host::Seat> Host::seat_for(const std::string& name) {
  if (name.empty() || name.size() > max_name_bytes || printable(name) != name) {
    throw Error(Code::invalid_args, fmt::format("{} cannot name a session", quote_brief(name)),
                fmt::format("Use 1 to {} printable characters.", max_name_bytes));
  }
  const std::scoped_lock lock(mutex_);
  // A closed session keeps its seat if it gave refs, so that it never gives their numbers again.
  std::erase_if(seats_, [](const auto& entry) {
    return entry.second.use_count() == 1 && !entry.second->info && entry.second->session.refs.is_unused();
  });
  std::shared_ptr<Seat>& seat = seats_[name];
  if (!seat) seat = std::make_shared<Seat>();
  return seat;
}

Response Host::run_in(Session& session, const Request& request, std::optional<Deadline> limit) {
  Response response{.command = request.command};
  try {
    const Command& command = command_named(request.command);
    const Args args(command, request.args, request.folder);
    const Millis allowed = time_allowed(command, args);
    Context context{*this, session, request, args, limit ? limit->within(allowed) : Deadline(allowed)};
    response.reply = command.run(context);
    // Events wait for a reply that has a place for them.
    if (session.has_target() && (request.format == Format::text || response.reply.data.is_object())) {
      std::ranges::move(session.backend().take_events(), std::back_inserter(response.reply.events));
    }
  } catch (const PartialFailure& failure) {
    response.reply = failure.done;
    response.error = as_error(failure);
  } catch (const std::exception& exception) {
    response.error = as_error(exception);
  }
  return response;
}

Response Host::run_seated(const Request& request, Deadline deadline) {
  const std::shared_ptr<Seat> seat = seat_for(request.session);
  const std::unique_lock turn(seat->turn, deadline.at());
  if (!turn) {
    throw Error(Code::timeout, fmt::format("The session {} is busy with another command", printable(request.session)),
                "Retry when that one is done, or use another --session.");
  }
  if (stopped_) throw Error(Code::daemon_error, "The daemon is stopping", "Retry.");
  Session& session = seat->session;
  Response response = run_in(session, request);
  const std::scoped_lock lock(mutex_);
  seat->info.reset();
  if (session.has_target()) {
    const Node root = session.last_view ? session.last_view->tree[0] : Node();
    seat->info = {request.session, std::string(root.name), std::string(root.url)};
  }
  return response;
}

Response Host::execute(const Request& request) {
  try {
    const Command& command = command_named(request.command);
    if (command.reach == Reach::session)
      return run_seated(request, Deadline(time_allowed(command, Args(command, request.args, request.folder))));
    Session none;
    return run_in(none, request);
  } catch (const std::exception& exception) {
    return {.command = request.command, .error = as_error(exception)};
  }
}

std::vector<SessionInfo> Host::sessions() {
  const std::scoped_lock lock(mutex_);
  std::vector<SessionInfo> found;
  for (const auto& entry : seats_) {
    if (const auto& info = entry.second->info) found.push_back(*info);
  }
  return found;
}

bool Host::is_idle() {
  const std::scoped_lock lock(mutex_);
  return std::ranges::all_of(seats_,
                             [](const auto& entry) { return entry.second.use_count() == 1 && !entry.second->info; });
}

void Host::stop() {
  stopped_ = true;
  std::unique_lock lock(mutex_);
  const auto seats = seats_;
  lock.unlock();
  // The browser of a session that stays busy ends with this process, when its pipe closes.
  const Deadline patience(Millis(2000));
  for (const auto& entry : seats) {
    if (const std::unique_lock turn(entry.second->turn, patience.at()); turn) entry.second->session.close();
  }
}

}  // namespace handrail
