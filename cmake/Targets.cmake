# tessera_generate(DESCRIPTION HEADER) runs the generator whenever it or the description changes.
function(tessera_generate description header)
  cmake_path(GET header PARENT_PATH folder)
  file(MAKE_DIRECTORY ${folder})
  # Tools name a built target's rules by this path.
  file(RELATIVE_PATH shown ${PROJECT_SOURCE_DIR} ${description})
  add_custom_command(
    OUTPUT ${header}
    COMMAND tessera-gen ${shown} -o ${header}
    WORKING_DIRECTORY ${PROJECT_SOURCE_DIR}
    DEPENDS tessera-gen ${description}
    VERBATIM)
endfunction()

# tessera_target(NAME) makes the library tessera_NAME of the current folder's NAME.mdesc, frame.cpp and
# calling_convention.cpp. They and the library's users include the generated "NAME.hpp". The build fails if
# `tessera check` finds an error in the description.
function(tessera_target name)
  set(generated ${CMAKE_CURRENT_BINARY_DIR}/generated)
  tessera_generate(${CMAKE_CURRENT_SOURCE_DIR}/${name}.mdesc ${generated}/${name}.hpp)
  file(CONFIGURE OUTPUT ${generated}/${name}.cpp CONTENT "#define TESSERA_DEFINE_TARGET\n#include \"${name}.hpp\"\n")

  add_library(tessera_${name} STATIC frame.cpp calling_convention.cpp ${generated}/${name}.cpp ${generated}/${name}.hpp)
  target_include_directories(tessera_${name} SYSTEM PUBLIC ${generated})
  target_link_libraries(tessera_${name} PUBLIC tessera_codegen)

  file(RELATIVE_PATH shown ${PROJECT_SOURCE_DIR} ${CMAKE_CURRENT_SOURCE_DIR}/${name}.mdesc)
  add_custom_command(
    OUTPUT ${generated}/checked
    COMMAND tessera check --quiet ${shown}
    COMMAND ${CMAKE_COMMAND} -E touch ${generated}/checked
    WORKING_DIRECTORY ${PROJECT_SOURCE_DIR}
    DEPENDS tessera ${CMAKE_CURRENT_SOURCE_DIR}/${name}.mdesc
    COMMENT "Checking ${shown}"
    VERBATIM)
  add_custom_target(check_${name} ALL DEPENDS ${generated}/checked)
  set_property(GLOBAL APPEND PROPERTY tessera_checks check_${name})
endfunction()
