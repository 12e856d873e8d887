// The processes that this one starts. Each has a job, which holds all its descendants as a process group would.
#include <cstring>

#include "base/text.hpp"
#include "os/paths.hpp"
#include "os/process.hpp"
#include "os/system.hpp"
#include "os/windows/command_line.hpp"
#include "os/windows/pipe.hpp"
#include "os/windows/user.hpp"
#include "os/windows/wide.hpp"

namespace handrail::os {
namespace {

struct Child : Resource {
  // The job's only handle is this one, which the system closes however this process ends.
  void end_with_this_process(bool ends) const {
    JOBOBJECT_EXTENDED_LIMIT_INFORMATION limits{};
    limits.BasicLimitInformation.LimitFlags = ends ? JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE : 0;
    SetInformationJobObject(job.get(), JobObjectExtendedLimitInformation, &limits, sizeof limits);
  }

  const OwnedHandle job = own(CreateJobObjectW(nullptr, nullptr));
  OwnedHandle process;
};

std::wstring environment_block(const Environment& environment) {
  std::string block;
  for (const auto& [name, value] : environment) block.append(name).append("=").append(value) += '\0';
  return widen(block.append(2, '\0'));
}

// How the C runtime hands descriptors to a child: their number, a byte of flags for each, and their handles.
std::vector<BYTE> descriptor_table(const std::vector<HANDLE>& handles) {
  constexpr BYTE is_open = 0x01, is_pipe = 0x08, is_device = 0x40;
  const int count = static_cast<int>(handles.size());
  std::vector<BYTE> table(sizeof count + handles.size() * (1 + sizeof(HANDLE)));
  std::memcpy(table.data(), &count, sizeof count);
  for (std::size_t at = 0; at < handles.size(); ++at) {
    const DWORD type = GetFileType(handles[at]);
    table[sizeof count + at] =
        is_open | (type == FILE_TYPE_PIPE ? is_pipe : 0) | (type == FILE_TYPE_CHAR ? is_device : 0);
  }
  std::memcpy(&table[sizeof count + handles.size()], handles.data(), handles.size() * sizeof(HANDLE));
  return table;
}

PROCESS_INFORMATION start_suspended(const Launch& launch, std::vector<HANDLE> handles) {
  std::vector<BYTE> table = descriptor_table(handles);
  STARTUPINFOEXW start{};
  start.StartupInfo.cb = sizeof start;
  start.StartupInfo.dwFlags = STARTF_USESTDHANDLES;
  start.StartupInfo.cbReserved2 = static_cast<WORD>(table.size());
  start.StartupInfo.lpReserved2 = table.data();
  start.StartupInfo.hStdInput = handles[0];
  start.StartupInfo.hStdOutput = handles[1];
  start.StartupInfo.hStdError = handles[2];

  // Only these: a pipe of the caller's that stayed open in a daemon would keep the caller's reader waiting for ever.
  handles.erase(std::unique(handles.begin(), handles.end()), handles.end());
  for (const HANDLE handle : handles) SetHandleInformation(handle, HANDLE_FLAG_INHERIT, HANDLE_FLAG_INHERIT);
  SIZE_T size = 0;
  InitializeProcThreadAttributeList(nullptr, 1, 0, &size);
  std::vector<char> attributes(size);
  start.lpAttributeList = reinterpret_cast<LPPROC_THREAD_ATTRIBUTE_LIST>(attributes.data());
  if (InitializeProcThreadAttributeList(start.lpAttributeList, 1, 0, &size) == 0 ||
      UpdateProcThreadAttribute(start.lpAttributeList, 0, PROC_THREAD_ATTRIBUTE_HANDLE_LIST, handles.data(),
                                handles.size() * sizeof(HANDLE), nullptr, nullptr) == 0) {
    fail_to_run(launch.command.front(), last_failure());
  }

  const std::filesystem::path program = to_native(launch.command.front());
  const std::filesystem::path folder = launch.folder == "/" ? program.root_path() : to_native(launch.folder);
  std::vector<std::string> words = launch.command;
  words.front() = with_own_separators(words.front());
  std::wstring line = command_line(words);
  std::wstring variables = environment_block(launch.environment);
  PROCESS_INFORMATION started{};
  const auto create = [&](DWORD flags) {
    flags |= CREATE_SUSPENDED | CREATE_NO_WINDOW | CREATE_NEW_PROCESS_GROUP | CREATE_UNICODE_ENVIRONMENT |
             EXTENDED_STARTUPINFO_PRESENT;
    return CreateProcessW(program.c_str(), line.data(), nullptr, nullptr, TRUE, flags, variables.data(),
                          folder.empty() ? nullptr : folder.c_str(), &start.StartupInfo, &started) != 0;
  };
  // The daemon must outlive the job of its first client, if that job allows it.
  const bool has_started = create(CREATE_BREAKAWAY_FROM_JOB) || create(0);
  const std::string cause = has_started ? "" : last_failure();
  DeleteProcThreadAttributeList(start.lpAttributeList);
  if (!has_started) fail_to_run(launch.command.front(), cause);
  return started;
}

}  // namespace

Process::Process(const Launch& launch) {
  const std::string& program = launch.command.front();
  if (!ascii_lower(program).ends_with(".exe")) fail_to_run(program, "it is not an .exe file");
  const auto child = std::make_shared<Child>();
  if (!child->job) fail_to_run(program, last_failure());
  // A browser that has frozen would not notice that its channel has closed.
  child->end_with_this_process(launch.ends_with_parent || launch.channel != nullptr);

  constexpr DWORD sharing = FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE;
  const OwnedHandle nothing = own(CreateFileW(L"NUL", GENERIC_READ, sharing, nullptr, OPEN_EXISTING, 0, nullptr));
  const OwnedHandle log = own(CreateFileW(to_native(launch.log_path).c_str(), GENERIC_WRITE, sharing, only_this_user(),
                                          CREATE_ALWAYS, 0, nullptr));
  if (!nothing || !log) fail_to("write", launch.log_path, last_failure());
  std::vector<HANDLE> descriptors{nothing.get(), log.get(), log.get()};
  if (launch.channel != nullptr) {
    const auto ends = resource_as<ChildEnds>(*launch.channel);
    descriptors.insert(descriptors.end(), {ends->input.get(), ends->output.get()});
  }

  const PROCESS_INFORMATION started = start_suspended(launch, descriptors);
  const OwnedHandle thread = own(started.hThread);
  child->process = own(started.hProcess);
  if (AssignProcessToJobObject(child->job.get(), started.hProcess) == 0) {
    const std::string cause = last_failure();
    TerminateProcess(started.hProcess, 1);
    fail_to_run(program, cause);
  }
  ResumeThread(thread.get());
  id_ = static_cast<int>(started.dwProcessId);
  lifeline_ = stream_of(child);
}

Process::~Process() {
  const auto child = resource_as<Child>(lifeline_);
  if (id_ == 0) return;
  TerminateJobObject(child->job.get(), 1);
  // Its files cannot be removed before it has gone.
  await_signal({child->process.get()}, Deadline(Millis(5000)));
}

bool Process::await_exit(Deadline deadline) const {
  // In slices, so that a cancellation is noticed.
  while (!await_signal({resource_as<Child>(lifeline_)->process.get()}, deadline.within(Millis(20)))) {
    if (deadline.passed()) return false;
  }
  return true;
}

bool Process::has_failed() const {
  const HANDLE process = resource_as<Child>(lifeline_)->process.get();
  DWORD status = 0;
  return is_signalled(process) && GetExitCodeProcess(process, &status) != 0 && status != 0;
}

bool Process::leads(int process) const {
  const OwnedHandle other = own(OpenProcess(PROCESS_QUERY_LIMITED_INFORMATION, FALSE, static_cast<DWORD>(process)));
  BOOL is_member = FALSE;
  return other && IsProcessInJob(other.get(), resource_as<Child>(lifeline_)->job.get(), &is_member) != 0 &&
         is_member != 0;
}

void Process::release() {
  resource_as<Child>(lifeline_)->end_with_this_process(false);
  id_ = 0;
}

}  // namespace handrail::os
