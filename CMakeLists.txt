cmake_minimum_required(VERSION 3.25)
project(handrail VERSION 0.1.0 LANGUAGES CXX
        DESCRIPTION "See and operate user interfaces through their accessibility trees")

option(HANDRAIL_TESTS "Add the targets of the C++ tests" OFF)
option(HANDRAIL_SANITIZE "Build with AddressSanitizer and UndefinedBehaviorSanitizer" OFF)
option(HANDRAIL_FUZZ "Build only the fuzzer; it needs Clang" OFF)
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
include(cmake/embed.cmake)
include(cmake/units.cmake)

add_compile_options(-Wall -Wextra -ffunction-sections -fdata-sections)
if(HANDRAIL_SANITIZE)
  add_compile_options(-fsanitize=address,undefined -fno-sanitize-recover=all -D_GLIBCXX_ASSERTIONS)
  add_link_options(-fsanitize=address,undefined)
endif()

add_subdirectory(src)
if(HANDRAIL_FUZZ)
  add_subdirectory(tests/fuzz)
  return()
endif()

add_executable(handrail_program src/main.cpp)
add_executable(handrail::program ALIAS handrail_program)
set_target_properties(handrail_program PROPERTIES OUTPUT_NAME handrail EXPORT_NAME program)
target_link_libraries(handrail_program PRIVATE handrail_frontends handrail_backends)
target_link_options(handrail_program PRIVATE ${program_link_options})

# The library, the addon, the packages and the unit tests are made only for Linux.
if(NOT LINUX)
  install(TARGETS handrail_program)
  return()
endif()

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
  add_subdirectory(tests)
endif()
