add_executable(fuzz fuzz.cpp)
target_link_libraries(fuzz PRIVATE handrail_frontends handrail_backends)
target_link_options(fuzz PRIVATE -fsanitize=fuzzer)
