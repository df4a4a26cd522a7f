# tessera_component(NAME SOURCES file... [USES target...])
#
# Makes the static library tessera_NAME of the current folder. Its users see this folder alone, through a link
# in the build tree, so an include of a component that is not in USES does not compile.
function(tessera_component name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "SOURCES;USES")
  file(RELATIVE_PATH folder ${PROJECT_SOURCE_DIR} ${CMAKE_CURRENT_SOURCE_DIR})
  set(view ${PROJECT_BINARY_DIR}/views/${name})
  cmake_path(GET folder PARENT_PATH parent)
  file(MAKE_DIRECTORY ${view}/${parent})
  file(CREATE_LINK ${CMAKE_CURRENT_SOURCE_DIR} ${view}/${folder} SYMBOLIC)

  add_library(tessera_${name} STATIC EXCLUDE_FROM_ALL ${arg_SOURCES})
  target_include_directories(tessera_${name} PUBLIC ${view})
  target_link_libraries(tessera_${name} PUBLIC ${arg_USES})
endfunction()

# tessera_install_headers(FOLDER...) gives generated code what it includes. The build tree mirrors an installation.
function(tessera_install_headers)
  file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/lib/tessera/headers)
  foreach(folder IN LISTS ARGV)
    file(CREATE_LINK ${PROJECT_SOURCE_DIR}/${folder} ${PROJECT_BINARY_DIR}/lib/tessera/headers/${folder} SYMBOLIC)
  endforeach()
  install(DIRECTORY ${ARGV} DESTINATION lib/tessera/headers FILES_MATCHING PATTERN *.hpp PATTERN *.def)
endfunction()
