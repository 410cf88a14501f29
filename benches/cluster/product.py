"""Calls `abduce cluster` and checks what comes back against the interface."""

import json
import tempfile
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from runs import Clustering, execute


def call(binary: Path, table: Path, *flags: object) -> dict[str, Any]:
    return json.loads(execute([binary, "cluster", table, "--json", *flags]))


def cluster(binary: Path, table: Path, *flags: object) -> Clustering:
    with tempfile.TemporaryDirectory() as scratch:
        out = Path(scratch, "out")
        classes = call(binary, table, "--out", out, *flags)["classes"]
        memberships = pd.read_csv(out / "memberships.csv")
    labels = memberships["class"].to_numpy()
    weights = memberships[[f"p_{k + 1}" for k in range(classes)]].to_numpy()
    if not np.isin(labels, range(1, classes + 1)).all():
        raise ValueError("memberships.csv: a class is outside 1..K")
    if not np.allclose(weights.sum(axis=1), 1, atol=0.01):
        raise ValueError("memberships.csv: a row's weights do not sum to 1")
    if not np.allclose(weights[np.arange(len(labels)), labels - 1], weights.max(axis=1)):
        raise ValueError("memberships.csv: a row's class is not its most probable one")
    return Clustering(labels, classes)
