"""AutoClass C as a peer: writes its input files, searches, and reads the case report."""

import re
import tempfile
from pathlib import Path

import numpy as np
import pandas as pd
from runs import Clustering, execute

SEARCH = """\
max_n_tries = {tries}
start_j_list = 1, 2, 3, 4, 5, 6, 7, 8, 10, 12, 15, 20, 25, 30
interactive_p = false
break_on_warnings_p = false
min_report_period = 100000
n_save = 1
"""
REPORT = """\
report_type = "xref_case"
report_mode = "data"
comment_data_headers_p = true
break_on_warnings_p = false
"""


def cluster(reals: pd.DataFrame, codes: pd.DataFrame, tries: int) -> Clustering:
    """Searches with independent reals and with correlated ones; AutoClass's own score picks."""
    reals, codes = _acceptable(reals, codes)
    complete = [i for i, name in enumerate(reals) if reals[name].notna().all()]
    gappy = [i for i in range(reals.shape[1]) if i not in complete]
    discrete = list(range(reals.shape[1], reals.shape[1] + codes.shape[1]))
    shared = {"single_normal_cm": gappy, "single_multinomial": discrete}
    models = {"independent": {"single_normal_cn": complete, **shared}}
    if len(complete) > 1:
        models["correlated"] = {"multi_normal_cn": complete, **shared}

    results = []
    for name, terms in models.items():
        with tempfile.TemporaryDirectory() as scratch:
            folder = Path(scratch)
            _write_table(folder, reals, codes)
            evidence, labels = _search(folder, terms, tries)
        results.append((evidence, Clustering(labels, len(np.unique(labels)), name)))
    return max(results, key=lambda result: result[0])[1]


def _acceptable(reals: pd.DataFrame, codes: pd.DataFrame) -> tuple[pd.DataFrame, pd.DataFrame]:
    """AutoClass refuses a real only five steps wide, and clamps determinants at 1e38."""
    coarse = [c for c in reals if np.ptp(reals[c].dropna()) < 10.01 * _error(reals[c].dropna())]
    fine = reals.drop(columns=coarse)
    return fine / fine.std(), pd.concat([codes, reals[coarse]], axis=1)


def _write_table(folder: Path, reals: pd.DataFrame, codes: pd.DataFrame) -> None:
    kinds = [_real_attribute(reals[name].dropna()) for name in reals]
    kinds += [f'discrete nominal "c" range {codes[name].nunique(dropna=False)}' for name in codes]
    header = ["num_db2_format_defs 2", f"number_of_attributes {len(kinds)}", "separator_char ','"]
    header += [f"{i} {kind}" for i, kind in enumerate(kinds)]
    (folder / "t.hd2").write_text("\n".join(header) + "\n")
    table = pd.concat([reals, codes], axis=1)
    table.to_csv(folder / "t.db2", header=False, index=False, na_rep="?", float_format="%.7g")


def _real_attribute(values: pd.Series) -> str:
    """The error is half the least step. Positive values spanning two decades are log-normal."""
    if 0 < 100 * values.min() < values.max():
        return f'real scalar "x" zero_point 0.0 rel_error {_error(np.log(values)):.15f}'
    return f'real location "x" error {_error(values):.15f}'


def _error(values: pd.Series) -> float:
    return max(np.diff(np.unique(values)).min() / 2, 1e-4 * values.std())


def _search(folder: Path, terms: dict[str, list[int]], tries: int) -> tuple[float, np.ndarray]:
    lines = [f"{term} {' '.join(map(str, columns))}" for term, columns in terms.items() if columns]
    (folder / "t.model").write_text("\n".join([f"model_index 0 {len(lines)}", *lines]) + "\n")
    (folder / "t.s-params").write_text(SEARCH.format(tries=tries))
    (folder / "t.r-params").write_text(REPORT)
    execute(["autoclass", "-search", "t.db2", "t.hd2", "t.model", "t.s-params"], folder)
    execute(["autoclass", "-reports", "t.results-bin", "t.search", "t.r-params"], folder)
    report = (folder / "t.case-data-1").read_text()
    evidence = re.findall(r"marginal likelihood\) = (\S+)", report)[0]
    labels = re.findall(r"^\d+\s+(\d+)\s", report, flags=re.MULTILINE)
    return float(evidence), np.array(labels, dtype=int)
