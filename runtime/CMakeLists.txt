add_subdirectory(pcode)

# Tessera finds C's own headers beside its own folder, so the build tree mirrors an installation.
file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/lib/tessera)
file(CREATE_LINK ${CMAKE_CURRENT_SOURCE_DIR}/include ${PROJECT_BINARY_DIR}/lib/tessera/include SYMBOLIC)
install(DIRECTORY include DESTINATION lib/tessera)
