# Sets ESBUILD. A project that fetches handrail has not run scripts/setup, so the locked version is installed for it.
find_program(ESBUILD esbuild HINTS ${PROJECT_SOURCE_DIR}/node_modules/.bin)
if(NOT ESBUILD)
  find_program(NPM npm)
  if(NOT NPM)
    message(FATAL_ERROR "Building handrail needs esbuild. Install it, or npm to fetch it.")
  endif()
  file(READ ${PROJECT_SOURCE_DIR}/package.json package)
  string(JSON esbuild_version GET "${package}" devDependencies esbuild)
  message(STATUS "Installing esbuild ${esbuild_version} into the build folder")
  execute_process(
    COMMAND ${NPM} install --prefix ${PROJECT_BINARY_DIR}/tools --ignore-scripts --no-audit --no-fund --loglevel=error
            esbuild@${esbuild_version}
    COMMAND_ERROR_IS_FATAL ANY)
  find_program(ESBUILD esbuild HINTS ${PROJECT_BINARY_DIR}/tools/node_modules/.bin REQUIRED)
endif()
