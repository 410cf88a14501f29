"""Running the explorer, for the scripts of this folder."""

import argparse
import contextlib
import io
import json
import subprocess
from pathlib import Path
from typing import Any

import score

Report = dict[str, Any]


def parser(description: str | None) -> argparse.ArgumentParser:
    """A parser that knows --binary. Flags that it does not know are for `abduce explore`."""
    flags = argparse.ArgumentParser(description=description, epilog="Other flags go to `abduce explore`.")
    flags.add_argument("--binary", type=Path, default=Path("target/release/abduce"), metavar="PATH")
    return flags


def explore(binary: Path, *flags: object) -> Report:
    command = [str(binary.resolve()), "explore", "--json", "--quiet", *map(str, flags)]
    return json.loads(subprocess.run(command, stdout=subprocess.PIPE, check=True).stdout)


def counts(report: Report, targets: list[score.Target]) -> dict[str, int]:
    """The figures of score.py's last line."""
    with contextlib.redirect_stdout(io.StringIO()):
        line = score.report(targets, score.number_concepts(report, True), score.number_concepts(report, False))
    return {key: int(value.split("/")[0]) for key, value in (pair.split("=") for pair in line.split())}
