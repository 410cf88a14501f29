"""A second suite, drawn up before the product had been run on any of it: other public tables, and other recipes."""

import numpy as np
from scipy import stats
from synthetic import Mixture
from tables import Suite, Table, labelled, r_data


def leaves() -> Table:
    """The first eight species, by the last twenty measurements."""
    frame = r_data("modeldata", "leaf_id_flavia")
    frame = frame[frame["species"].isin(sorted(frame["species"].unique())[:8])]
    return labelled(frame[["species", *frame.columns[-20:]]], "species")


def scattered() -> Table:
    """A tenth of the rows are replaced by uniform noise, and are not scored."""
    table = Mixture(102, 1200, [3, 2, 2, 1]).real(3, 4.0, correlated=True).table()
    rng = np.random.default_rng(102)
    noise = rng.random(len(table.labels)) < 0.1
    table.frame.loc[noise] = rng.uniform(-15, 15, (noise.sum(), 3))
    return Table(table.frame, np.where(noise, -1, table.labels), table.oracle)


def skewed() -> Table:
    mixture = Mixture(103, 1500, [2, 1, 1])
    for _ in range(4):
        mixture.law(stats.gamma, np.full(3, 2.5), 4 * mixture.rng.standard_normal(3), mixture.rng.uniform(0.7, 1.3, 3))
    return mixture.table()


def boxes() -> Table:
    mixture = Mixture(104, 1500, [1] * 4)
    for _ in range(3):
        mixture.law(stats.uniform, 3 * mixture.rng.standard_normal(4), mixture.rng.uniform(2, 4, 4))
    return mixture.table()


def wide() -> Table:
    return Mixture(105, 120, [1] * 3).real(15, 1.2).real(185, 0, stretch=1).table()


def survey() -> Table:
    mixture = Mixture(106, 800, [3, 2, 1])
    for _ in range(12):
        mixture.law(stats.binom, np.full(3, 4), mixture.rng.uniform(0.2, 0.8, 3), np.ones(3))
    return mixture.table()


def bursts() -> Table:
    mixture = Mixture(107, 900, [1] * 3)
    for _ in range(8):
        means = 15 * np.exp(mixture.rng.standard_normal(3))
        mixture.law(stats.nbinom, np.full(3, 2), 2 / (2 + means))
    return mixture.table()


def spending() -> Table:
    """Log-normal amounts, each 0 in a share of the rows that depends on the class."""
    mixture = Mixture(108, 1000, [2, 2, 1])
    for _ in range(6):
        idle, centres = mixture.rng.uniform(0.1, 0.7, 3), 3 + 1.5 * mixture.rng.standard_normal(3)
        logs = mixture.rng.normal(centres[mixture.labels], 0.7)
        zero = mixture.rng.random(mixture.rows) < idle[mixture.labels]
        spent = np.log(1 - idle) + stats.norm.logpdf(logs[:, None], centres, 0.7)
        mixture.add(np.where(zero, 0, np.exp(logs).round(2)), np.where(zero[:, None], np.log(idle), spent))
    return mixture.table()


def flat_noise() -> Table:
    mixture = Mixture(109, 900, [1] * 3).real(4, 1.8, stretch=3, correlated=True)
    for _ in range(3):
        mixture.add(mixture.rng.random(mixture.rows)).add(mixture.rng.exponential(size=mixture.rows))
    return mixture.table()


REAL: Suite = {
    "athletes": lambda: labelled(r_data("DAAG", "ais"), "sex", ["sport"]),
    "pottery": lambda: labelled(r_data("heplots", "Pottery2"), "Region", ["Site", "Kiln"]),
    "possums": lambda: labelled(r_data("DAAG", "possum"), "Pop", ["case", "site"]),
    "jays": lambda: labelled(r_data("Stat2Data", "BlueJays"), "KnownSex", ["BirdID", "Sex"]),
    "scat": lambda: labelled(r_data("modeldata", "scat"), "Species", ["Month", "Year", "Site", "Location"]),
    "colleges": lambda: labelled(r_data("ISLR", "College"), "Private"),
    "occupations": lambda: labelled(r_data("carData", "Prestige"), "type", ["census"]),
    "bodies": lambda: labelled(r_data("openintro", "bdims"), "sex"),
    "oils": lambda: labelled(r_data("modeldata", "oils"), "class"),
    "leaves": leaves,
}

SYNTHETIC: Suite = {
    "mixed-gaps": lambda: (
        Mixture(101, 1200, [3, 2, 2, 1])
        .real(3, 1.3, missing=0.15)
        .categorical(4, 3, 1.0, missing=0.15)
        .counts(2, 3, 0.7)
        .table()
    ),
    "scattered": scattered,
    "skewed": skewed,
    "boxes": boxes,
    "wide": wide,
    "survey": survey,
    "bursts": bursts,
    "spending": spending,
    "flat-noise": flat_noise,
    "small": lambda: Mixture(110, 90, [3, 2, 1]).real(5, 2.2, stretch=2, correlated=True).table(),
}
