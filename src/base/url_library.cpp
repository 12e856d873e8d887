// Compiles Boost.URL once. From 1.82 on, cmake/dependencies.cmake links its library instead.
#include <boost/version.hpp>
#if BOOST_VERSION < 108200
#include <boost/url/src.hpp>
#endif
