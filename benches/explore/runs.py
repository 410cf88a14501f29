"""Running the explorer, for the scripts of this folder."""

import argparse
import json
import subprocess
from pathlib import Path
from typing import Any

Report = dict[str, Any]


def parser(description: str | None) -> argparse.ArgumentParser:
    """A parser that knows --binary. Flags that it does not know are for `abduce explore`."""
    flags = argparse.ArgumentParser(description=description, epilog="Other flags go to `abduce explore`.")
    flags.add_argument("--binary", type=Path, default=Path("target/release/abduce"), metavar="PATH")
    return flags


def explore(binary: Path, *flags: object) -> Report:
    command = [str(binary.resolve()), "explore", "--json", "--quiet", *map(str, flags)]
    return json.loads(subprocess.run(command, stdout=subprocess.PIPE, check=True).stdout)
