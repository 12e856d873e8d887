// A private folder that lasts as long as this object.
#pragma once

#include "base/noncopyable.hpp"
#include "os/process.hpp"

namespace handrail::os {

class Scratch : Noncopyable {
 public:
  // In the home's run/scratch, unless a parent is given. Fails with Code::file_error, also if its disk is full.
  explicit Scratch(const std::string& parent = "");
  ~Scratch();

  const std::string& path() const { return path_; }

 private:
  std::string path_;
  Stream lifeline_;
  std::optional<Process> sweeper_;
};

}  // namespace handrail::os
