#!/usr/bin/env python3
import json
import re
import unittest

from tool_test_case import ROOT, X86_64, ToolTestCase

PROGRAMS = sorted((ROOT / "tests/programs/c").glob("*.c"))
SOURCE = "long same(long a) { return a; }\nvoid bump(int* p) { *p += 3; }\nint pick(int a) { return -a + 1; }\n"


class BenchTest(ToolTestCase):
    def test_json_has_the_figures(self) -> None:
        figures = json.loads(self.tessera("bench", "--json", *PROGRAMS).stdout)
        self.assertGreater(figures["label_ns_per_node"]["tables"], 0)
        self.assertGreater(figures["label_ns_per_node"]["dp"], 0)
        self.assertGreater(figures["table_bytes"], figures["states"])
        cost = figures["cover_cost"]
        self.assertEqual(cost["tables"], cost["dp"])
        self.assertGreater(cost["munch"], cost["dp"])

    def test_the_counts_are_those_of_the_real_code(self) -> None:
        figures = json.loads(self.tessera("bench", "--json", self.write("a.c", SOURCE)).stdout)
        listing = self.tessera("compile", "-S", "a.c", "-o", "-").stdout
        self.assertEqual(figures["instructions"]["tables"], len(re.findall(r"^\t[a-z]", listing, re.MULTILINE)))
        uses = {rule["rule"]: rule["uses"] for rule in figures["rules"]}
        self.assertEqual(uses["stmt: ret"], 3)
        self.assertEqual(uses["stmt: store(p:addr, add(load(p), const k))"], 1)
        self.assertEqual(uses["stmt: trap"], 0)

    def test_two_descriptions_are_compared_function_by_function(self) -> None:
        dearer = self.edited(X86_64, "op(load(p), const k))  cost 3", "op(load(p), const k))  cost 30")
        text = self.tessera("bench", "--target=x86_64", dearer, self.write("a.c", SOURCE)).stdout
        self.assertRegex(text, r"1 of 3 functions differ:\n.*\n +4 -> 6 +2 -> 3 +\d+ -> \d+  bump\n$")

    def test_the_export_is_the_same_problem(self) -> None:
        figures = json.loads(self.tessera("bench", "--json", "--export", "out", *PROGRAMS).stdout)
        self.tessera("check", "--quiet", "out/grammar.brg")
        rules: dict[str, list[tuple[str, list[str], int]]] = {}
        for left, pattern, cost in re.findall(r"^(\w+): (\S+) = \d+ \((\d+)\);$",
                                              (self.folder / "out/grammar.brg").read_text(), re.MULTILINE):
            root, *kids = (word for word in re.findall(r"\w+", pattern) if word != "PAIR")
            rules.setdefault(root, []).append((left, kids, int(cost)))

        def costs(words: list[str]) -> dict[str, int]:
            """Of the tree that starts `words`, which it consumes."""
            candidates = rules[words.pop(0)]
            below = [costs(words) for _ in candidates[0][1]]
            offers = [(left, cost + sum(best[kid] for kid, best in zip(kids, below)))
                      for left, kids, cost in candidates if all(kid in best for kid, best in zip(kids, below))]
            found: dict[str, int] = {}
            for left, cost in offers:
                if cost < found.get(left, cost + 1):
                    found[left] = cost
                    offers += [(other, cost + step) for other, _, step in rules.get(left, [])]
            return found

        lines = (self.folder / "out/trees.txt").read_text().splitlines()
        trees = [[word for word in re.findall(r"\w+", line) if word != "PAIR"] for line in lines if line[0] != "#"]
        self.assertEqual(len(trees), figures["trees"])
        self.assertEqual(sum(costs(tree[1:])[tree[0]] for tree in trees), figures["cover_cost"]["dp"])

    def test_an_interpreted_description_gives_the_code_of_the_built_one(self) -> None:
        self.write("x.mdesc", X86_64)
        for program in PROGRAMS:
            for stage, output in (("-c", "a.o"), ("-S", "a.s")):
                self.tessera("compile", "-w", stage, program, "-o", output)
                self.tessera("compile", "-w", stage, program, "-o", "b" + output, "--target=x.mdesc")
                self.assertEqual((self.folder / output).read_bytes(), (self.folder / ("b" + output)).read_bytes())


if __name__ == "__main__":
    unittest.main()
