// Commands off the event loop. Each has a thread of its own: in libuv's pool, four slow ones would stall every file
// operation of the program.
#include <thread>

#include "binding.hpp"
#include "library/engine.hpp"
#include "os/process.hpp"

namespace handrail::node {
namespace {

using library::Engine;

JsonObject arguments_in(const std::string& text) {
  std::optional<Json> args = parse_json(text);
  if (!args || !args->is_object())
    throw Error(Code::invalid_args, "The arguments nest too deeply, or hold text that is not Unicode",
                "Pass plain values.");
  return std::move(args->get_object());
}

// Of one JavaScript thread, which alone calls it.
class Background {
 public:
  explicit Background(Napi::Env env)
      : env_(env), signal_(Napi::ThreadSafeFunction::New(env, Napi::Function(), "handrail", 0, 1)) {
    signal_.Unref(env);
  }

  // Calls `done` with the reply, or with an error as its second argument. Returns a number for cancel().
  int run(const Client& client, Request request, const Napi::Function& done) {
    if (has_ended_) throw Error(Code::daemon_error, "This process is ending", "Send commands before it exits.");
    if (awaited_++ == 0) signal_.Ref(env_);
    return start(Napi::Persistent(done),
                 [engine = Engine::of(client), request = std::move(request)](std::stop_token cancel) {
                   return engine->run(request, {std::move(cancel)});
                 });
  }

  void cancel(int number) {
    if (const auto found = jobs_.find(number); found != jobs_.end()) found->second.thread.request_stop();
  }

  void track(const std::shared_ptr<Engine>& engine) {
    std::erase_if(engines_, [](const std::weak_ptr<Engine>& each) { return each.expired(); });
    engines_.push_back(engine);
  }

  // A browser takes a moment to end.
  void retire(std::shared_ptr<Engine> engine) {
    if (!has_ended_)
      start({}, [engine = std::move(engine)](const std::stop_token&) { return engine->stop(), CliOutput(); });
  }

  // Leaves no thread and no browser.
  void end() {
    has_ended_ = true;
    for (auto& entry : jobs_) entry.second.thread.request_stop();
    std::vector<std::jthread> closers;
    for (const std::weak_ptr<Engine>& each : std::exchange(engines_, {})) {
      if (auto engine = each.lock()) closers.emplace_back([engine] { engine->stop(); });
    }
    closers.clear();
    jobs_.clear();
  }

 private:
  struct Job {
    Napi::FunctionReference done;
    CliOutput reply;
    std::jthread thread;
  };

  int start(Napi::FunctionReference done, std::function<CliOutput(std::stop_token)> work) {
    Job& job = jobs_[++last_number_];
    job.done = std::move(done);
    job.thread = std::jthread([this, &job, number = last_number_, work = std::move(work)](std::stop_token cancel) {
      job.reply = work(std::move(cancel));
      signal_.NonBlockingCall([this, number](Napi::Env, Napi::Function) { finish(number); });
    });
    return last_number_;
  }

  void finish(int number) {
    auto entry = jobs_.extract(number);
    if (entry.empty()) return;
    Job& job = entry.mapped();
    job.thread.join();
    if (job.done.IsEmpty()) return;
    if (--awaited_ == 0) signal_.Unref(env_);
    const Napi::Value error = job.reply.error ? error_to_js(env_, *job.reply.error).Value() : env_.Undefined();
    job.done.Call({Napi::String::New(env_, job.reply.out), error});
  }

  Napi::Env env_;
  Napi::ThreadSafeFunction signal_;
  std::map<int, Job> jobs_;
  std::vector<std::weak_ptr<Engine>> engines_;
  int last_number_ = 0;
  int awaited_ = 0;
  bool has_ended_ = false;
};

}  // namespace

void export_sessions(Napi::Env env, Exports& exports) {
  const auto background = std::make_shared<Background>(env);
  // Hooks run last to first, so this one comes while the threads can still signal.
  env.AddCleanupHook([background] { background->end(); });
  exports.add("endSessions", [background] { background->end(); });

  exports.add("adoptEnvironment", [](const std::string& json) {
    Environment variables;
    for (const auto& entry : arguments_in(json)) variables.emplace(entry.key(), string_of(entry.value()));
    os::adopt_environment(std::move(variables));
  });
  exports.add("ownSession", [env, background] {
    const Client client = Client::in_process();
    background->track(Engine::of(client));
    return handle_to_js(env, client, [background](const Client& ended) { background->retire(Engine::of(ended)); });
  });
  exports.add("daemonSession", [](const std::string& program, const std::optional<std::string>& name) {
    return name ? Client::connect(program).session(*name) : Client::connect(program);
  });
  exports.add("run", [background](const Client& client, const std::string& command, const std::string& args,
                                  bool as_json, const Napi::Function& done) {
    return background->run(
        client, Engine::request_of(client, command, arguments_in(args), as_json ? Format::json : Format::text), done);
  });
  exports.add("cancel", [background](int number) { background->cancel(number); });
  exports.add("runNow", [](const Client& client, const std::string& command, const std::string& args) {
    const CliOutput reply =
        Engine::of(client)->run(Engine::request_of(client, command, arguments_in(args), Format::text));
    if (reply.error) throw Error(*reply.error);
  });
}

}  // namespace handrail::node
