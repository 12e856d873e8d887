find_package(GTest REQUIRED)
find_package(rapidcheck REQUIRED)

file(GLOB test_sources CONFIGURE_DEPENDS *.cpp)
add_executable(unit_tests ${test_sources})
target_link_libraries(unit_tests PRIVATE handrail_core GTest::gmock_main rapidcheck)

add_test(NAME unit COMMAND unit_tests)
set_tests_properties(unit PROPERTIES ENVIRONMENT "RC_PARAMS=seed=1")
