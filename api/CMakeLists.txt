tessera_component(api
  SOURCES compile.cpp jit/image.cpp jit/loader.cpp jit/thread_data.cpp
  USES tessera_codegen tessera_opt)
target_link_libraries(tessera_api PRIVATE tessera_targets)

add_subdirectory(library)
