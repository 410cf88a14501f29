"""The other tools, each taken from a CSV file to a chosen number of classes."""

import tempfile
import warnings
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import autoclass
import numpy as np
import pandas as pd
from runs import Clustering, Contestant, execute
from sklearn.mixture import BayesianGaussianMixture, GaussianMixture
from stepmix.stepmix import StepMix
from stepmix.utils import max_one_hot

MOST_CLASSES = 30
PATIENCE = 3


def read(csv: Path) -> tuple[pd.DataFrame, pd.DataFrame]:
    """Real columns, and codes for the text and two-valued ones. Constant columns are dropped."""
    frame = pd.read_csv(csv)
    frame = frame.loc[:, frame.nunique() > 1]
    reals = frame.select_dtypes("number")
    reals = reals.loc[:, reals.nunique() > 2].astype(float)
    codes = {name: pd.factorize(frame[name])[0] for name in frame if name not in reals}
    return reals, pd.DataFrame(codes, index=frame.index).replace(-1, np.nan)


def gaussian_view(csv: Path) -> pd.DataFrame:
    """For peers that take only complete reals: median-filled reals, or failing that, indicators."""
    reals, codes = read(csv)
    reals = reals.loc[:, reals.isna().mean() <= 0.25]
    if reals.empty:
        return pd.get_dummies(codes, columns=list(codes), drop_first=True, dtype=float)
    return reals.fillna(reals.median())


def standardised(frame: pd.DataFrame) -> np.ndarray:
    return ((frame - frame.mean()) / frame.std()).to_numpy()


def sweep(model: Callable[[int], Any], values: np.ndarray) -> tuple[float, Any]:
    """The lowest BIC and its model. K rises from 1 until PATIENCE steps bring no gain."""
    best_bic, best, best_k = np.inf, None, 0
    for k in range(1, MOST_CLASSES + 1):
        if k > best_k + PATIENCE:
            break
        try:
            fitted = model(k).fit(values)
            bic = fitted.bic(values)
        except ValueError:  # a class collapsed, so this K is out
            continue
        if bic < best_bic:
            best_bic, best, best_k = bic, fitted, k
    return best_bic, best


def autoclass_c(csv: Path, tries: int = 50) -> Clustering:
    return autoclass.cluster(*read(csv), tries)


def mclust(csv: Path) -> Clustering:
    with tempfile.TemporaryDirectory() as scratch:
        view = Path(scratch, "view.csv")
        gaussian_view(csv).to_csv(view, index=False)
        command = ["Rscript", Path(__file__).with_name("mclust.R"), view]
        model, classes, *labels = execute(command, OPENBLAS_NUM_THREADS=1).split()
    return Clustering(np.array(labels, dtype=int), int(classes), model)


def sklearn_bic(csv: Path) -> Clustering:
    values = standardised(gaussian_view(csv))
    sweeps = [
        sweep(partial(GaussianMixture, covariance_type=shape, n_init=3, random_state=0), values)
        for shape in ("spherical", "diag", "tied", "full")
    ]
    _, best = min(sweeps, key=lambda result: result[0])
    return Clustering(best.predict(values), best.n_components, best.covariance_type)


def sklearn_bayes(csv: Path) -> Clustering:
    values = standardised(gaussian_view(csv))
    most = min(MOST_CLASSES, len(values) // 10)
    model = BayesianGaussianMixture(n_components=most, max_iter=500, random_state=0)
    labels = model.fit_predict(values)
    return Clustering(labels, len(np.unique(labels)), "full")


def stepmix(csv: Path) -> Clustering:
    reals, codes = read(csv)
    blocks, terms = [], {}
    if not reals.empty:
        blocks.append(standardised(reals))
        terms["reals"] = {"model": "gaussian_diag" + _nan(reals), "n_columns": reals.shape[1]}
    if not codes.empty:
        indicators, widest, levels = max_one_hot(codes.to_numpy(dtype=float))
        blocks.append(indicators)
        terms["codes"] = {
            "model": "categorical" + _nan(codes),
            "n_columns": indicators.shape[1],
            "integer_codes": False,
            "max_n_outcomes": widest,
            "total_outcomes": levels,
        }
    values = np.hstack(blocks)
    settings = {"n_init": 3, "max_iter": 200, "abs_tol": 1e-5, "random_state": 0, "progress_bar": 0}
    _, best = sweep(partial(StepMix, measurement=terms, **settings), values)
    return Clustering(best.predict(values), best.n_components, "independent")


def _nan(frame: pd.DataFrame) -> str:
    return "_nan" if frame.isna().any(axis=None) else ""


def silence_warnings() -> None:
    """A sweep meets unconverged and collapsed fits as a matter of course."""
    warnings.filterwarnings("ignore", module="sklearn|stepmix")


PEERS: dict[str, Contestant] = {
    "autoclass": autoclass_c,
    "mclust": mclust,
    "sklearn-bic": sklearn_bic,
    "sklearn-bayes": sklearn_bayes,
    "stepmix": stepmix,
}
