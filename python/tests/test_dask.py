"""A real scheduler and worker processes on loopback. The tables are simulated."""

import json
import os
import pickle
import signal
import threading

import dask.array as da
import dask.dataframe as dd
import numpy as np
import pandas as pd
import pytest
from distributed import Client, LocalCluster, WorkerPlugin

import abduce

FIXED = {"n_clusters": 3, "covariance": "full", "n_init": 1, "max_iter": 12, "tol": 0}


@pytest.fixture(scope="module")
def client():
    options = {"host": "127.0.0.1", "dashboard_address": "127.0.0.1:0", "silence_logs": 50}
    with LocalCluster(n_workers=2, threads_per_worker=1, **options) as cluster:
        with Client(cluster, set_as_default=False) as client:
            yield client


@pytest.fixture(scope="module")
def table(blobs):
    rows, truth = blobs(300_000, columns=7)
    rows[::50, 1] = np.nan
    return pd.DataFrame(rows, columns=list("abcdefg")).assign(colour=np.array(["red", "blue"])[truth % 2])


@pytest.fixture(scope="module")
def folder(table, tmp_path_factory):
    folder = tmp_path_factory.mktemp("parts")
    dd.from_pandas(table, npartitions=11).to_parquet(folder, write_index=False)
    return folder


@pytest.fixture(scope="module")
def whole(table):
    return abduce.AutoClass().fit(table)


def kill_at(client, prefix, count, mark):
    """Has one worker killed as it starts its `count`th task of that name."""

    class Killer(WorkerPlugin):
        seen = 0

        def transition(self, key, start, finish, **_):
            self.seen += finish == "executing" and prefix in str(key)
            if self.seen == count and not os.path.exists(mark):
                os.mkdir(mark)
                os.kill(os.getpid(), signal.SIGKILL)

    client.wait_for_workers(2)
    client.register_plugin(Killer(), name="killer")


def test_a_folder_gives_the_one_machine_classes(client, folder, table, whole, tmp_path):
    model = abduce.AutoClass().fit(folder, client=client)
    assert model.n_clusters_ == 3 and model.log_likelihood_ == pytest.approx(whole.log_likelihood_, rel=1e-9)
    assert model.report_["unusual"][0]["row"] == whole.report_["unusual"][0]["row"]
    np.testing.assert_array_equal(model.labels_.compute(), whole.labels_)
    files = model.write_memberships(folder, tmp_path, client=client)
    with pytest.raises(FileExistsError):
        model.write_memberships(dd.from_pandas(table[:9], npartitions=2), tmp_path)
    assert len(files) == 11
    np.testing.assert_array_equal(pd.concat(map(pd.read_csv, files))["class"] - 1, whole.labels_)


def test_a_frame_does_with_a_client_or_without(client, table, whole):
    frame = dd.from_pandas(table, npartitions=5)
    for own in (client, None):
        model = abduce.AutoClass().fit(frame, client=own)
        assert model.log_likelihood_ == pytest.approx(whole.log_likelihood_, rel=1e-9)
    np.testing.assert_array_equal(model.labels_.compute(), whole.labels_)
    assert len(pickle.dumps(model)) < 1e6
    np.testing.assert_allclose(model.predict_proba(frame).compute(), whole.predict_proba(table), atol=1e-7)


def test_an_array_does_for_a_fixed_model(client, table):
    rows = table[list("abcdefg")].to_numpy()
    model = abduce.AutoClass(**FIXED).fit(da.from_array(rows, chunks=(70_000, 4)), client=client)
    assert model.log_likelihood_ == pytest.approx(abduce.AutoClass(**FIXED).fit(rows).log_likelihood_, rel=1e-12)


def test_the_command_line_reads_the_folder_too(command, folder, whole):
    assert command("cluster", folder)["log_likelihood"] == pytest.approx(whole.log_likelihood_, rel=1e-9)
    assert command("inspect", folder)["rows"] == 300_000


def test_every_file_of_memberships_names_its_rows_alike(blobs, tmp_path):
    rows = pd.DataFrame(blobs(600)[0], columns=["u", "v", "w"])
    for name, named in {
        "id": rows.assign(id=rows.index),
        "tag": rows.rename(index="r{:03}".format).rename_axis("tag"),
    }.items():
        model, parts = abduce.AutoClass().fit(named), dd.from_pandas(named, npartitions=3)
        written = pd.concat(map(pd.read_csv, model.write_memberships(parts, tmp_path / name)))
        assert written[name].tolist() == named.reset_index()[name].tolist()
    model.write_memberships(parts[parts.index < "r100"], tmp_path / name)
    assert len(list((tmp_path / name).iterdir())) == 1


def test_a_workers_error_is_raised(client, table, tmp_path):
    table[:10].to_parquet(tmp_path / "1.parquet")
    table[10:20].drop(columns="c").to_parquet(tmp_path / "2.parquet")
    with pytest.raises(ValueError, match="column `c`"):
        abduce.AutoClass().fit(tmp_path, client=client)
    with pytest.raises(ValueError, match="no column `z`"):
        abduce.AutoClass(reading={"ignore": "z"}).fit(tmp_path, client=client)


def test_ctrl_c_ends_a_fit_and_frees_the_workers(client, folder):
    threading.Timer(2, os.kill, (os.getpid(), signal.SIGINT)).start()
    with pytest.raises(KeyboardInterrupt):
        abduce.AutoClass(**FIXED | {"max_iter": 10**12}).fit(folder, client=client)
    assert client.submit(abs, -1).result() == 1


def test_a_worker_killed_in_mid_fit_changes_nothing(client, folder, tmp_path):
    unbroken = abduce.AutoClass(**FIXED).fit(folder, client=client)
    kill_at(client, "reply", 8, str(tmp_path / "killed"))
    broken = abduce.AutoClass(**FIXED).fit(folder, client=client)
    assert (tmp_path / "killed").exists() and broken.report_ == unbroken.report_


def test_a_batch_fans_out_survives_a_kill_and_is_skipped(client, command, blobs, tmp_path):
    for place in range(12):
        np.savetxt(tmp_path / f"site{place}.csv", blobs(100 + place)[0], delimiter=",")
    jobs = tmp_path / "jobs.yaml"
    jobs.write_text(
        "jobs:\n"
        "  - {run: cluster, table: site*.csv}\n"
        "  - {name: new, run: predict, model: job:site0/model.json, table: site1.csv}\n"
    )

    def results(out):
        files = sorted([*out.glob("*/result.json"), *out.glob("*/*.csv")])
        content = (
            json.loads(own.read_text()) | {"seconds": 0} if own.suffix == ".json" else own.read_text() for own in files
        )
        return dict(zip((own.relative_to(out) for own in files), content, strict=True))

    command("batch", jobs, "--out", tmp_path / "here")
    kill_at(client, "carry_out", 3, str(tmp_path / "killed"))
    assert abduce.batch(jobs, tmp_path / "there", client=client).done == 13 and (tmp_path / "killed").exists()
    assert len(results(tmp_path / "here")) == 26 and results(tmp_path / "there") == results(tmp_path / "here")

    assert command("batch", jobs, "--out", tmp_path / "there")["skipped"] == 13
    (tmp_path / "site5.csv").write_text("a,b\n1,2\n3\n")
    again = abduce.batch(jobs, tmp_path / "here", client=client)
    assert (again.skipped, again.failed) == (12, 1) and "site5" in again.text
