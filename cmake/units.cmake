# Defines add_layer and add_unit, which make a cold build several times as quick.
#
# Most of a source file's time goes into the headers and templates that it shares with its neighbours, so each folder is
# compiled as one unit. Names in anonymous namespaces must therefore differ within a unit. CMake's own unity build is not
# used: it includes by absolute path, so ccache could not share objects between checkouts.

# add_layer(NAME [LIBRARY…]) makes the static library handrail_NAME. It is built only for a target that links it.
function(add_layer name)
  add_library(handrail_${name} STATIC EXCLUDE_FROM_ALL)
  target_link_libraries(handrail_${name} PUBLIC ${ARGN})
endfunction()

# add_unit(TARGET NAME PATTERN… [EXCEPT FILE…] [OPTIONS FLAG…]) compiles the files that the patterns match as one.
# Paths start at the current source folder, which must be on the include path.
function(add_unit target name)
  cmake_parse_arguments(PARSE_ARGV 2 unit "" "" "EXCEPT;OPTIONS")
  file(GLOB files CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} ${unit_UNPARSED_ARGUMENTS})
  list(REMOVE_ITEM files ${unit_EXCEPT})
  list(TRANSFORM files REPLACE ".+" "#include \"\\0\"  // NOLINT(bugprone-suspicious-include)\n")
  list(JOIN files "" text)
  set(unit ${PROJECT_BINARY_DIR}/units/${name}_unit.cpp)
  file(CONFIGURE OUTPUT ${unit} CONTENT "${text}")
  set_source_files_properties(${unit} PROPERTIES COMPILE_OPTIONS "${unit_OPTIONS}")
  target_sources(${target} PRIVATE ${unit})
endfunction()
