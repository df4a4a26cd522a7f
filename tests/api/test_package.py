#!/usr/bin/env python3
"""Unpacks the Debian package of the build in $TESSERA_BUILD, and builds the examples against it."""

import os
import re
import shlex
import subprocess
import tempfile
import unittest
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
TUTORIAL = (ROOT / "docs/library.md").read_text()


def blocks_of(language: str) -> list[str]:
    return re.findall(rf"^```{language}\n(.*?)^```", TUTORIAL, re.DOTALL | re.MULTILINE)


class PackageTest(unittest.TestCase):
    folder: Path
    prefix: Path

    @classmethod
    def setUpClass(cls) -> None:
        cls.folder = Path(cls.enterClassContext(tempfile.TemporaryDirectory()))
        cls.prefix = cls.folder / "a root/usr"
        cls.call("cpack", "--config", Path(os.environ["TESSERA_BUILD"], "CPackConfig.cmake"))
        cls.call("dpkg-deb", "--extract", *cls.folder.glob("tessera_*.deb"), cls.prefix.parent)

    @classmethod
    def call(cls, *command: str | Path, given: str = "", **environment: str) -> str:
        done = subprocess.run(command, cwd=cls.folder, input=given, capture_output=True, text=True,
                              env={**os.environ, **environment})
        assert done.returncode == 0, f"{command} exits with {done.returncode}:\n{done.stdout}{done.stderr}"
        return done.stdout

    def build(self, example: str) -> None:
        self.call("cmake", "-GNinja", "-S", ROOT / "examples" / example, "-B", example,
                  f"-DCMAKE_PREFIX_PATH={self.prefix}", "-DCMAKE_CXX_FLAGS=-Wall -Wextra -Werror",
                  "-DCMAKE_C_FLAGS=-Wall -Wextra -Werror")
        self.call("cmake", "--build", example)

    def test_the_tutorial_is_the_example(self) -> None:
        self.assertEqual("\n".join(blocks_of("cpp")), (ROOT / "examples/pebble/pebble.cpp").read_text())
        self.assertEqual(blocks_of("cmake")[0], (ROOT / "examples/pebble/CMakeLists.txt").read_text())

    def test_the_language_answers_as_in_the_tutorial(self) -> None:
        self.build("pebble")
        lines = blocks_of("text")[0].splitlines(keepends=True)
        typed = "".join(line[2:] for line in lines if line[0] in ">.")
        self.assertEqual(self.call("pebble/pebble", given=typed), "".join(it for it in lines if it[0] not in ">."))

    def test_c_links_with_either_library(self) -> None:
        self.build("c_api")
        self.assertIn("2^13 = 8192", self.call("c_api/power", "13"))
        flags = self.call("pkg-config", "--cflags", "--libs", "tessera", PKG_CONFIG_PATH=f"{self.prefix}/lib/pkgconfig")
        self.call("cc", "-std=c99", ROOT / "examples/c_api/power.c", *shlex.split(flags), "-o", "power")
        self.assertIn("2^10 = 1024", self.call("./power", LD_LIBRARY_PATH=f"{self.prefix}/lib"))

    def test_cmake_builds_c11_with_the_compiler(self) -> None:
        self.call("cmake", "-GNinja", "-S", ROOT / "examples/c_api", "-B", "own", f"-DCMAKE_PREFIX_PATH={self.prefix}",
                  f"-DCMAKE_TOOLCHAIN_FILE={self.prefix}/lib/cmake/Tessera/Toolchain.cmake",
                  "-DCMAKE_C_STANDARD=11", "-DCMAKE_C_STANDARD_REQUIRED=ON")
        self.call("cmake", "--build", "own")
        self.assertIn("2^10 = 1024", self.call("own/power"))

    def test_only_the_interface_is_seen(self) -> None:
        for library, *flags in ("libtessera.a", "--extern-only"), ("libtessera.so", "--dynamic"):
            names = self.call("nm", "-Cj", "--defined-only", *flags, self.prefix / "lib" / library).splitlines()
            self.assertIn("tessera_jit_add", names)
            self.assertEqual([name for name in names if not re.match(r"tessera_|(.* for )?tessera::v1::", name)], [])
        for header in (self.prefix / "include").rglob("*.h*"):
            self.assertNotRegex(header.read_text(), "boost|fmt")

    def test_the_programs_work_where_they_lie(self) -> None:
        self.assertEqual(self.call(self.prefix / "bin/tessera", "run", ROOT / "examples/pascal/sum.pas"), "385\n")
        self.assertIn(".TH TESSERA", (self.prefix / "share/man/man1/tessera.1").read_text())


if __name__ == "__main__":
    unittest.main()
