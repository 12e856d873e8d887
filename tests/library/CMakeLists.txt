find_package(GTest REQUIRED)

add_executable(library_tests library_test.cpp)
target_link_libraries(library_tests PRIVATE handrail::handrail GTest::gmock_main)
add_dependencies(library_tests handrail_program)

add_test(NAME library COMMAND library_tests WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})
set_property(TEST library PROPERTY ENVIRONMENT
             "HANDRAIL_HOME=${CMAKE_CURRENT_BINARY_DIR}/home"
             "HANDRAIL_SESSION="
             "HANDRAIL_BROWSER_ARGS=--host-resolver-rules=MAP * ~NOTFOUND"
             "PATH=$<TARGET_FILE_DIR:handrail_program>:$ENV{PATH}")
