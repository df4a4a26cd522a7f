# What other projects are built with. The build tree mirrors an installation here too.
set(package lib/cmake/Tessera)

install(TARGETS tessera_shared tessera_static EXPORT libraries DESTINATION lib)
install(DIRECTORY api/include/tessera DESTINATION include)
install(EXPORT libraries NAMESPACE Tessera:: FILE TesseraLibraries.cmake DESTINATION ${package})
export(EXPORT libraries NAMESPACE Tessera:: FILE ${package}/TesseraLibraries.cmake)

include(CMakePackageConfigHelpers)
write_basic_package_version_file(${package}/TesseraConfigVersion.cmake COMPATIBILITY SameMajorVersion)
configure_file(cmake/tessera.pc.in tessera.pc @ONLY)
install(FILES ${PROJECT_BINARY_DIR}/${package}/TesseraConfigVersion.cmake DESTINATION ${package})
install(FILES ${PROJECT_BINARY_DIR}/tessera.pc DESTINATION lib/pkgconfig)

foreach(file TesseraConfig.cmake Targets.cmake Toolchain.cmake)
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

set(entry ${PROJECT_BINARY_DIR}/lib/tessera/headers/target_entry.hpp)
add_custom_command(
  OUTPUT ${entry}
  COMMAND ${CMAKE_COMMAND} "-DHEADERS=${headers}" -DOUTPUT=${entry} -P ${PROJECT_SOURCE_DIR}/cmake/WriteTargetEntry.cmake
  DEPENDS ${headers} cmake/WriteTargetEntry.cmake
  VERBATIM)
add_custom_target(target_entry DEPENDS ${entry})
install(FILES ${entry} DESTINATION lib/tessera/headers)
