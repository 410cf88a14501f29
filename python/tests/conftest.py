import json
import subprocess
import sys
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

DATASETS = Path(__file__).parents[2] / "datasets"


@pytest.fixture(scope="session")
def datasets():
    return DATASETS


@pytest.fixture
def penguins():
    return pd.read_csv(DATASETS / "penguins.csv").drop(columns="species")


@pytest.fixture(scope="session")
def command():
    """Runs the `abduce` command, and returns its JSON or, for another status than 0, its message."""

    def run(*arguments, status=0):
        line = [sys.executable, "-m", "abduce", *map(str, arguments), "--json"]
        done = subprocess.run(line, capture_output=True, text=True)
        assert done.returncode == status, done.stderr
        return done.stderr if status else json.loads(done.stdout)

    return run


@pytest.fixture(scope="session")
def blobs():
    """Simulates unit Gaussians that are far apart, and returns the rows with their classes."""

    def simulate(rows, columns=3, classes=3):
        random = np.random.default_rng(rows)
        labels = random.integers(classes, size=rows)
        return 8.0 * np.eye(classes, columns)[labels] + random.standard_normal((rows, columns)), labels

    return simulate
