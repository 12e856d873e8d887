// Compiles Boost.JSON once. A distribution's archive of it cannot go into a shared library.
#include <boost/json/src.hpp>
