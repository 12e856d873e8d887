# Builds android/ into agent.jar, and makes agent_jar.cpp of it. Without Java or the two tools below, that is empty: the
# program then says so, and reads devices through `uiautomator dump`.
option(HANDRAIL_ANDROID_AGENT "Build the agent that runs on Android devices" ON)
set(HANDRAIL_MAVEN https://repo.maven.apache.org/maven2 CACHE STRING "Maven Central, or a mirror of it")

# Sets `variable` to a file that is fetched once for all checkouts, or to nothing.
function(fetch_from_maven variable group name version sha256)
  set(cache "$ENV{XDG_CACHE_HOME}")
  if(NOT cache)
    set(cache "$ENV{HOME}/.cache")
  endif()
  set(file ${cache}/handrail/maven/${name}-${version}.jar)
  if(NOT EXISTS ${file})
    string(RANDOM part)
    file(DOWNLOAD ${HANDRAIL_MAVEN}/${group}/${name}/${version}/${name}-${version}.jar ${file}.${part}
         TLS_VERIFY ON INACTIVITY_TIMEOUT 60)
    file(SHA256 ${file}.${part} found)
    if(found STREQUAL sha256)
      file(RENAME ${file}.${part} ${file})
    else()
      file(REMOVE ${file}.${part})
      set(file "")
    endif()
  endif()
  set(${variable} "${file}" CACHE INTERNAL "")
endfunction()

if(HANDRAIL_ANDROID_AGENT)
  find_package(Java 11 QUIET COMPONENTS Development)
endif()
if(HANDRAIL_ANDROID_AGENT AND Java_FOUND)
  # The oldest framework that the agent runs on, so that a newer call does not compile.
  fetch_from_maven(HANDRAIL_FRAMEWORK org/robolectric android-all 7.0.0_r1-robolectric-r1
                   567bfa3cd3a8c9c5ca736bd86b3f90ff4d6a7ba333b9cfea6ff7d81924f90ce9)
  fetch_from_maven(HANDRAIL_DEXER com/jakewharton/android/repackaged dalvik-dx 16.0.1
                   1e4b645628e3bdb097b5331d669e177ef235a551582a8c646dbe36865e541907)
endif()

set(agent_jar "")
if(HANDRAIL_ANDROID_AGENT AND Java_FOUND AND HANDRAIL_FRAMEWORK AND HANDRAIL_DEXER)
  set(folder ${PROJECT_BINARY_DIR}/android)
  set(agent_jar ${folder}/agent.jar)
  file(MAKE_DIRECTORY ${folder})
  file(GLOB_RECURSE agent_sources CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/android/*.java)
  # dx does not rewrite lambdas, so the agent has none.
  add_custom_command(
    OUTPUT ${agent_jar}
    COMMAND ${CMAKE_COMMAND} -E rm -rf classes
    COMMAND ${Java_JAVAC_EXECUTABLE} --release 8 -Xlint:all,-options,-classfile -cp ${HANDRAIL_FRAMEWORK} -d classes
            ${agent_sources}
    COMMAND ${Java_JAVA_EXECUTABLE} -cp ${HANDRAIL_DEXER} com.android.dx.command.Main --dex --min-sdk-version=24
            --output=classes.dex classes
    COMMAND ${CMAKE_COMMAND} -E tar cf agent.jar --format=zip --mtime=2000-01-02 classes.dex
    WORKING_DIRECTORY ${folder}
    DEPENDS ${agent_sources}
    COMMENT "Building the Android agent")
elseif(HANDRAIL_ANDROID_AGENT)
  message(WARNING "handrail is built without its Android agent, which needs a JDK and two files from ${HANDRAIL_MAVEN}. "
                  "Run cmake again once it has both.")
endif()
add_custom_command(
  OUTPUT agent_jar.cpp
  COMMAND ${CMAKE_COMMAND} -DJAR=${agent_jar} -DOUTPUT=agent_jar.cpp -P ${PROJECT_SOURCE_DIR}/cmake/embed_agent.cmake
  DEPENDS ${agent_jar} ${PROJECT_SOURCE_DIR}/cmake/embed_agent.cmake)
