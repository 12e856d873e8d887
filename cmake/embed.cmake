# Defines embed_bundle, which adds a folder of TypeScript to a target, bundled as C++ source.

# Runs cmake/SCRIPT on a folder, and compiles what it writes into the target.
function(embed_bundle target folder script)
  file(GLOB sources CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/${folder}/*)
  add_custom_command(
    OUTPUT ${folder}_bundle.cpp
    COMMAND ${CMAKE_COMMAND} -DESBUILD=${ESBUILD} -DSOURCE=${PROJECT_SOURCE_DIR}/${folder} -DOUTPUT=${folder}_bundle.cpp
            -P ${PROJECT_SOURCE_DIR}/cmake/${script}
    DEPENDS ${sources} ${PROJECT_SOURCE_DIR}/cmake/${script}
    COMMENT "Bundling ${folder}/")
  target_sources(${target} PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/${folder}_bundle.cpp)
endfunction()
