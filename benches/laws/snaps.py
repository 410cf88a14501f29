"""How often `abduce laws` states an exact number: wrongly for a random constant, and rightly for a simple one."""

import argparse
import json
import subprocess
import tempfile
from collections.abc import Callable
from pathlib import Path

import numpy as np
from scipy.optimize import least_squares

# Of the columns x and z, and then of the constants.
FORMS: list[Callable[..., np.ndarray]] = [
    lambda x, z, a: a * x * z,
    lambda x, z, a: a * x**2 / z,
    lambda x, z, a, b: a * x + b,
    lambda x, z, a, b: a * x / (x + b),
    lambda x, z, a, b: a * z * np.exp(-b * x / z),
]
SIMPLE = [1, 1, 1, 2, 1 / 2]
ROWS = 40


def exact_numbers(binary: Path, form: int, constants: np.ndarray, noise: float, rng: np.random.Generator) -> int | None:
    """How many of the constants come out as exact numbers. None if the law has another form."""
    x, z = rng.uniform(0.3, 3, (2, ROWS))
    truth = FORMS[form](x, z, *constants)
    y = truth * (1 + noise * rng.normal(size=ROWS))
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "table.csv")
        np.savetxt(path, np.column_stack([x, z, y]), delimiter=",", header="x,z,y", comments="")
        command = [str(binary), "laws", str(path), "--target", "y", "--json", "--effort", "0.05", "--threads", "1"]
        laws = json.loads(subprocess.run(command, capture_output=True, check=True).stdout)["laws"]
    if not laws or not has_form(laws[0]["python"], form, x, z, constants):
        return None
    return max(0, len(constants) - sum(not number["is_exponent"] for number in laws[0]["fitted"]))


def has_form(source: str, form: int, x: np.ndarray, z: np.ndarray, constants: np.ndarray) -> bool:
    """Whether some constants make the form equal to the law, which is given as a Python function."""
    names: dict = {"np": np}
    exec(source, names)
    law = names["predict_y"]
    values = law(*({"x": x, "z": z}[name] for name in law.__code__.co_varnames[: law.__code__.co_argcount]))
    fit = least_squares(lambda own: FORMS[form](x, z, *own) / values - 1, constants, xtol=1e-14, gtol=1e-14)
    return bool(np.abs(fit.fun).max() < 1e-6)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--binary", type=Path, required=True)
    parser.add_argument("--tables", type=int, default=100, help="for each noise level, with real constants")
    parser.add_argument("--seed", type=int, default=0)
    arguments = parser.parse_args()
    for noise in (0.001, 0.01, 0.03, 0.1):
        rng, line = np.random.default_rng(arguments.seed), f"noise {noise:<6}"
        for kind, tables in (("real", arguments.tables), ("simple", arguments.tables // 2)):
            exact = total = 0
            for table in range(tables):
                form = table % len(FORMS)
                count = FORMS[form].__code__.co_argcount - 2
                constants = 5 ** rng.uniform(-1, 1, count) if kind == "real" else rng.choice(SIMPLE, count)
                if (found := exact_numbers(arguments.binary.resolve(), form, constants, noise, rng)) is not None:
                    exact, total = exact + found, total + count
            line += f"  {kind} constants stated as exact: {exact}/{total} ({exact / total:.0%})"
        print(line, flush=True)


if __name__ == "__main__":
    main()
