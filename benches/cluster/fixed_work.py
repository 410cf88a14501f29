"""One start and exactly ITERATIONS rounds of f64 EM, by each contestant, reading excluded."""

import hashlib
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import product
from runs import execute
from sklearn.mixture import GaussianMixture

ITERATIONS = 20


@dataclass(frozen=True)
class Case:
    rows: int
    columns: int
    classes: int
    covariance: str

    def __str__(self) -> str:
        return f"{self.rows}x{self.columns} K={self.classes} {self.covariance}"

    @property
    def statistics(self) -> int:
        """How many sums describe a class: one per column, and the squares or the products."""
        full = self.covariance == "full"
        return self.columns + (self.columns * (self.columns + 1) // 2 if full else self.columns)

    @property
    def slack(self) -> float:
        """How far another start, or a prior, may move the log likelihood per row."""
        return 0.1 + self.classes * self.statistics / self.rows

    def write(self, values: np.ndarray, csv: Path) -> None:
        header = ",".join(f"x{i + 1}" for i in range(self.columns))
        np.savetxt(csv, values, fmt="%.5f", delimiter=",", header=header, comments="")

    def sample(self) -> np.ndarray:
        """Overlapping classes: centres lie about 3.5 widths apart whatever the dimension."""
        rng = np.random.default_rng(0)
        labels = rng.integers(self.classes, size=self.rows)
        values = rng.standard_normal((self.rows, self.columns))
        unit = self.columns**-0.5
        for k in range(self.classes):
            factor = np.diag(np.exp(0.5 * unit * rng.standard_normal(self.columns)))
            if self.covariance == "full":
                factor += 0.8 / self.columns * rng.standard_normal(factor.shape)
            centre = 2.5 * unit * rng.standard_normal(self.columns)
            values[labels == k] = values[labels == k] @ factor + centre
        return values.round(5)


@dataclass(frozen=True)
class Fit:
    seconds: float
    log_likelihood_per_row: float


def sklearn(case: Case, values: np.ndarray) -> Fit:
    """Starts, as Armadillo does, from the first rows as means and from unit covariances."""
    full = case.covariance == "full"
    precision = np.eye(case.columns) if full else np.ones(case.columns)
    model = GaussianMixture(
        case.classes,
        covariance_type="full" if full else "diag",
        max_iter=ITERATIONS,
        tol=0,
        weights_init=np.full(case.classes, 1 / case.classes),
        means_init=values[: case.classes],
        precisions_init=np.array([precision] * case.classes),
    )
    start = time.perf_counter()
    model.fit(values)
    return Fit(time.perf_counter() - start, model.score(values))


def armadillo(case: Case, raw: Path, threads: int) -> Fit:
    command = [_driver(), raw, case.columns, case.classes, case.covariance, ITERATIONS]
    return Fit(*map(float, execute(command, OMP_NUM_THREADS=threads, OPENBLAS_NUM_THREADS=1).split()))


def abduce(case: Case, csv: Path, threads: int, binary: Path) -> Fit:
    flags = f"--classes {case.classes} --covariance {case.covariance} --threads {threads}"
    flags += f" --restarts 1 --iterations {ITERATIONS} --tolerance 0"
    result = product.call(binary, csv, *flags.split())
    if (result["classes"], result["iterations"]) != (case.classes, ITERATIONS):
        done = f"{result['iterations']} iterations with {result['classes']} classes"
        raise RuntimeError(f"{case}: the product reports {done}")
    return Fit(result["seconds"]["fit"], result["log_likelihood"] / case.rows)


def _driver() -> Path:
    """Compiles the Armadillo driver, once for each version of its source."""
    source = Path(__file__).with_name("armadillo_gmm.cpp")
    digest = hashlib.sha256(source.read_bytes()).hexdigest()[:12]
    driver = Path(tempfile.gettempdir(), f"abduce-armadillo-{digest}")
    if not driver.exists():
        flags = ["-O3", "-march=native", "-fopenmp", "-DARMA_NO_DEBUG"]
        execute(["g++", *flags, source, "-o", driver, "-larmadillo"])
    return driver
