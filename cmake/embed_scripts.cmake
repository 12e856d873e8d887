# Bundles page/ and writes it as a C++ source file.
# Usage: cmake -DESBUILD=… -DSOURCE=… -DOUTPUT=… -P embed_scripts.cmake
set(text "#include \"base/embedded.hpp\"\n\nnamespace handrail {\n")
foreach(script walker timer_tracker editor_models webdriver_bridge)
  execute_process(
    COMMAND "${ESBUILD}" "${SOURCE}/${script}.ts" --bundle --minify --format=iife --global-name=bundle --target=es2022
            --log-level=warning
    OUTPUT_VARIABLE bundle
    COMMAND_ERROR_IS_FATAL ANY)
  string(APPEND text "const std::string_view ${script}_script = R\"bundle((() => {${bundle}return bundle.default})())bundle\";\n")
endforeach()
file(WRITE "${OUTPUT}" "${text}}\n")
