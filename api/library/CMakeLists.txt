cmake_path(SET public_headers NORMALIZE ${CMAKE_CURRENT_SOURCE_DIR}/../include)
tessera_component(library SOURCES c_interface.cpp function.cpp module.cpp state.cpp types.cpp USES tessera_api)
target_include_directories(tessera_library PRIVATE ${public_headers})

get_target_property(machines tessera_targets INTERFACE_LINK_LIBRARIES)
set(parts tessera_api tessera_targets ${machines} tessera_pcode_calls tessera_codegen tessera_opt tessera_ir_text
  tessera_ir tessera_operators tessera_support)
foreach(part IN ITEMS tessera_library ${parts})
  set_target_properties(${part} PROPERTIES POSITION_INDEPENDENT_CODE ON)
  target_compile_options(${part} PRIVATE -fno-semantic-interposition)
endforeach()

# Both libraries are one object in which only the interface is global, so nothing clashes with a user's own {fmt}.
# A unique symbol can be made local only once it is weak.
list(TRANSFORM parts REPLACE "(.+)" "$<TARGET_FILE:\\1>" OUTPUT_VARIABLE archives)
add_custom_command(
  OUTPUT tessera.o
  COMMAND ${CMAKE_LINKER} -r --force-group-allocation -o whole.o
          --whole-archive $<TARGET_FILE:tessera_library> --no-whole-archive --start-group ${archives} --end-group
  COMMAND ${CMAKE_OBJCOPY} --wildcard --weaken-symbol=_Z* whole.o
  COMMAND ${CMAKE_OBJCOPY} --wildcard --keep-global-symbols=${CMAKE_CURRENT_SOURCE_DIR}/exports.txt whole.o tessera.o
  DEPENDS tessera_library ${parts} exports.txt
  VERBATIM)
add_custom_target(tessera_object DEPENDS tessera.o)

foreach(kind shared static)
  string(TOUPPER ${kind} KIND)
  add_library(tessera_${kind} ${KIND} ${CMAKE_CURRENT_BINARY_DIR}/tessera.o)
  add_dependencies(tessera_${kind} tessera_object)
  target_include_directories(tessera_${kind} INTERFACE $<BUILD_INTERFACE:${public_headers}> $<INSTALL_INTERFACE:include>)
  set_target_properties(tessera_${kind} PROPERTIES OUTPUT_NAME tessera LINKER_LANGUAGE CXX
    LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib ARCHIVE_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)
endforeach()
set_target_properties(tessera_shared PROPERTIES EXPORT_NAME tessera VERSION ${PROJECT_VERSION} SOVERSION 1)
target_link_options(tessera_shared PRIVATE LINKER:-Bsymbolic-functions)
set_target_properties(tessera_static PROPERTIES EXPORT_NAME static)
target_link_libraries(tessera_static INTERFACE stdc++ m)

add_library(Tessera::tessera ALIAS tessera_shared)
add_library(Tessera::static ALIAS tessera_static)
