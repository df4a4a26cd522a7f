tessera_target(aarch64)
