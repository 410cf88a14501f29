#!/usr/bin/env python3
"""Answer a call of `abduce laws TABLE --target COLUMN` with Operon, so that one scorer judges both."""

import argparse
import json
import re
import time
from pathlib import Path

import numpy as np
from pyoperon.sklearn import SymbolicRegressor


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("command", choices=["laws"])
    parser.add_argument("table", type=Path)
    parser.add_argument("--target", required=True)
    parser.add_argument("--time-limit", type=float, default=10)
    parser.add_argument("--threads", type=int, default=2)
    parser.add_argument("--json", action="store_true")
    arguments = parser.parse_args()

    table = np.genfromtxt(arguments.table, delimiter=",", names=True)
    names = [name for name in table.dtype.names or () if name != arguments.target]
    # Fit against length, with constants tuned locally and the choice made by description length.
    regressor = SymbolicRegressor(
        allowed_symbols="add,sub,mul,div,square,sqrt,exp,log,sin,cos,tanh,constant,variable",
        objectives=["r2", "length"],
        model_selection_criterion="minimum_description_length",
        optimizer_iterations=5,
        max_length=30,
        generations=10**6,
        max_evaluations=10**12,
        max_time=round(arguments.time_limit),
        n_threads=arguments.threads,
        random_state=0,
    )
    start = time.process_time()
    regressor.fit(np.column_stack([table[name] for name in names]), table[arguments.target])
    seconds = time.process_time() - start
    formula = re.sub(r"\^", "**", regressor.get_model_string(regressor.model_, 17, names))
    law = {"lhs": arguments.target, "rhs": formula, "target": arguments.target}
    bred = regressor.stats_["generations"] * regressor.population_size
    evaluated = regressor.stats_["residual_evaluations"]
    print(json.dumps({"laws": [law], "candidates": {"evaluated": evaluated, "bred": bred}, "cpu_seconds": seconds}))


if __name__ == "__main__":
    main()
