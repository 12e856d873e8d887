# Against an installed handrail:  cmake -S . -B build -DCMAKE_PREFIX_PATH=/where/it/is
# Or from its repository:         cmake -S . -B build -DHANDRAIL_GIT_URL=URL
cmake_minimum_required(VERSION 3.25)
project(basket LANGUAGES CXX)

if(HANDRAIL_GIT_URL)
  include(FetchContent)
  FetchContent_Declare(handrail GIT_REPOSITORY ${HANDRAIL_GIT_URL} GIT_TAG main)
  FetchContent_MakeAvailable(handrail)
else()
  find_package(handrail 0.1 REQUIRED)
endif()

add_executable(basket basket.cpp)
target_link_libraries(basket PRIVATE handrail::handrail)
