cmake_minimum_required(VERSION 3.25)
project(handrail VERSION 0.1.0 LANGUAGES CXX
        DESCRIPTION "See and operate user interfaces through their accessibility trees")

option(HANDRAIL_TESTS "Build the unit tests" OFF)
option(HANDRAIL_SANITIZE "Build with AddressSanitizer and UndefinedBehaviorSanitizer" OFF)
option(HANDRAIL_FUZZ "Build only the fuzzer; it needs Clang" OFF)
option(HANDRAIL_PRECOMPILE "Precompile the common headers, for builds without ccache" OFF)
option(HANDRAIL_NODE "Build the Node addon; it needs `npm ci`" OFF)
option(HANDRAIL_INSTALL "Make the rules that install and package handrail" ${PROJECT_IS_TOP_LEVEL})

if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "" FORCE)
endif()
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
# The program and the shared library are linked from the same objects.
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_CXX_VISIBILITY_PRESET hidden)
set(CMAKE_VISIBILITY_INLINES_HIDDEN ON)

include(cmake/system.cmake)
include(cmake/dependencies.cmake)
include(cmake/find_esbuild.cmake)
include(cmake/android_agent.cmake)

add_compile_options(-Wall -Wextra -ffunction-sections -fdata-sections)
if(HANDRAIL_SANITIZE)
  add_compile_options(-fsanitize=address,undefined -fno-sanitize-recover=all -D_GLIBCXX_ASSERTIONS)
  add_link_options(-fsanitize=address,undefined)
endif()

file(GLOB page_sources CONFIGURE_DEPENDS page/*.ts)
add_custom_command(
  OUTPUT scripts.cpp
  COMMAND ${CMAKE_COMMAND} -DESBUILD=${ESBUILD} -DSOURCE=${PROJECT_SOURCE_DIR}/page -DOUTPUT=scripts.cpp
          -P ${PROJECT_SOURCE_DIR}/cmake/embed_scripts.cmake
  DEPENDS ${page_sources} cmake/embed_scripts.cmake
  COMMENT "Bundling the in-page code")

file(GLOB inspector_sources CONFIGURE_DEPENDS inspector/*)
add_custom_command(
  OUTPUT inspector_files.cpp
  COMMAND ${CMAKE_COMMAND} -DESBUILD=${ESBUILD} -DSOURCE=${PROJECT_SOURCE_DIR}/inspector -DOUTPUT=inspector_files.cpp
          -P ${PROJECT_SOURCE_DIR}/cmake/embed_inspector.cmake
  DEPENDS ${inspector_sources} cmake/embed_inspector.cmake
  COMMENT "Bundling the inspector")

file(GLOB_RECURSE sources CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR} src/*.cpp)
if(HANDRAIL_FUZZ)
  # It reaches none of these.
  string(APPEND foreign_sources "|^src/(backends/(atspi|ax|cdp|desktop|uia|webdriver|x11)|compat|frontends/(http|mcp))/")
endif()
list(FILTER sources EXCLUDE REGEX "${foreign_sources}")
list(TRANSFORM sources PREPEND ${PROJECT_SOURCE_DIR}/)
file(GLOB library_sources CONFIGURE_DEPENDS src/library/*.cpp)
list(REMOVE_ITEM sources ${PROJECT_SOURCE_DIR}/src/main.cpp ${library_sources})
add_library(handrail_core STATIC ${sources} ${PROJECT_BINARY_DIR}/scripts.cpp ${PROJECT_BINARY_DIR}/agent_jar.cpp
            ${PROJECT_BINARY_DIR}/inspector_files.cpp)
target_include_directories(handrail_core PUBLIC src include)
link_dependencies(handrail_core)
target_link_libraries(handrail_core PUBLIC ${system_libraries})
set_source_files_properties(src/commands/response.cpp PROPERTIES COMPILE_DEFINITIONS HANDRAIL_VERSION="${PROJECT_VERSION}")
# None is on a hot path, and they are the slowest to compile.
set_source_files_properties(src/backends/cdp/websocket.cpp src/commands/command_line.cpp src/frontends/http/exchange.cpp
                            PROPERTIES COMPILE_OPTIONS $<$<CONFIG:Release>:-O1>)

if(HANDRAIL_PRECOMPILE)
  target_precompile_headers(handrail_core PRIVATE cmake/precompiled.hpp)
  set_source_files_properties(src/base/format.cpp src/base/json_library.cpp PROPERTIES SKIP_PRECOMPILE_HEADERS ON)
endif()
if(HANDRAIL_FUZZ)
  add_subdirectory(tests/fuzz)
  return()
endif()

add_executable(handrail_program src/main.cpp)
add_executable(handrail::program ALIAS handrail_program)
set_target_properties(handrail_program PROPERTIES OUTPUT_NAME handrail EXPORT_NAME program)
target_link_libraries(handrail_program PRIVATE handrail_core)
target_link_options(handrail_program PRIVATE ${program_link_options})

# The library, the addon, the packages and the unit tests are made only for Linux.
if(NOT LINUX)
  install(TARGETS handrail_program)
  return()
endif()

# The shared library and the Node addon are made of these.
add_library(handrail_api OBJECT ${library_sources})
target_link_libraries(handrail_api PUBLIC handrail_core)

add_library(handrail SHARED)
add_library(handrail::handrail ALIAS handrail)
set_target_properties(handrail PROPERTIES VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR})
target_compile_features(handrail PUBLIC cxx_std_20)
target_include_directories(handrail PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>)
target_link_libraries(handrail PRIVATE handrail_api)
target_link_options(handrail PRIVATE LINKER:--gc-sections LINKER:--no-undefined
                    LINKER:--version-script=${PROJECT_SOURCE_DIR}/cmake/exports.map)

if(HANDRAIL_NODE)
  add_subdirectory(node/addon)
endif()

if(HANDRAIL_INSTALL)
  include(cmake/packages.cmake)
endif()

if(HANDRAIL_TESTS)
  enable_testing()
  add_subdirectory(tests/unit)
  add_subdirectory(tests/library)
  add_subdirectory(tests/simulated)
endif()
