#!/usr/bin/env python3
"""Measure how economical the chain up to Goldbach's conjecture is, and how much it depends on luck and on worths."""

import random
import re
import shutil
import tempfile
from pathlib import Path

import runs
import score

HERE = Path(__file__).parent
CHAIN = ["numbers", "addition", "multiplication", "divisors", "number of divisors", "primes", "even numbers"]
STATED = [
    "every number is a product of primes in exactly one way",
    "if n is even, then n is a sum of two primes, except at 2",
]
SEEDS = 10
TASKS = 20_000


def made(report: runs.Report, name: str) -> int | None:
    return next((concept["made"] for concept in report["concepts"] if concept["name"] == name), None)


def stated(report: runs.Report, statement: str) -> int | None:
    return next((it["after_concepts"] for it in report["conjectures"] if it["statement"] == statement), None)


def disturb(text: str, generator: random.Random) -> str:
    """The rule file with its atoms renamed, its rules shuffled, and every worth moved by up to 20%."""
    text = re.sub(r"atoms: \[.*\]", f"atoms: [{', '.join(generator.sample('pqrstuvw', 3))}]", text)
    text = re.sub(r"(?<=worth: )\d+", lambda it: str(min(1000, round(int(it[0]) * generator.uniform(0.8, 1.2)))), text)
    head, marker, rules = text.partition("\nrules:\n")
    entries = re.findall(r"^  - name: .*\n(?:    .*\n)+", rules, re.MULTILINE)
    return head + marker + "".join(generator.sample(entries, len(entries)))


def top100(report: runs.Report) -> int:
    return runs.counts(report, score.read_targets(HERE / "targets.json"))["top100"]


def main() -> None:
    binary = runs.parser(__doc__).parse_args().binary
    usual = runs.explore(binary, "--tasks", TASKS)
    print(f"economy primes={made(usual, 'primes')} goldbach={stated(usual, STATED[1])}")
    print(f"no-machine primes={made(runs.explore(binary, '--no-machine', '--tasks', 400), 'primes')}")

    blind = runs.explore(binary, "--ignore-worths", "--tasks", TASKS)
    print(f"worths tasks={TASKS} top100={top100(usual)} ignored={top100(blind)}")

    survived = 0
    for seed in range(1, SEEDS + 1):
        generator = random.Random(seed)
        with tempfile.TemporaryDirectory() as folder:
            for path in sorted((HERE.parents[1] / "heuristics").glob("concepts*.yaml")):
                Path(folder, path.name).write_text(disturb(path.read_text("utf-8"), generator), "utf-8")
            shutil.copy(HERE.parents[1] / "heuristics" / "laws.yaml", folder)
            report = runs.explore(binary, "--heuristics", folder, "--seed", seed)
        missing = [name for name in CHAIN if made(report, name) is None]
        missing += [statement for statement in STATED if stated(report, statement) is None]
        survived += not missing
        print(f"  seed {seed}: primes={made(report, 'primes')} goldbach={stated(report, STATED[1])} missing={missing}")
    print(f"disturbed survived={survived}/{SEEDS}")


if __name__ == "__main__":
    main()
