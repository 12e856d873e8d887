// Runs command lines, as a caller types them, in a session whose target is a fake screen.
#pragma once

#include <gmock/gmock.h>

#include "api/host.hpp"
#include "fake_screen.hpp"

namespace handrail::fake {

class FakeSession {
 public:
  FakeSession();
  FakeSession(const FakeSession&) = delete;
  FakeSession& operator=(const FakeSession&) = delete;
  ~FakeSession();

  Response run(const std::string& line, Format format = Format::text);

  // These two fail the test unless the command succeeds.
  std::string text(const std::string& line);
  Json data(const std::string& line);
  // The message and suggestion of a command that must fail with `code`. It gets 20 ms to wait.
  std::string fails(Code code, const std::string& line);

  // The ref that `find` gives for the widget with that id.
  std::string ref(std::string_view id);

  // A folder of this session's own, where its commands' paths start.
  const std::string& folder() const { return folder_; }

  Screen screen;

 private:
  std::string folder_;
  std::unique_ptr<Backends> backends_;
  Host host_;
};

class EngineTest : public testing::Test, public FakeSession {};

// With refs written as [e].
std::string unnumbered(std::string text);
// Without its first line.
std::string body(const std::string& reply);

}  // namespace handrail::fake
