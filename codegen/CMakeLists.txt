tessera_component(codegen
  SOURCES back_end.cpp forest.cpp frame.cpp frame_builder.cpp symbols.cpp target.cpp
          abi/placement.cpp abi/standard_convention.cpp abi/standard_frame.cpp
          lower/block_graph.cpp lower/cutting.cpp lower/expansion.cpp lower/lowering.cpp lower/memory.cpp
          lower/rewriter.cpp lower/splitting.cpp lower/substitutes.cpp lower/switches.cpp
          select/coverage.cpp select/selector.cpp
          allocate/allocation_checker.cpp allocate/global_allocator.cpp allocate/lifetimes.cpp allocate/live_range.cpp
          allocate/local_allocator.cpp allocate/pressure.cpp allocate/splitter.cpp
          peephole/jumps.cpp peephole/peephole.cpp
          emit/assembly_writer.cpp emit/dwarf.cpp emit/elf.cpp emit/encoder.cpp emit/object_writer.cpp
          emit/printer.cpp emit/sections.cpp
  USES tessera_ir)
