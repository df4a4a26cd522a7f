tessera_target(riscv64)
