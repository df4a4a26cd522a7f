find_library(FFI_LIBRARY NAMES libffi_pic.a REQUIRED)

tessera_component(host SOURCES host.cpp USES tessera_ir ${FFI_LIBRARY} ${CMAKE_DL_LIBS})
