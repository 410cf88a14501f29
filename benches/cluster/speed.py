"""Times `abduce cluster` beside its peers: on fixed work, and on the whole job from CSV to K."""

import argparse
import sys
import tempfile
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path
from statistics import geometric_mean

import fixed_work
import peers
import product
from fixed_work import ITERATIONS, Case, Fit
from floor import Machine
from runs import Contestant, score
from synthetic import Mixture
from threadpoolctl import threadpool_limits

CASES = [
    Case(1_000_000, 16, 16, "diagonal"),
    Case(200_000, 16, 16, "full"),
    Case(200_000, 64, 8, "full"),
    Case(10_000, 4, 3, "full"),
]
JOB_ROWS, JOB_COLUMNS, JOB_WEIGHTS = 20_000, 10, [6, 5, 4, 3, 2, 1]
AUTOCLASS_TRIES = 10
"""Per model, which brackets the true K once. Its manual advises at least 50."""
QUICK_DIVISOR, SMALL_ROWS = 40, 10_000

Summary = dict[str, list[float]]


def fastest(run: Callable[[], Fit]) -> Fit:
    """Short runs are noisy, so repeat up to five times until a second has been measured."""
    fits = [run()]
    while len(fits) < 5 and sum(fit.seconds for fit in fits) < 1:
        fits.append(run())
    return min(fits, key=lambda fit: fit.seconds)


def fit_all(case: Case, binary: Path | None, threads: int, folder: Path) -> dict[str, Fit]:
    values, raw, csv = case.sample(), folder / "values.f64", folder / "values.csv"
    values.tofile(raw)
    fits = {
        "sklearn": fastest(lambda: fixed_work.sklearn(case, values)),
        "armadillo": fastest(lambda: fixed_work.armadillo(case, raw, threads)),
    }
    if binary:
        case.write(values, csv)
        fits["abduce"] = fastest(lambda: fixed_work.abduce(case, csv, threads, binary))
    return fits


def fixed(cases: list[Case], binary: Path | None, threads: int, folder: Path) -> tuple[Summary, int]:
    machine = Machine.measure()
    print(f"dgemm {machine.flops / 1e9:.1f} Gflop/s, memory {machine.bytes_per_second / 1e9:.1f} GB/s")
    ratios: Summary = {"peer_over_floor": [], "abduce_over_floor": [], "fixed_speedup": []}
    faults = 0
    for case in cases:
        floor = ITERATIONS * machine.iteration_seconds(case)
        print(f"\n{case}, {ITERATIONS} iterations: floor {floor:.4f} s", flush=True)
        fits = fit_all(case, binary, threads, folder)
        ours = fits.get("abduce")
        for who, fit in fits.items():
            text = f"  {who:<12}{fit.seconds:9.4f} s {fit.seconds / floor:7.1f}x floor"
            text += f"  log likelihood/row {fit.log_likelihood_per_row:9.4f}"
            print(text + (f" {fit.seconds / ours.seconds:7.1f}x abduce" if ours else ""))
        rival = min(fits["sklearn"], fits["armadillo"], key=lambda fit: fit.seconds)
        ratios["peer_over_floor"].append(rival.seconds / floor)
        if ours:
            ratios["abduce_over_floor"].append(ours.seconds / floor)
            ratios["fixed_speedup"].append(rival.seconds / ours.seconds)
            gap = ours.log_likelihood_per_row - rival.log_likelihood_per_row
            if not abs(gap) <= case.slack:
                print(f"  FAULT: abduce's log likelihood per row is {gap:+.3f} from the peers'")
                faults += 1
    return ratios, faults


def whole_job(rows: int, binary: Path | None, threads: int, folder: Path) -> tuple[Summary, int]:
    table = Mixture(0, rows, JOB_WEIGHTS).real(JOB_COLUMNS, 1.0, stretch=2, correlated=True).table()
    csv = folder / "job.csv"
    csv.write_text(table.to_csv())
    contestants: dict[str, Contestant] = {
        "sklearn-bic": peers.sklearn_bic,
        "mclust": peers.mclust,
        "autoclass": partial(peers.autoclass_c, tries=AUTOCLASS_TRIES),
    }
    if binary:
        contestants["abduce"] = lambda path: product.cluster(binary, path, "--threads", threads)
    print(f"\nwhole job, {rows}x{JOB_COLUMNS}, true K={table.classes}", flush=True)
    scores = {who: score(who, contestant, table, csv) for who, contestant in contestants.items()}
    ours = scores.get("abduce")
    for who, s in scores.items():
        text = f"  {who:<12}{s.seconds:9.2f} s {s.cpu_seconds:9.2f} CPU s"
        text += f"  K {s.classes:2d}  ARI {s.ari:.3f}"
        print(text + (f" {s.seconds / ours.seconds:7.1f}x abduce" if ours else ""))
    rivals = [s for s in scores.values() if s is not ours and s.classes]
    faults = sum(s.classes == 0 for s in scores.values())
    if not (ours and ours.classes and rivals):
        return {}, faults
    speedup = min(s.seconds for s in rivals) / ours.seconds
    ari_ratio = max(ours.ari, 1e-9) / max(s.ari for s in rivals)
    return {"job_speedup": [speedup], "job_ari_over_best": [ari_ratio]}, faults


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--binary", type=Path, help="without it, only the peers are timed")
    parser.add_argument("--threads", type=int, default=1)
    parser.add_argument("--quick", action="store_true", help="fewer rows, for a smoke test")
    parser.add_argument("--only", choices=["fixed", "job"], help="run one half")
    args = parser.parse_args()

    binary = args.binary and args.binary.resolve()
    divisor = QUICK_DIVISOR if args.quick else 1
    cases = [c if c.rows <= SMALL_ROWS else replace(c, rows=c.rows // divisor) for c in CASES]
    halves = {"fixed": partial(fixed, cases), "job": partial(whole_job, JOB_ROWS // divisor)}
    peers.silence_warnings()
    threadpool_limits(args.threads)
    fields, faults = [f"threads={args.threads}"], 0
    with tempfile.TemporaryDirectory() as scratch:
        for name in [args.only] if args.only else halves:
            ratios, found = halves[name](binary, args.threads, Path(scratch))
            fields += [f"{key}={geometric_mean(rs):.2f}" for key, rs in ratios.items() if rs]
            faults += found
    print("\nsummary", *fields, f"faults={faults}")
    return int(faults > 0)


if __name__ == "__main__":
    sys.exit(main())
