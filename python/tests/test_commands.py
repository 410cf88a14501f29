"""The functions, the kinds of table that they take, and the example notebook."""

import datetime
import html
import pickle
import re
import subprocess
import sys

import numpy as np
import pandas as pd
import polars as pl
import pytest
import sympy

import abduce


def test_a_path_gives_the_command_lines_result(command, datasets):
    found = abduce.laws(datasets / "planets.csv")
    assert found.to_dict() == command("laws", datasets / "planets.csv")
    period, distance = sympy.symbols("period distance")
    assert found.laws[0].sympy().lhs == period**2 / distance**3
    assert found.laws[0].text in str(found) and html.escape(found.html) in found._repr_html_()
    assert pickle.loads(pickle.dumps(found)).html == found.html


@pytest.mark.parametrize(
    "convert",
    [
        lambda table: table,
        lambda table: table.convert_dtypes(),
        lambda table: table.astype(object),
        lambda table: table.astype({"island": "category", "sex": "category"}),
        lambda table: table.to_dict("list"),
        pl.from_pandas,
        lambda table: pl.from_pandas(table).cast({"island": pl.Categorical}).lazy(),
    ],
)
def test_every_kind_of_frame_gives_the_files_classes(convert, penguins, command, datasets):
    expected = command("cluster", datasets / "penguins.csv", "--ignore", "species")
    report = abduce.AutoClass().fit(convert(penguins)).report_
    assert report["profiles"] == expected["profiles"] and report["columns"] == expected["columns"]


def test_every_layout_of_an_array_gives_the_same_classes(blobs):
    rows = blobs(3000, columns=11)[0].round(2)
    rows[5, 1] = np.nan
    expected = abduce.AutoClass().fit(rows).log_likelihood_
    layouts = np.asfortranarray(rows), np.repeat(rows, 2, axis=0)[::2], rows.astype(">f8"), rows.astype(object)
    for layout in (*layouts, rows.tolist(), np.ma.masked_equal(np.nan_to_num(rows, nan=-99), -99)):
        assert abduce.AutoClass().fit(layout).log_likelihood_ == expected
    assert abduce.AutoClass().fit(rows.astype(np.float32)).log_likelihood_ == pytest.approx(expected)


@pytest.mark.parametrize("library", [pd, pl])
def test_dates_count_days(library):
    days = np.array([0, 3, 4, 9, 15, 22, 23, 31])
    dates = [datetime.date(2024, 1, 1) + datetime.timedelta(int(day)) for day in days]
    found = abduce.laws(library.DataFrame({"date": dates, "height [cm]": 10 + 2.5 * days}), "height")
    assert found.predict({"date": np.array(["2024-03-01"], "M8[D]")}) == pytest.approx([160])


def test_discover_takes_row_names_from_the_index_and_gives_a_model(datasets, tmp_path):
    orbits = pd.read_csv(datasets / "orbits.csv", index_col="body")
    found = abduce.discover(orbits, ignore=["primary"])
    assert found.classes == 5 and found.weights.shape == (len(orbits), 5)
    assert found.labels[orbits.index == "Io"] == found.labels[orbits.index == "Europa"]
    assert set(found.profiles[0]["examples"]) <= set(orbits.index)
    found.save(tmp_path / "model.json")
    model, moons = abduce.load(tmp_path / "model.json"), orbits.index.isin(["Io", "Titan"])
    np.testing.assert_array_equal(model.classify(orbits[moons]).argmax(axis=1), found.labels[moons])
    np.testing.assert_array_equal(model.predict(orbits), found.predict(orbits))


def test_explore_repeats_the_command_line(command):
    found = abduce.explore("numbers", tasks=300)
    assert found.concepts == command("explore", "--from", "numbers", "--tasks", 300)["concepts"]
    assert "<svg" in found.html


def test_bad_input_raises_the_command_lines_message(command, datasets, tmp_path):
    table = datasets / "planets.csv"
    with pytest.raises(ValueError) as raised:
        abduce.laws(table, target="perod")
    assert command("laws", table, "--target", "perod", status=2) == f"abduce: {raised.value}\n"
    for data, options, message in [
        (table, {"efort": 1}, "effort"),
        (tmp_path / "absent.csv", {}, "absent.csv"),
        ({"a": [1, 2, np.inf], "b": [1, 2, 3]}, {}, "row 3, column `a`: is infinite"),
        ({"a": [1, 2, 3], "b": [1, 2]}, {}, "`b` has 2 rows"),
        ({"a": [*np.linspace(0.5, 9.5, 20), "n.d."], "b": range(21)}, {}, "row 21, column `a`: `n.d.`"),
        (pd.DataFrame({"a": []}), {}, "no rows"),
        (np.ones(5), {}, "Reshape"),
    ]:
        with pytest.raises(ValueError, match=message):
            abduce.laws(data, **options)
    with pytest.raises(OSError, match="cannot write"):
        abduce.laws(table).save(table / "model.json")


def test_the_functions_import_no_library_that_they_do_not_need(datasets):
    script = f"import abduce, sys; abduce.laws({str(datasets / 'planets.csv')!r}); print(*sys.modules)"
    modules = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True).stdout.split()
    assert not {"sklearn", "pandas", "polars", "dask", "sympy"} & set(modules)


@pytest.mark.parametrize("page", ["README.md", "docs/python.md"])
def test_the_manuals_examples_run(page, datasets, monkeypatch):
    monkeypatch.chdir(datasets.parent)
    (example,) = re.findall(r"```python\n(.*?)```", (datasets.parent / page).read_text(), re.DOTALL)
    exec(example, {})


def test_an_empty_column_is_left_out_as_from_a_file():
    times = np.linspace(1, 5, 12)
    found = abduce.laws({"t": times, "notes": [None] * 12, "s": 4.9 * times**2})
    assert "notes (empty)" in found.table and found.predict({"s": [19.6]}, "t") == pytest.approx([2])


@pytest.mark.parametrize(
    "save", [pd.DataFrame.to_parquet, lambda table, path: pl.from_pandas(table).write_parquet(path)]
)
def test_a_frame_means_the_same_in_parquet(save, tmp_path):
    seconds = np.random.default_rng(0).integers(1, 10_000, 40) / 8
    table = pd.DataFrame({"t": pd.to_timedelta(seconds, "s"), "land": ["NA", "EU"] * 20, "y": seconds * ([2, 3] * 20)})
    save(table, tmp_path / "table.parquet")
    finder = abduce.LawFinder().fit(table, "y")
    for rows in (table, tmp_path / "table.parquet"):
        np.testing.assert_allclose(finder.predict(rows), table.y)


def test_parquet_keeps_a_frames_categories_and_not_its_index(blobs, tmp_path):
    rows, truth = blobs(300)
    table = pd.DataFrame(rows, columns=list("abc"), index=truth).assign(code=pd.Categorical(10 * truth))
    table.to_parquet(tmp_path / "table.parquet")
    held, read = abduce.AutoClass().fit(table), abduce.AutoClass().fit(tmp_path / "table.parquet")
    assert read.log_likelihood_ == held.log_likelihood_ and list(read.feature_names_in_) == list(table)


def test_a_dict_may_hold_dates_and_any_gap():
    days = [datetime.date(2024, 1, 1 + day) for day in (0, 2, 3, 7, 11, 12)]
    found = abduce.laws({"date": [*days, pd.NaT], "y": [1, 5, 7, pd.NA, 23, 25, None]}, "y")
    assert found.predict({"date": [datetime.date(2024, 1, 21)]}) == pytest.approx([41])


def test_the_example_notebook_runs(datasets):
    import nbclient
    import nbformat

    folder = datasets.parent / "docs"
    notebook = nbformat.read(folder / "tour.ipynb", as_version=4)
    nbclient.execute(notebook, cwd=folder)
    shown = [output["data"] for cell in notebook.cells for output in cell.get("outputs", []) if "data" in output]
    assert sum("srcdoc" in data.get("text/html", "") for data in shown) == 4
