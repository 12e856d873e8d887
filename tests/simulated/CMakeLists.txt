find_package(GTest REQUIRED)

# These objects come before the core's own desktop, which the linker then leaves out.
add_library(simulated_systems OBJECT foundation.cpp macos.cpp native.cpp windows.cpp world.cpp)
target_link_libraries(simulated_systems PUBLIC handrail_core)

add_executable(handrail_simulated ${PROJECT_SOURCE_DIR}/src/main.cpp)
target_link_libraries(handrail_simulated PRIVATE simulated_systems)
target_link_options(handrail_simulated PRIVATE LINKER:--build-id)

add_executable(simulated_tests systems_test.cpp)
target_link_libraries(simulated_tests PRIVATE simulated_systems handrail_api GTest::gmock_main)
add_test(NAME simulated COMMAND simulated_tests)
set_tests_properties(simulated PROPERTIES ENVIRONMENT HANDRAIL_HOME=${CMAKE_CURRENT_BINARY_DIR}/home)
