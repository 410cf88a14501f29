"""Times the large fixed cases of `speed.py` on one thread and on two in turn, so that a drifting machine slows both."""

import argparse
import tempfile
from pathlib import Path

import fixed_work
import numpy as np
from speed import CASES, SMALL_ROWS


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--binary", type=Path, required=True)
    binary = parser.parse_args().binary
    with tempfile.TemporaryDirectory() as folder:
        csv = Path(folder, "values.csv")
        for case in (case for case in CASES if case.rows > SMALL_ROWS):
            case.write(case.sample(), csv)
            rounds = [[fixed_work.abduce(case, csv, threads, binary).seconds for threads in (1, 2)] for _ in range(5)]
            one, two = np.median(rounds, axis=0)
            print(f"{case}: {one:.3f} s on one thread, {two:.3f} s on two, {one / two:.2f} times")


if __name__ == "__main__":
    main()
