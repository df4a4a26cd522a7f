# Tessera's own build includes this file, and so does find_package(Tessera) for a target outside the tree.

# Sets `shown` to the path by which tools name a built target's rules.
function(tessera_shown_path description)
  if(NOT TESSERA_IS_OUTSIDE)
    file(RELATIVE_PATH description ${PROJECT_SOURCE_DIR} ${description})
  endif()
  set(shown ${description} PARENT_SCOPE)
endfunction()

# tessera_generate(DESCRIPTION HEADER) runs the generator whenever it or the description changes.
function(tessera_generate description header)
  cmake_path(GET header PARENT_PATH folder)
  file(MAKE_DIRECTORY ${folder})
  tessera_shown_path(${description})
  add_custom_command(
    OUTPUT ${header}
    COMMAND tessera-gen ${shown} -o ${header}
    WORKING_DIRECTORY ${PROJECT_SOURCE_DIR}
    DEPENDS tessera-gen ${description}
    VERBATIM)
endfunction()

# tessera_target(NAME) makes the library tessera_NAME of the current folder's NAME.mdesc, frame.cpp and
# calling_convention.cpp. They and the library's users include the generated "NAME.hpp". The build fails if
# `tessera check` finds an error in the description. Outside the tree, the library is one that `--target` loads.
function(tessera_target name)
  set(description ${CMAKE_CURRENT_SOURCE_DIR}/${name}.mdesc)
  set(generated ${CMAKE_CURRENT_BINARY_DIR}/generated)
  tessera_generate(${description} ${generated}/${name}.hpp)
  set(definition "#define TESSERA_DEFINE_TARGET\n#include \"${name}.hpp\"\n")
  set(kind STATIC)
  if(TESSERA_IS_OUTSIDE)
    set(kind MODULE)
    string(APPEND definition "#include \"target_entry.hpp\"\n"
      "const tessera::codegen::Target* TESSERA_TARGET_ENTRY() { return &tessera::targets::${name}::target(); }\n")
  endif()
  file(CONFIGURE OUTPUT ${generated}/${name}.cpp CONTENT "${definition}")

  add_library(tessera_${name} ${kind} frame.cpp calling_convention.cpp ${generated}/${name}.cpp ${generated}/${name}.hpp)
  target_include_directories(tessera_${name} SYSTEM PUBLIC ${generated})
  target_link_libraries(tessera_${name} PUBLIC tessera_codegen)
  if(NOT TESSERA_IS_OUTSIDE AND NOT PROJECT_IS_TOP_LEVEL)
    return()
  endif()

  tessera_shown_path(${description})
  add_custom_command(
    OUTPUT ${generated}/checked
    COMMAND tessera check --quiet ${shown}
    COMMAND ${CMAKE_COMMAND} -E touch ${generated}/checked
    WORKING_DIRECTORY ${PROJECT_SOURCE_DIR}
    DEPENDS tessera ${description}
    COMMENT "Checking ${shown}"
    VERBATIM)
  add_custom_target(check_${name} ALL DEPENDS ${generated}/checked)
  set_property(GLOBAL APPEND PROPERTY tessera_checks check_${name})

  if(TESSERA_IS_OUTSIDE)
    find_package(Boost 1.81 REQUIRED)
    target_link_libraries(tessera_${name} PUBLIC Boost::headers)
    add_dependencies(tessera_${name} check_${name})
    # The target's own names must not bind to those of a target that is built in.
    set_target_properties(tessera_${name} PROPERTIES CXX_VISIBILITY_PRESET hidden)
  endif()
endfunction()
