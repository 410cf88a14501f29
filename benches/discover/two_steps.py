"""`abduce cluster` followed by `abduce laws`, called as `two_steps.py BINARY discover TABLE --json --out DIR ...`."""

import csv
import json
import subprocess
import sys
from pathlib import Path


def main() -> None:
    binary, _, table, _, _, out, *_ = sys.argv[1:]

    def run(*arguments: str) -> dict:
        return json.loads(subprocess.run([binary, *arguments, "--json"], capture_output=True, check=True).stdout)

    classes = run("cluster", table, "--out", out)["classes"]
    with (Path(out) / "memberships.csv").open() as file:
        labels = ["group", *(row["class"] for row in csv.DictReader(file))]
    labelled = Path(out) / "labelled.csv"
    labelled.write_text("".join(f"{line},{own}\n" for line, own in zip(Path(table).read_text().splitlines(), labels)))
    laws = run("laws", str(labelled), "--labels", "group", "--effort", "2")["laws"]
    print(json.dumps({"classes": classes, "laws": laws}))


if __name__ == "__main__":
    main()
