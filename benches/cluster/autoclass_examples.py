"""Runs `abduce cluster` and AutoClass C on the same three files, for each example in Debian's `autoclass` package."""

import argparse
import re
import shutil
import tempfile
from pathlib import Path

import numpy as np
import product
from autoclass import REPORT, SEARCH
from runs import cpu_time, execute
from sklearn.metrics import adjusted_rand_score, completeness_score

TRIES = 50


def autoclass_c(folder: Path) -> np.ndarray:
    (folder / "t.s-params").write_text(SEARCH.format(tries=TRIES))
    (folder / "t.r-params").write_text(REPORT)
    execute(["autoclass", "-search", "t.db2", "t.hd2", "t.model", "t.s-params"], folder)
    execute(["autoclass", "-reports", "t.results-bin", "t.search", "t.r-params"], folder)
    report = (folder / "t.case-data-1").read_text()
    return np.array(re.findall(r"^\d+\s+(\d+)\s", report, flags=re.MULTILINE), dtype=int)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--binary", type=Path, required=True)
    parser.add_argument("--examples", type=Path, default=Path("/usr/share/doc/autoclass/examples"))
    args = parser.parse_args()
    for data in sorted(args.examples.glob("*.db2")):
        with tempfile.TemporaryDirectory() as scratch:
            for suffix in (".db2", ".hd2", ".model"):
                shutil.copy(data.with_suffix(suffix), Path(scratch, "t" + suffix))
            start = cpu_time()
            ours = product.cluster(args.binary.resolve(), Path(scratch, "t.db2"))
            middle = cpu_time()
            theirs = autoclass_c(Path(scratch))
            end = cpu_time()
        print(
            f"{data.stem}: abduce {ours.classes} classes in {middle - start:.2f} CPU s,",
            f"AutoClass C {len(set(theirs))} in {end - middle:.2f};",
            f"ARI {adjusted_rand_score(theirs, ours.labels):.2f},",
            f"completeness {completeness_score(theirs, ours.labels):.2f}",
        )


if __name__ == "__main__":
    main()
