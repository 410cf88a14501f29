"""A third suite of public tables and recipes."""

import numpy as np
import pandas as pd
from scipy import stats
from synthetic import Mixture
from tables import Suite, Table, labelled, mclust_data, public, r_data


def tissues() -> Table:
    """The first forty genes."""
    frame = r_data("dslabs", "tissue_gene_expression")
    return labelled(frame[["y", *frame.columns[:40]]], "y")


def cells() -> Table:
    """The test half, by every fourth measurement."""
    frame = r_data("modeldata", "cells").query("case == 'Test'")
    return labelled(frame[["class", *frame.columns[2::4]]], "class")


def shares() -> Table:
    mixture = Mixture(201, 900, [2, 1, 1])
    for _ in range(5):
        means = mixture.rng.uniform(0.1, 0.9, 3)
        mixture.law(stats.beta, 12 * means, 12 * (1 - means))
    return mixture.table()


def lifetimes() -> Table:
    mixture = Mixture(202, 700, [3, 2, 2, 1])
    for _ in range(5):
        mixture.law(stats.weibull_min, np.full(4, 3.0), np.zeros(4), np.exp(0.8 * mixture.rng.standard_normal(4)))
    return mixture.table()


def pointed() -> Table:
    mixture = Mixture(203, 1000, [1] * 4)
    for _ in range(4):
        mixture.law(stats.laplace, 3 * mixture.rng.standard_normal(4), mixture.rng.uniform(0.5, 1, 4))
    return mixture.table()


def censored() -> Table:
    """Readings below each column's 15th percentile are set to it."""
    table = Mixture(204, 800, [2, 2, 1]).real(5, 2.0, stretch=2, correlated=True).table()
    return Table(table.frame.clip(lower=table.frame.quantile(0.15), axis=1), table.labels, table.oracle)


def encoded() -> Table:
    """Three categories as 0/1 columns, beside three reals."""
    table = Mixture(205, 800, [2, 1, 1]).real(3, 1.8).categorical(3, 4, 1.5).table()
    return Table(pd.get_dummies(table.frame, dtype=int), table.labels, table.oracle)


def marks() -> Table:
    """One class: whole marks out of 20 in seven subjects, which share a heavy-tailed ability."""
    rng = np.random.default_rng(206)
    scores = rng.uniform(11, 15, 7) + 2.5 * rng.standard_t(8, (900, 1)) + 2.5 * rng.standard_normal((900, 7))
    return Table(pd.DataFrame(scores.round().clip(0, 20)).add_prefix("x"), np.zeros(900, dtype=int))


REAL: Suite = {
    "thyroids": lambda: labelled(mclust_data("thyroid"), "Diagnosis"),
    "oslo": lambda: public("heplots", "Oslo", "litho", "site XC YC forest weather altitude"),
    "soils": lambda: public("carData", "Soils", "Depth", "Group Contour Gp Block"),
    "autos": lambda: public("ISLR", "Auto", "cylinders", "name year origin"),
    "tissues": tissues,
    "nations": lambda: public("carData", "UN", "group", "region"),
    "rainforest": lambda: public("DAAG", "rainforest", "species"),
    "exercisers": lambda: public("carData", "Davis", "sex"),
    "districts": lambda: public("Stat2Data", "AHCAvote2017", "Party", "STATE Dist Dem Rep Member"),
    "cells": cells,
}

SYNTHETIC: Suite = {
    "shares": shares,
    "lifetimes": lifetimes,
    "pointed": pointed,
    "censored": censored,
    "encoded": encoded,
    "marks": marks,
    "eighteen": lambda: Mixture(207, 1400, np.linspace(1, 3, 18)).real(6, 3.0, correlated=True).table(),
    "skulls": lambda: Mixture(208, 160, [1] * 4).sized(8, 1.3, 4, 0.3).table(),
    "gappy-tails": lambda: Mixture(209, 900, [3, 2, 1]).real(5, 2.5, tail=4, correlated=True, missing=0.1).table(),
    "clinic": lambda: (
        Mixture(210, 500, [4, 3, 2]).real(2, 1.5, exponentiate=True).real(2, 1.5, step=1).categorical(5, 2, 1.0).table()
    ),
}
