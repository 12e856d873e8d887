set(modules ${PROJECT_SOURCE_DIR}/node_modules)
if(NOT EXISTS ${modules}/node-addon-api/napi.h)
  message(FATAL_ERROR "The Node addon needs its headers. Run `npm ci --ignore-scripts`, or pass -DHANDRAIL_NODE=OFF.")
endif()

add_library(handrail_node MODULE EXCLUDE_FROM_ALL)
target_include_directories(handrail_node PRIVATE ${CMAKE_CURRENT_SOURCE_DIR})
add_unit(handrail_node addon *.cpp)
set_target_properties(handrail_node PROPERTIES PREFIX "" OUTPUT_NAME handrail SUFFIX .node
                      LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
target_include_directories(handrail_node SYSTEM PRIVATE ${modules}/node-addon-api ${modules}/node-api-headers/include)
target_link_libraries(handrail_node PRIVATE handrail_api)
# Node unloads an addon with the last worker that used it, while threads of the engine may still be running.
target_link_options(handrail_node PRIVATE LINKER:--gc-sections LINKER:-z,nodelete
                    LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/exports.map)
