#!/usr/bin/env python3
"""Measure what a run gains by being ten times longer, on all three lists of sequences."""

import json
import tempfile
from pathlib import Path

import further
import held_out
import runs
import score

BEST = 1000


def read(listed: list[object]) -> list[score.Target]:
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "targets.json")
        path.write_text(json.dumps(listed), encoding="utf-8")
        return score.read_targets(path)


def main() -> None:
    parser = runs.parser(__doc__)
    parser.add_argument("--lengths", type=int, nargs="+", default=[3500, 35_000, 350_000], metavar="TASKS")
    args, flags = parser.parse_known_args()
    lists = {
        "classical": score.read_targets(Path(__file__).with_name("targets.json")),
        "second": read(held_out.targets(held_out.SETS, held_out.FUNCTIONS)),
        "third": read(held_out.targets(further.SETS, further.FUNCTIONS)),
    }
    for tasks in args.lengths:
        report = runs.explore(args.binary, "--tasks", tasks, *flags)
        late = {key: sum(10 * it["task"] > tasks for it in report[key][:BEST]) for key in ("concepts", "conjectures")}
        closed = sum("law_finder" in it for it in report["conjectures"])
        print(
            f"tasks={tasks} late_concepts={late['concepts']}/{BEST} late_conjectures={late['conjectures']}/{BEST} "
            f"closed_forms={closed} growth_rates={len(report.get('approximations', []))}"
        )
        for name, targets in lists.items():
            got = runs.counts(report, targets)
            print(f"  {name} found={got['found']}/{len(targets)} top100={got['top100']} top1000={got['top1000']}")


if __name__ == "__main__":
    main()
