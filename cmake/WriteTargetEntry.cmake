# cmake -DHEADERS=LIST -DOUTPUT=FILE -P WriteTargetEntry.cmake
#
# A target's library shares the layout of classes with the program that loads it. So the name of its entry point
# has a digest of the headers, and a library that was built with other ones is refused.
set(digests "")
foreach(header IN LISTS HEADERS)
  file(SHA256 ${header} digest)
  string(APPEND digests ${digest})
endforeach()
string(SHA256 version "${digests}")
string(SUBSTRING ${version} 0 16 version)

file(WRITE ${OUTPUT} "#pragma once
#include \"codegen/target.hpp\"
#define TESSERA_TARGET_ENTRY tessera_target_entry_${version}
#define TESSERA_TARGET_ENTRY_NAME \"tessera_target_entry_${version}\"
extern \"C\" [[gnu::visibility(\"default\")]] const tessera::codegen::Target* TESSERA_TARGET_ENTRY();
")
