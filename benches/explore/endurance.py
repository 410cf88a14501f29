#!/usr/bin/env python3
"""Measure a long run's memory, and its rate of tasks in its first and its last tenth. It reads /proc, so needs Linux.

Rates are per second of CPU time, so that other work on the machine does not count.
"""

import json
import os
import resource
import subprocess
import tempfile
from pathlib import Path

import runs

BEST = 1000


def cpu_seconds(process: int) -> float:
    fields = Path(f"/proc/{process}/stat").read_text(encoding="utf-8").rpartition(")")[2].split()
    return (int(fields[11]) + int(fields[12])) / os.sysconf("SC_CLK_TCK")


def main() -> None:
    parser = runs.parser(__doc__)
    parser.add_argument("--time-limit", default="600", metavar="S")
    args, flags = parser.parse_known_args()
    command = [str(args.binary.resolve()), "explore", "--json", "--log", "--time-limit", args.time_limit, *flags]
    with tempfile.TemporaryFile() as out:
        with subprocess.Popen(command, stdout=out, stderr=subprocess.PIPE, text=True) as process:
            assert process.stderr
            samples = [(cpu_seconds(process.pid), int(line.split()[1].split("=")[1])) for line in process.stderr]
        out.seek(0)
        report = json.load(out)
    tenth = max(len(samples) // 10, 1)
    (early_cpu, early), (before_cpu, before), (cpu, tasks) = samples[tenth - 1], samples[-tenth - 1], samples[-1]
    late = {key: sum(it["task"] > early for it in report[key][:BEST]) for key in ("concepts", "conjectures")}
    print(
        f"endurance stop={report['stop']} cpu={cpu:.0f} tasks={tasks} concepts={report['concepts_made']} "
        f"megabytes={resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss // 1024} "
        f"first_rate={early / early_cpu:.0f} last_rate={(tasks - before) / (cpu - before_cpu):.0f} "
        f"late_concepts={late['concepts']}/{BEST} late_conjectures={late['conjectures']}/{BEST}"
    )


if __name__ == "__main__":
    main()
