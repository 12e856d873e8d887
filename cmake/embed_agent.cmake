# Writes a jar, or nothing if JAR is empty, as a C++ source file.
# Usage: cmake -DJAR=… -DOUTPUT=… -P embed_agent.cmake
set(digits "")
if(JAR)
  file(READ "${JAR}" digits HEX)
endif()
string(LENGTH "${digits}" length)
string(REGEX REPLACE "(..)" "\\\\x\\1" bytes "${digits}")
file(WRITE "${OUTPUT}" "#include \"base/embedded.hpp\"

const std::string_view handrail::agent_jar(\"${bytes}\", ${length} / 2);
")
