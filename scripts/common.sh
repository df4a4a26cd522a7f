# Shared by scripts/run, scripts/test and .ci/run.

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
build="$root/build"

# Debian 12's default Boost is too old; later releases have no 1.81.
boost=$(grep -qs bookworm /etc/os-release && echo 1.81 || true)
build_packages=(g++ binutils libc6-dev cmake ninja-build "libboost$boost-dev" "libboost-program-options$boost-dev"
  libfmt-dev libffi-dev)
test_packages=(python3 pkgconf dpkg-dev file z3 graphviz csmith libcsmith-dev libgtest-dev libgmock-dev librapidcheck-dev libbenchmark-dev)
test_packages+=(qemu-user gcc-riscv64-linux-gnu libc6-dev-riscv64-cross gcc-aarch64-linux-gnu libc6-dev-arm64-cross)
test_packages+=(gdb binutils-riscv64-linux-gnu gcc-mips-linux-gnu libc6-dev-mips-cross)

# install_missing PACKAGE... leaves other systems than Debian's to CMake, which names what it lacks.
install_missing() {
  command -v dpkg-query >/dev/null || return 0
  local package missing=() as_root=()
  for package in "$@"; do
    [[ $(dpkg-query -W -f '${db:Status-Status}' "$package" 2>/dev/null) == installed* ]] || missing+=("$package")
  done
  ((${#missing[@]} > 0)) || return 0

  echo "Installing ${missing[*]}"
  ((EUID == 0)) || as_root=(sudo)
  "${as_root[@]}" apt-get update -qq
  "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends "${missing[@]}"
}

# configure CMAKE_FLAG... keeps the generator of a build folder that exists.
configure() {
  CMAKE_GENERATOR=Ninja cmake -S "$root" -B "$build" --log-level=WARNING "$@"
}

# make_targets TARGET... runs one compiler for each processor, since some take much memory.
make_targets() {
  cmake --build "$build" --parallel "$(nproc)" --target "$@"
}
