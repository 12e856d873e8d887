// Base classes for types that must not be copied.
#pragma once

#include <boost/core/noncopyable.hpp>

namespace handrail {

using Noncopyable = boost::noncopyable;

struct Interface : Noncopyable {
  virtual ~Interface() = default;
};

}  // namespace handrail
