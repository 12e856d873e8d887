# Defines link_dependencies(TARGET), which gives a target the libraries that are not handrail's own.
#
# The client starts once per step of an agent, and each shared library adds to every start. So Boost.JSON, Boost.URL
# and fmt are compiled from their headers, in src/base.
set(HANDRAIL_SOURCES "" CACHE PATH "A folder with pugixml/ and utf8proc/, if the compiler finds all other headers itself")

if(HANDRAIL_SOURCES)
  function(link_dependencies target)
    set(sources ${HANDRAIL_SOURCES}/pugixml/src/pugixml.cpp ${PROJECT_SOURCE_DIR}/cmake/utf8proc.cpp)
    set_source_files_properties(${sources} PROPERTIES INCLUDE_DIRECTORIES ${HANDRAIL_SOURCES} COMPILE_OPTIONS -w)
    target_sources(${target} PRIVATE ${sources})
    target_compile_definitions(${target} PUBLIC UTF8PROC_STATIC)
  endfunction()
  return()
endif()

find_package(Boost 1.81 CONFIG REQUIRED)
if(Boost_VERSION VERSION_GREATER_EQUAL 1.82)
  find_package(Boost CONFIG REQUIRED COMPONENTS url)
endif()
find_package(fmt REQUIRED)
find_package(Threads REQUIRED)
find_library(UTF8PROC_LIBRARY NAMES libutf8proc.a utf8proc REQUIRED)
find_library(PUGIXML_LIBRARY NAMES libpugixml.a pugixml REQUIRED)
find_path(STB_INCLUDE stb/stb_image.h REQUIRED)
find_path(UTF8PROC_INCLUDE utf8proc.h REQUIRED)

function(link_dependencies target)
  target_link_libraries(${target} PUBLIC Boost::headers $<TARGET_NAME_IF_EXISTS:Boost::url> Threads::Threads
                        ${UTF8PROC_LIBRARY} ${PUGIXML_LIBRARY})
  target_include_directories(${target} SYSTEM PUBLIC $<TARGET_PROPERTY:fmt::fmt,INTERFACE_INCLUDE_DIRECTORIES>
                             ${STB_INCLUDE} ${UTF8PROC_INCLUDE})
endfunction()
