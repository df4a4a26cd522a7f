# What a target outside the tree is built with. The build tree mirrors an installation here too.
set(package lib/cmake/Tessera)
foreach(file TesseraConfig.cmake Targets.cmake)
  configure_file(cmake/${file} ${package}/${file} COPYONLY)
  install(FILES cmake/${file} DESTINATION ${package})
endforeach()

set(shared_folders codegen ir support)
tessera_install_headers(${shared_folders})
set(headers "")
foreach(folder IN LISTS shared_folders)
  file(GLOB_RECURSE found CONFIGURE_DEPENDS ${folder}/*.hpp ${folder}/*.def)
  list(APPEND headers ${found})
endforeach()

set(entry ${PROJECT_BINARY_DIR}/include/tessera/target_entry.hpp)
add_custom_command(
  OUTPUT ${entry}
  COMMAND ${CMAKE_COMMAND} "-DHEADERS=${headers}" -DOUTPUT=${entry} -P ${PROJECT_SOURCE_DIR}/cmake/WriteTargetEntry.cmake
  DEPENDS ${headers} cmake/WriteTargetEntry.cmake
  VERBATIM)
add_custom_target(target_entry DEPENDS ${entry})
install(FILES ${entry} DESTINATION include/tessera)
