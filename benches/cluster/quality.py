"""Scores `abduce cluster`, on all its defaults, against withheld labels and against its peers."""

import argparse
import csv
import hashlib
import sys
import tempfile
from functools import partial
from pathlib import Path
from statistics import mean

import product
from peers import PEERS, silence_warnings
from runs import Contestant, Score, score
from tables import Table, load_suite
from threadpoolctl import threadpool_limits

PRODUCT = "abduce"
TIE = 0.02
"""A difference in ARI up to this is a tie."""

Scores = dict[str, Score]
Stored = dict[tuple[str, str], tuple[str, Score]]
"""By table and peer: the digest of the CSV that the peer was given, and its score."""


def read_stored(path: Path) -> Stored:
    if not path.exists():
        return {}
    rows = list(csv.reader(path.read_text().splitlines()))[1:]
    return {
        (table, peer): (digest, Score(float(ari), int(classes), float(cpu), float(cpu), model))
        for table, peer, ari, classes, cpu, model, digest in rows
    }


def write_stored(path: Path, stored: Stored) -> None:
    lines = ["table,peer,ari,classes,cpu_seconds,model,digest"]
    for (table, peer), (digest, s) in stored.items():
        fields = f"{s.ari:.4f},{s.classes},{s.cpu_seconds:.2f},{s.model}"
        lines.append(f"{table},{peer},{fields},{digest}")
    path.write_text("\n".join(lines) + "\n")


def score_table(name: str, table: Table, live: dict[str, Contestant], stored: Stored) -> Scores:
    """Runs the live contestants, recalls the others, and notes fresh peer scores in `stored`."""
    text = table.to_csv()
    digest = hashlib.sha256(text.encode()).hexdigest()[:8]
    with tempfile.TemporaryDirectory() as scratch:
        path = Path(scratch, f"{name}.csv")
        path.write_text(text)
        scores = {who: score(who, contestant, table, path) for who, contestant in live.items()}
    for peer in PEERS:
        if peer in scores:
            stored[name, peer] = digest, scores[peer]
        elif (name, peer) in stored:
            stored_digest, scores[peer] = stored[name, peer]
            if stored_digest != digest:
                print(f"{name} has changed since {peer} was scored on it", file=sys.stderr)
    return scores


def best_peer(scores: Scores) -> float:
    return max((s.ari for who, s in scores.items() if who != PRODUCT), default=0.0)


def table_line(name: str, table: Table, scores: Scores, columns: list[str]) -> str:
    shape = "x".join(map(str, table.frame.shape))
    oracle = "" if table.oracle is None else f"{table.ari(table.oracle):.2f}"
    cells = [f"{s.ari:5.2f} {s.classes:2d} {s.seconds:6.2f}s" if (s := scores.get(who)) else "-" for who in columns]
    return line(f"{name:<15}{shape:>8}{table.classes:>4}{oracle:>7}", cells)


def mean_line(title: str, results: list[Scores], columns: list[str]) -> str:
    cells = []
    for who in columns:
        own = [scores[who] for scores in results if who in scores]
        if len(own) < len(results):
            cells.append("-")
        else:
            cells.append(f"{mean(s.ari for s in own):.3f} {sum(s.seconds for s in own):9.1f}s")
    return line(f"{title} (best peer {mean(map(best_peer, results)):.3f})", cells)


def line(head: str, cells: list[str]) -> str:
    return f"{head:<34}" + "".join(f" | {cell:>16}" for cell in cells)


def right_k_line(known: list[tuple[int, Scores]], columns: list[str]) -> str:
    """ARI barely notices a lost 1% class. This count does."""
    right = [sum(who in s and s[who].classes == k for k, s in known) for who in columns]
    return line("synthetic, K exactly right", [f"{count} of {len(known)}" for count in right])


def summary(groups: dict[str, list[Scores]], known: list[tuple[int, Scores]]) -> str:
    results = [scores for group in groups.values() for scores in group]
    fields = {"tables": str(len(results)), "best_peer_ari": f"{mean(map(best_peer, results)):.3f}"}
    if PRODUCT in results[0]:
        leads = [scores[PRODUCT].ari - best_peer(scores) for scores in results]
        for key, group in {"mean": results, **groups}.items():
            fields[f"{key}_ari"] = f"{mean(scores[PRODUCT].ari for scores in group):.3f}"
        fields["wins"] = str(sum(lead > TIE for lead in leads))
        fields["ties"] = str(sum(abs(lead) <= TIE for lead in leads))
        fields["losses"] = str(sum(lead < -TIE for lead in leads))
        right = sum(scores[PRODUCT].classes == k for k, scores in known)
        fields["right_k"] = f"{right}/{len(known)}"
        fields["failed"] = str(sum(scores[PRODUCT].classes == 0 for scores in results))
        fields["seconds"] = f"{sum(scores[PRODUCT].seconds for scores in results):.1f}"
    return "summary " + " ".join(f"{key}={value}" for key, value in fields.items())


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    names = partial(str.split, sep=",")
    parser.add_argument("--binary", type=Path, help="without it, only the peers are shown")
    parser.add_argument("--suite", type=Path, default=Path(__file__).with_name("suite.py"))
    parser.add_argument("--peers", type=names, default=[], help=f"rerun: all, {', '.join(PEERS)}")
    parser.add_argument("--only", type=names, default=[], help="table names, real or synthetic")
    parser.add_argument("--store", action="store_true", help="keep the rerun peers' scores")
    args = parser.parse_args()

    real, synthetic = load_suite(args.suite)
    suites = {"real": real, "synthetic": synthetic}
    peers = list(PEERS) if args.peers == ["all"] else args.peers
    if unknown := (set(peers) - set(PEERS)) | (set(args.only) - {*suites, *real, *synthetic}):
        parser.error(f"unknown name: {', '.join(sorted(unknown))}")
    live = {peer: PEERS[peer] for peer in peers}
    if args.binary:
        live = {PRODUCT: partial(product.cluster, args.binary.resolve()), **live}
    columns = [PRODUCT, *PEERS] if args.binary else list(PEERS)
    store = args.suite.with_suffix(".peers.csv")
    stored = read_stored(store)

    silence_warnings()
    threadpool_limits(1)
    print(line(f"{'table':<15}{'size':>8}{'K':>4}{'oracle':>7}", columns))
    print(line("", ["ARI  K    time"] * len(columns)))
    groups: dict[str, list[Scores]] = {}
    known: list[tuple[int, Scores]] = []
    for group, suite in suites.items():
        for name, load in suite.items():
            if args.only and not {group, name} & set(args.only):
                continue
            table = load()
            scores = score_table(name, table, live, stored)
            groups.setdefault(group, []).append(scores)
            if group == "synthetic":
                known.append((table.classes, scores))
            print(table_line(name, table, scores, columns), flush=True)
            if args.store:
                write_stored(store, stored)
    results = [scores for group in groups.values() for scores in group]
    for title, chosen in {**groups, "all": results}.items():
        print(mean_line(title, chosen, columns))
    print(right_k_line(known, columns))
    print(summary(groups, known))
    return int(any(PRODUCT in scores and scores[PRODUCT].classes == 0 for scores in results))


if __name__ == "__main__":
    sys.exit(main())
