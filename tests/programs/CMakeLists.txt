foreach(folder c headers ir lox opt pascal pitfalls qbe)
  add_test(NAME programs_${folder}
    COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/run_programs.py $<TARGET_FILE:tessera> ${CMAKE_CURRENT_SOURCE_DIR}/${folder})
endforeach()
