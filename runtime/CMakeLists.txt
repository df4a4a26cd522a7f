# Tessera finds these beside its own folder, so the build tree mirrors an installation.
file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/lib/tessera)
foreach(folder include lox pascal routines testing)
  file(CREATE_LINK ${CMAKE_CURRENT_SOURCE_DIR}/${folder} ${PROJECT_BINARY_DIR}/lib/tessera/${folder} SYMBOLIC)
  install(DIRECTORY ${folder} DESTINATION lib/tessera)
endforeach()
