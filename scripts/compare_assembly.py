#!/usr/bin/env python3
"""Checks that the objects that Tessera writes for x86-64 match its assembly put through GNU as.

They must hold the same symbols, instructions, operands, relocation targets and data. Addresses, padding, branch
widths and equivalent encodings may differ, so a place in the code is named by its function and its instruction.
"""

import argparse
import difflib
import re
import shlex
import struct
import subprocess
import sys
import tempfile
from bisect import bisect_right
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

DATA_SECTIONS = (".data", ".rodata", ".data.rel.ro", ".bss")
SHT_NOBITS = 8
STT_FUNC = 2
STT_SECTION = 3
STB_LOCAL = 0
R_X86_64_PC32 = 2
R_X86_64_PLT32 = 4


@dataclass(frozen=True)
class Section:
    name: str
    size: int
    alignment: int
    contents: bytes


@dataclass(frozen=True)
class Symbol:
    name: str
    kind: int
    binding: int
    visibility: int
    section: str  # empty if undefined
    value: int
    size: int


@dataclass(frozen=True)
class Relocation:
    kind: int
    symbol: Symbol
    addend: int


@dataclass(frozen=True)
class Instruction:
    start: int
    end: int
    text: str


def string_at(table: bytes, offset: int) -> str:
    return table[offset:table.index(b"\0", offset)].decode()


def read_sections(file: bytes) -> list[Section]:
    (start,) = struct.unpack_from("<Q", file, 0x28)
    count, names_index = struct.unpack_from("<HH", file, 0x3C)
    headers = [struct.unpack_from("<II16xQQ8xQ", file, start + 64 * index) for index in range(count)]
    names = file[headers[names_index][2]:]
    return [Section(string_at(names, name), size, alignment, b"" if kind == SHT_NOBITS else file[offset:offset + size])
            for name, kind, offset, size, alignment in headers]


def disassemble(path: Path) -> Iterator[Instruction]:
    listing = subprocess.run(["objdump", "-dwz", path], capture_output=True, text=True, check=True).stdout
    for address, encoding, text in re.findall(r"^ *([0-9a-f]+):\t([0-9a-f ]+)\t(.*)$", listing, re.MULTILINE):
        yield Instruction(int(address, 16), int(address, 16) + len(encoding.split()), " ".join(text.split()))


class ObjectFile:
    def __init__(self, path: Path) -> None:
        sections = read_sections(path.read_bytes())
        self.sections = {section.name: section for section in sections}
        names = self.contents(".strtab")
        self.symbols = [Symbol(string_at(names, name), info & 15, info >> 4, other, sections[index].name, value, size)
                        for name, info, other, index, value, size
                        in struct.iter_unpack("<IBBHQQ", self.contents(".symtab"))]
        self.functions = sorted((it for it in self.symbols if it.kind == STT_FUNC), key=lambda it: it.value)
        self.instructions = list(disassemble(path))
        self.numbers = {instruction.start: number for number, instruction in enumerate(self.instructions)}

    def contents(self, section: str) -> bytes:
        return self.sections[section].contents if section in self.sections else b""

    def relocations(self, section: str) -> dict[int, Relocation]:
        return {offset: Relocation(kind, self.symbols[symbol], addend)
                for offset, kind, symbol, addend in struct.iter_unpack("<QIIq", self.contents(".rela" + section))}

    def code_place(self, address: int) -> str:
        function = self.functions[bisect_right(self.functions, address, key=lambda it: it.value) - 1]
        return f"{function.name}#{self.numbers[address] - self.numbers[function.value]}"

    def target(self, relocation: Relocation, bias: int = 0) -> str:
        symbol, offset = relocation.symbol, relocation.addend + bias
        if symbol.binding != STB_LOCAL:
            return f"{symbol.name}{offset:+} by {relocation.kind}"
        kind = "" if relocation.kind in (R_X86_64_PC32, R_X86_64_PLT32) else f" by {relocation.kind}"
        address = symbol.value + offset
        return (self.code_place(address) if symbol.section == ".text" else f"{symbol.section}{address:+}") + kind

    def normal_text(self, instruction: Instruction, relocations: dict[int, Relocation]) -> str:
        text = instruction.text
        shown = re.search(r"([0-9a-f]+) <.*>$", text)
        if shown is None:
            return text
        places = [self.target(relocations[at], instruction.end - at)
                  for at in range(instruction.start, instruction.end) if at in relocations]
        text = re.sub(r"-?0x[0-9a-f]+\(%rip\)", "(%rip)", text[:shown.start()])
        return text + (" ".join(places) or self.code_place(int(shown[1], 16)))

    def describe(self) -> Iterator[str]:
        for symbol in sorted(self.symbols, key=lambda it: it.name):
            is_private = symbol.name in ("", "_GLOBAL_OFFSET_TABLE_") or symbol.name.startswith(".L")
            if not is_private and symbol.kind != STT_SECTION:
                place = "" if symbol.section == ".text" else f"{symbol.value} {symbol.size}"
                yield f"{symbol.name}: {symbol.kind} {symbol.binding} {symbol.visibility} {symbol.section} {place}"
        relocations = self.relocations(".text")
        for function in self.functions:
            yield f"function {function.name}"
            number = self.numbers[function.value]
            while number < len(self.instructions) and self.instructions[number].start < function.value + function.size:
                yield self.normal_text(self.instructions[number], relocations)
                number += 1
        for name in DATA_SECTIONS:
            section = self.sections.get(name)
            if section is None or section.size == 0:
                continue
            yield f"section {name} of {section.size} bytes, aligned to {section.alignment}"
            yield from (section.contents[at:at + 32].hex() for at in range(0, len(section.contents), 32))
            yield from (f"{at}: {self.target(it)}" for at, it in sorted(self.relocations(name).items()))


def differences(compiler: list[str], source: Path, scratch: Path) -> tuple[list[str], int]:
    """Returns the lines that differ, and how many were compared."""
    written, listing, assembled = scratch / "written.o", scratch / "listing.s", scratch / "assembled.o"
    subprocess.run([*compiler, "-w", "-c", source, "-o", written], check=True)
    subprocess.run([*compiler, "-w", "-S", source, "-o", listing], check=True)
    subprocess.run(["as", "--fatal-warnings", listing, "-o", assembled], check=True)
    ours, theirs = (list(ObjectFile(path).describe()) for path in (written, assembled))
    if ours == theirs:
        return [], len(ours)
    first = next((at for at, pair in enumerate(zip(ours, theirs)) if pair[0] != pair[1]), min(len(ours), len(theirs)))
    near = slice(max(0, first - 3), first + 10)
    return list(difflib.unified_diff(ours[near], theirs[near], "object", "assembly", lineterm="")), len(ours)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("compiler", type=shlex.split, help="with its flags, such as 'build/bin/tessera-cc -DNDEBUG'")
    parser.add_argument("sources", type=Path, nargs="+")
    args = parser.parse_args()

    failed = compared = 0
    with tempfile.TemporaryDirectory() as scratch:
        for source in args.sources:
            lines, count = differences(args.compiler, source, Path(scratch))
            compared += count
            if lines:
                failed += 1
                print(f"{source}:", *lines, sep="\n")
    print(f"{len(args.sources) - failed} of {len(args.sources)} files match ({compared} lines compared)")
    return 1 if failed else 0


if __name__ == "__main__":
    sys.exit(main())
