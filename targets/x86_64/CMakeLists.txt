tessera_target(x86_64)
