cmake_minimum_required(VERSION 3.25)
project(handrail VERSION 0.1.0 LANGUAGES CXX)

option(HANDRAIL_TESTS "Build the unit tests" ${PROJECT_IS_TOP_LEVEL})
option(HANDRAIL_SANITIZE "Build with AddressSanitizer and UndefinedBehaviorSanitizer" OFF)

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)

# The client starts once per step of an agent, and each shared library adds to every start.
set(Boost_USE_STATIC_LIBS ON)
find_package(Boost 1.81 CONFIG REQUIRED COMPONENTS json)
find_package(fmt REQUIRED)
find_package(CLI11 REQUIRED)
find_package(Threads REQUIRED)
find_library(UTF8PROC_LIBRARY NAMES libutf8proc.a utf8proc REQUIRED)
find_program(ESBUILD esbuild HINTS ${PROJECT_SOURCE_DIR}/node_modules/.bin REQUIRED)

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

file(GLOB_RECURSE sources CONFIGURE_DEPENDS src/*.cpp)
list(FILTER sources EXCLUDE REGEX "/src/main\\.cpp$")
add_library(handrail_core STATIC ${sources} ${PROJECT_BINARY_DIR}/scripts.cpp)
target_include_directories(handrail_core PUBLIC src)
target_link_libraries(handrail_core PUBLIC Boost::json Threads::Threads ${UTF8PROC_LIBRARY} PRIVATE CLI11::CLI11)
# Only fmt's headers: src/base/format.cpp compiles the rest.
target_include_directories(handrail_core SYSTEM PUBLIC $<TARGET_PROPERTY:fmt::fmt,INTERFACE_INCLUDE_DIRECTORIES>)
set_source_files_properties(src/commands/response.cpp PROPERTIES COMPILE_DEFINITIONS HANDRAIL_VERSION="${PROJECT_VERSION}")
# Neither is on a hot path, and they are the slowest to compile.
set_source_files_properties(src/backends/cdp/websocket.cpp src/frontends/cli/arguments.cpp PROPERTIES COMPILE_OPTIONS -O1)

add_executable(handrail src/main.cpp)
target_link_libraries(handrail PRIVATE handrail_core)
target_link_options(handrail PRIVATE LINKER:--build-id LINKER:--gc-sections)
if(NOT HANDRAIL_SANITIZE)
  target_link_options(handrail PRIVATE -static-libstdc++ -static-libgcc)
endif()

if(HANDRAIL_TESTS)
  enable_testing()
  add_subdirectory(tests/unit)
endif()
