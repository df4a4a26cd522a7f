find_package(Threads REQUIRED)

tessera_component(target_test
  SOURCES batch.cpp blame.cpp case_text.cpp compiler.cpp disassembly.cpp harness.cpp plan.cpp programs.cpp
          rows.cpp target_test.cpp toolchain.cpp tree_maker.cpp values.cpp
  USES tessera_described tessera_driver tessera_interpreter Threads::Threads)

# Tessera finds the test programs beside its own folder, so the build tree mirrors an installation.
set(programs ${PROJECT_SOURCE_DIR}/tests/programs)
file(CREATE_LINK ${programs} ${PROJECT_BINARY_DIR}/lib/tessera/programs SYMBOLIC)
install(DIRECTORY ${programs} DESTINATION lib/tessera
  FILES_MATCHING PATTERN *.c PATTERN *.pas PATTERN *.lox PATTERN *.ssa PATTERN *.tir PATTERN *.expected)
