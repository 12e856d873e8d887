# Bundles inspector/ and writes it as a C++ source file.
# Usage: cmake -DESBUILD=… -DSOURCE=… -DOUTPUT=… -P embed_inspector.cmake
execute_process(COMMAND "${ESBUILD}" "${SOURCE}/main.ts" --bundle --minify --target=es2022 --log-level=warning
                OUTPUT_VARIABLE script COMMAND_ERROR_IS_FATAL ANY)
file(READ "${SOURCE}/index.html" page)
file(READ "${SOURCE}/inspector.css" styles)
set(text "#include \"base/embedded.hpp\"\n\nnamespace handrail {\n")
foreach(part page script styles)
  string(APPEND text "const std::string_view inspector_${part} = R\"bundle(${${part}})bundle\";\n")
endforeach()
file(WRITE "${OUTPUT}" "${text}}\n")
