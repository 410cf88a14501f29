"""AutoClass and LawFinder as scikit-learn users meet them. All data but the penguins are simulated."""

import multiprocessing
import os
import pickle
import signal
import threading
import time

import numpy as np
import pandas as pd
import polars as pl
import pytest
import sympy
from sklearn.metrics import adjusted_rand_score
from sklearn.mixture import GaussianMixture
from sklearn.model_selection import GridSearchCV, cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.utils.estimator_checks import parametrize_with_checks

import abduce
from abduce import AutoClass, LawFinder, NoLawWarning, load


@pytest.fixture
def pendulums():
    random = np.random.default_rng(1)
    table = pd.DataFrame({"length [m]": random.uniform(0.1, 2, 60), "g [m/s^2]": random.uniform(1, 25, 60)})
    return table, (2 * np.pi * np.sqrt(table["length [m]"] / table["g [m/s^2]"])).rename("period [s]")


@pytest.mark.filterwarnings("ignore::abduce.NoLawWarning")
@parametrize_with_checks([AutoClass(), LawFinder(effort=0.3)])
def test_conventions(estimator, check):
    check(estimator)


def test_classes_and_their_attributes(blobs):
    rows, truth = blobs(600)
    model = AutoClass().fit(rows)
    assert model.n_clusters_ == 3 and adjusted_rand_score(truth, model.labels_) == 1
    np.testing.assert_array_equal(model.predict(rows), model.labels_)
    np.testing.assert_array_equal(model.predict_proba(rows).argmax(axis=1), model.labels_)
    np.testing.assert_allclose(model.weights_, np.bincount(model.labels_) / 600, atol=1e-3)
    np.testing.assert_allclose(model.means_[0], rows[model.labels_ == 0].mean(axis=0), atol=0.02)


def test_densities_agree_with_scikit_learn(blobs):
    rows, _ = blobs(3000)
    ours = AutoClass(3, covariance="full").fit(rows).score_samples(rows)
    theirs = GaussianMixture(3, n_init=3, random_state=0).fit(rows).score_samples(rows)
    np.testing.assert_allclose(ours, theirs, atol=0.1)


def test_densities_cover_the_columns_that_do_not_matter(blobs):
    rows = np.c_[blobs(900)[0], np.random.default_rng(0).normal(5, 2, 900)]
    model = AutoClass().fit(rows)
    assert model.score_samples(rows).sum() == pytest.approx(model.log_likelihood_, rel=1e-12)
    usual, wild = model.score_samples([[8, 0, 0, 5], [8, 0, 0, 25]])
    assert usual - wild > 10


def test_pipelines_and_grid_searches(blobs, pendulums):
    rows, _ = blobs(300)
    search = GridSearchCV(make_pipeline(StandardScaler(), AutoClass()), {"autoclass__n_clusters": [1, 2, 3]}, n_jobs=2)
    assert search.fit(rows).best_params_ == {"autoclass__n_clusters": 3}
    assert min(cross_val_score(LawFinder(), *pendulums)) > 0.999999


def count_classes(rows):
    return AutoClass().fit(rows).n_clusters_


def test_a_fork_after_a_fit_has_threads_of_its_own(blobs):
    rows, _ = blobs(300)
    assert count_classes(rows) == 3
    child = multiprocessing.get_context("fork").Process(target=lambda: os._exit(count_classes(rows)), daemon=True)
    child.start()
    child.join(60)
    assert child.exitcode == 3


def test_a_pickle_keeps_the_model_and_its_report(penguins):
    model = AutoClass().fit(penguins)
    copy = pickle.loads(pickle.dumps(model))
    np.testing.assert_array_equal(copy.predict_proba(penguins), model.predict_proba(penguins))
    assert copy.report_.html == model.report_.html and copy.n_clusters_ == 3


def test_new_rows_are_matched_by_name(penguins):
    model = AutoClass().fit(penguins)
    np.testing.assert_array_equal(model.predict(penguins[penguins.columns[::-1]]), model.labels_)
    with pytest.warns(UserWarning, match="for island"):
        model.predict(penguins.drop(columns="island"))


def test_the_law_in_every_form(pendulums):
    finder = LawFinder().fit(*pendulums)
    length, g = sympy.symbols("length g")
    assert finder.is_law_ and float(finder.sympy().subs({length: 1, g: 4})) == pytest.approx(np.pi)
    assert r"\sqrt" in finder.latex() and finder.law_.fitted is not None
    in_centimetres = pd.DataFrame({"g [m/s^2]": [4.0], "length [cm]": [100.0]})
    assert finder.predict(in_centimetres) == pytest.approx([np.pi])


def test_a_column_may_count_the_rows_or_have_a_name_that_sympy_knows():
    table = pd.DataFrame({"E": np.arange(30), "gamma": np.random.default_rng(0).uniform(1, 3, 30)})
    table["S"] = table.E**2 * table.gamma
    finder = LawFinder().fit(table, "S")
    assert finder.sympy() == sympy.Symbol("E") ** 2 * sympy.Symbol("gamma")
    assert list(finder.feature_names_in_) == ["E", "gamma"]


def test_no_law_is_said_and_the_mean_is_predicted():
    rows, target = np.random.default_rng(0).standard_normal((80, 2)), np.random.default_rng(1).normal(7, 1, 80)
    with pytest.warns(NoLawWarning):
        finder = LawFinder().fit(rows, target)
    assert not finder.is_law_ and finder.predict(rows[:3]) == pytest.approx([target.mean()] * 3)


def test_models_pass_to_the_command_line_and_back(tmp_path, command, datasets, penguins, pendulums):
    table = datasets / "penguins.csv"
    model = AutoClass().fit(penguins)
    model.save(tmp_path / "model.json")
    command("predict", tmp_path / "model.json", table, "--out", tmp_path / "scored")
    np.testing.assert_array_equal(
        pl.read_csv(tmp_path / "scored/memberships.csv", infer_schema_length=1)["class"] - 1, model.labels_
    )
    command("cluster", table, "--ignore", "species", "--out", tmp_path / "fitted")
    np.testing.assert_array_equal(load(tmp_path / "fitted").predict_proba(penguins), model.predict_proba(penguins))

    pd.concat(pendulums, axis=1).to_csv(tmp_path / "pendulums.csv", index=False)
    command("laws", tmp_path / "pendulums.csv", "--target", "period", "--out", tmp_path / "law")
    np.testing.assert_allclose(load(tmp_path / "law").predict(pendulums[0]), pendulums[1])


def test_a_loaded_model_reads_rows_as_the_fitted_one_does(tmp_path, blobs):
    rows, _ = blobs(300)
    rows[::9, 1] = -999
    table = pd.DataFrame(rows, columns=list("abc")).assign(junk=np.inf, lists=[[1]] * 300)
    model = AutoClass(reading={"missing": [-999], "ignore": ["junk"]}).fit(table)
    model.save(tmp_path / "model.json")
    loaded = load(tmp_path / "model.json")
    assert loaded.score(table) == model.score(table) == pytest.approx(model.log_likelihood_ / 300)
    np.testing.assert_array_equal(loaded.predict(np.c_[rows, np.zeros((300, 2))]), model.labels_)
    np.testing.assert_array_equal(loaded.weights_, model.weights_)


def test_a_new_headers_unit_outranks_the_one_given_for_the_fit():
    finder = LawFinder(reading={"unit": {"x": "m"}}).fit({"x": [1.0, 2.5, 4, 7, 9]}, [2, 5, 8, 14, 18])
    assert finder.predict({"x [km]": [1.0]}) == pytest.approx([2000])


def test_a_model_of_dates_takes_them_as_text(blobs):
    rows, _ = blobs(200, classes=2)
    days = np.round(rows[:, 0] * 20)
    table = pd.DataFrame({"seen": pd.Timestamp("2024-01-01") + pd.to_timedelta(days, "D")})
    written = table.astype(str)
    model = AutoClass(2).fit(table)
    np.testing.assert_array_equal(model.predict_proba(written), model.predict_proba(table))
    assert LawFinder().fit(table, 2.5 * days + 7).predict(written) == pytest.approx(2.5 * days + 7, abs=1e-6)


def test_columns_that_only_a_bracket_tells_apart_may_come_in_any_order(blobs):
    table = pd.DataFrame(blobs(200, columns=2, classes=2)[0], columns=["wing (left)", "wing (right)"])
    model = AutoClass().fit(table)
    np.testing.assert_array_equal(model.predict(table.iloc[:, ::-1]), model.labels_)
    with pytest.warns(UserWarning, match=r"for wing \(left\),"):
        assert (model.predict(table[["wing (right)"]]) == model.labels_).mean() > 0.95


@pytest.fixture
def ratios():
    """Simulated rows, and 3a²/b."""
    table = pd.DataFrame(np.random.default_rng(0).uniform(1, 5, (60, 2)), columns=["a", "b"])
    return table, 3 * table.a**2 / table.b


def test_a_missing_feature_is_never_predicted_in_place_of_the_target(ratios):
    X, y = ratios
    lacking = X.assign(y=y).drop(columns="b")
    with pytest.raises(ValueError, match="no column `b`"):
        LawFinder().fit(X, y).predict(lacking)
    for found in (abduce.laws(X.assign(y=y), "y"), abduce.discover(X.assign(y=y), "y")):
        with pytest.raises(ValueError, match="`[by]`"):
            found.predict(lacking)
        assert found.predict(lacking, "b") == pytest.approx(X.b)


def test_an_array_stands_for_the_fitted_columns_in_order(ratios):
    X, y = ratios
    for find in (abduce.laws, abduce.discover):
        found = find(np.c_[y, X], "x1")
        assert found.predict(X.to_numpy()) == pytest.approx(y) == found.predict(np.c_[y, X])
    assert LawFinder().fit(X.set_axis(["x2", "x1"], axis=1), y).predict(X.to_numpy()) == pytest.approx(y)


def test_a_target_may_be_a_duration_or_a_name_and_have_one_error_for_all(ratios):
    X, y = ratios
    assert LawFinder().fit(X, pd.to_timedelta(y, "s")).predict(X) == pytest.approx(y)
    whole = X.assign(y=y).astype("Sparse[float]")
    assert LawFinder().fit(whole, "y", errors=0.01).score(whole, "y") == pytest.approx(1)
    spoilt, weights = y.where(y.index > 0, y[0] + 0.1), np.where(y.index > 0, 1, 1e-12)
    assert LawFinder().fit(X, spoilt, weights=weights).predict(X) == pytest.approx(y)


def test_growth_over_years_stays_within_floats():
    years = np.arange(1990.0, 2020)
    finder = LawFinder().fit({"year": years}, 5 * np.exp(0.4 * (years - 1990)))
    assert sympy.lambdify("year", finder.sympy())(2000) == pytest.approx(5 * np.exp(4))


def test_a_laws_labels_are_known_in_any_spelling_or_else_counted(ratios, tmp_path, monkeypatch):
    X = ratios[0].assign(metal=["Lead", "Iron"] * 30)
    y = X.b * np.where(X.metal == "Lead", 11.3, 7.9)
    monkeypatch.setenv("HOME", str(tmp_path))
    LawFinder().fit(X, y).save("~/model.json")
    finder = abduce.load(tmp_path / "model.json")
    assert finder.latex().startswith("y = ") and len(finder.law_.constants) == 1
    assert finder.predict(X.assign(metal=X.metal.str.upper())) == pytest.approx(y)
    with pytest.warns(UserWarning, match="30 rows in metal"):
        assert np.isnan(finder.predict(X.replace("Lead", "Tin"))).sum() == 30


def test_a_files_rows_line_up_or_the_loss_is_told(ratios, tmp_path):
    X, path = ratios[0][["a"]], tmp_path / "new.csv"
    finder = LawFinder().fit(X, X.a**2)
    pd.DataFrame({"a": [1, np.nan, 3]}).to_csv(path, index=False)
    assert finder.predict(path) == pytest.approx([1, np.nan, 9], nan_ok=True)
    path.write_text("sample,a\nS1,1\n#2,2\nS3,3\n")
    with pytest.warns(UserWarning, match="1 comment line"):
        assert finder.predict(path) == pytest.approx([1, 9])


def test_labels_are_known_however_they_are_written(blobs):
    rows, truth = blobs(300, classes=2)
    table = pd.DataFrame({"x": rows[:, 0] / 8 + rows[:, 2], "ripe": truth == 1, "lot": np.array(["01", "02"])[truth]})
    model = AutoClass(2).fit(table)
    np.testing.assert_array_equal(model.predict_proba(table.astype(float)), model.predict_proba(table))
    with pytest.warns(UserWarning, match="lot"):
        model.predict(table.assign(lot="new"))


def test_numbered_columns_and_empty_rows_keep_their_places(tmp_path, blobs):
    table = pd.DataFrame(blobs(300)[0])
    table.iloc[[7, 299]] = np.nan
    model = AutoClass().fit(table)
    assert model.score(table[[2, 0, 1]]) == model.score(table)
    table.to_csv(tmp_path / "rows.csv", header=False, index=False)
    np.testing.assert_array_equal(model.predict(tmp_path / "rows.csv"), model.labels_)
    assert len(AutoClass().fit(tmp_path / "rows.csv").labels_) == 300


def test_an_array_has_the_columns_of_a_file_with_no_header(tmp_path, blobs):
    rows, _ = blobs(200)
    np.savetxt(tmp_path / "rows.csv", rows, delimiter=",")
    model = AutoClass().fit(rows)
    np.testing.assert_array_equal(model.predict(tmp_path / "rows.csv"), model.labels_)


def test_a_fit_releases_the_gil_and_obeys_ctrl_c(blobs):
    # The signal can be sent only if another thread runs meanwhile, and the fit would never end by itself.
    def interrupt():
        time.sleep(0.3)
        os.kill(os.getpid(), signal.SIGINT)

    rows, _ = blobs(5000)
    threading.Thread(target=interrupt).start()
    with pytest.raises(KeyboardInterrupt):
        AutoClass(5, n_init=1, max_iter=10**12, tol=0).fit(rows)
