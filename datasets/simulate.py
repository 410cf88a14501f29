"""Write the simulated tables of this folder. Each is drawn from a fixed seed, so a second run changes nothing."""

import csv
import random
from collections.abc import Callable, Sequence
from pathlib import Path

Row = Sequence[float | str]
Draw = Callable[[random.Random], Row]
WIRES = {"copper": 1.7, "brass": 6.4, "iron": 9.7}  # resistances in ohms
BATTERIES = {"one cell": 1.5, "three cells": 4.5, "block": 9.0}  # in volts


def measured(rng: random.Random, value: float, error: float) -> float:
    """The value with a relative error, to four digits."""
    return float(f"{value * rng.gauss(1, error):.4g}")


def ideal_gas(rng: random.Random) -> Row:
    volume, amount, celsius = rng.uniform(10, 50), rng.uniform(0.5, 3), rng.uniform(-20, 180)
    pressure = 8.314462 * amount * (celsius + 273.15) / volume
    return [measured(rng, pressure, 0.003), *(measured(rng, value, 0.001) for value in (volume, amount, celsius))]


def momentum(rng: random.Random) -> Row:
    """Two carts collide and stick together."""
    m1, m2, v1, v2 = rng.uniform(1, 5), rng.uniform(1, 5), rng.uniform(2, 6), rng.uniform(-1, 1.5)
    return [measured(rng, value, 0.002) for value in (m1, v1, m2, v2, (m1 * v1 + m2 * v2) / (m1 + m2))]


def joule(rng: random.Random) -> Row:
    current, resistance, time = rng.uniform(0.5, 4), rng.uniform(2, 20), rng.uniform(30, 300)
    heat = current**2 * resistance * time / 4.184
    return [*(measured(rng, value, 0.002) for value in (current, resistance, time)), measured(rng, heat, 0.01)]


def circuits(rng: random.Random) -> Row:
    wire, battery = rng.choice(list(WIRES)), rng.choice(list(BATTERIES))
    return [wire, battery, measured(rng, BATTERIES[battery] / WIRES[wire], 0.005)]


def write(name: str, header: str, rows: int, draw: Draw) -> None:
    rng = random.Random(1)
    with Path(__file__).with_name(f"{name}_simulated.csv").open("w", newline="") as file:
        csv.writer(file, lineterminator="\n").writerows([header.split(","), *(draw(rng) for _ in range(rows))])


if __name__ == "__main__":
    write("ideal_gas", "p [kPa],V [L],n [mol],T [°C]", 40, ideal_gas)
    write("momentum", "m1 [kg],v1 [m/s],m2 [kg],v2 [m/s],v [m/s]", 60, momentum)
    write("joule", "I [A],R [ohm],t [s],Q [cal]", 40, joule)
    write("circuits", "wire,battery,current [A]", 36, circuits)
