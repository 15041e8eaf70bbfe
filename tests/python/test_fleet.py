"""Tuning from Python: in one process, and on a real Dask cluster on loopback."""

import contextlib
import subprocess
import sys

import numpy as np
import pytest
from distributed import Client, LocalCluster
from drivers import driven_log

import trajudge as tj
from trajudge import fleet

QUALITY = {"evaluation.enable": True}


@pytest.fixture
def logs(trajudge, tmp_path):
    """Six, of which the third is corrupt."""
    paths = [driven_log(trajudge, seed, count=60) for seed in range(6)]
    paths[2].write_bytes(paths[2].read_bytes()[:9000] + bytes(100) + b"\n{}\n")
    return paths


@contextlib.contextmanager
def cluster_with_two_workers():
    """Gives a client and the workers' processes, which nothing restarts."""
    web = {"dashboard_address": "127.0.0.1:0"}
    with (
        LocalCluster(n_workers=0, host="127.0.0.1", protocol="tcp", **web) as cluster,
        Client(cluster, set_as_default=False) as client,
    ):
        command = [sys.executable, "-m", "distributed.cli.dask_worker", cluster.scheduler_address]
        command += ["--host=127.0.0.1", "--dashboard-address=127.0.0.1:0", "--no-dashboard"]
        command += ["--nthreads=1", "--no-nanny"]
        workers = [subprocess.Popen([*command, f"--name=w{n}"]) for n in range(2)]
        try:
            client.wait_for_workers(2, timeout=300)
            yield client, workers
        finally:
            for worker in workers:
                worker.kill()
                worker.wait()


@pytest.fixture(scope="module")
def address():
    with cluster_with_two_workers() as (client, _):
        yield client.scheduler.address


@pytest.fixture
def cluster(address, tmp_path):
    with fleet.Cluster(address, results=tmp_path / "results") as connected:
        yield connected


def test_python_tunes_and_compares_as_the_command_does(trajudge, logs, tmp_path):
    tuning = tj.tune(logs[:2], output=tmp_path / "tuned.yaml")
    assert [tuning.record] == trajudge.records("tune", *logs[:2])
    assert (
        tuning.weights["TravelDistance"] == tuning.parameters["evaluation.travel_distance.weight"]
    )
    comparison = tj.compare(logs[3], tuning.parameters, QUALITY)
    flags = ["--set", "evaluation.enable=true", "--compare", "tuned.yaml"]
    assert comparison.changes == trajudge.records("rank", logs[3], *flags)[0]["changes"]
    assert comparison.figures["changed"] == len(comparison.changes) > 0


def test_a_cluster_that_loses_a_worker_gives_exactly_the_same_tuning(logs, tmp_path, monkeypatch):
    with pytest.warns(tj.InputWarning, match="drive2"):
        alone = tj.tune(logs, output=tmp_path / "alone.yaml", threads=1)
    with cluster_with_two_workers() as (client, workers):
        ask, rounds = fleet.Cluster._ask, []

        def ask_and_kill(self, held, queries):
            rounds.append(queries)
            if len(rounds) == 3:
                (holder, *_) = client.who_has(held[:1])[held[0].key]
                name = client.scheduler_info()["workers"][holder]["name"]
                workers[int(name[1:])].kill()
            return ask(self, held, queries)

        monkeypatch.setattr(fleet.Cluster, "_ask", ask_and_kill)
        with pytest.warns(tj.InputWarning, match="drive2"):
            spread = fleet.Cluster(client).tune(logs, output=tmp_path / "spread.yaml")
        assert len(client.nthreads()) == 1
    assert list(spread.errors) == [str(logs[2])]
    assert spread.record == alone.record
    assert (tmp_path / "spread.yaml").read_bytes() == (tmp_path / "alone.yaml").read_bytes()


def test_a_ranking_survives_a_lost_worker_too(logs, monkeypatch):
    many = logs * 5
    with cluster_with_two_workers() as (client, workers):
        finished = fleet.Cluster._finished

        def kill_after_the_first(*arguments):
            for result in finished(*arguments):
                workers[0].kill()
                yield result

        monkeypatch.setattr(fleet.Cluster, "_finished", kill_after_the_first)
        with pytest.warns(tj.InputWarning, match="drive2"):
            survey = fleet.Cluster(client).rank(many, QUALITY)
    assert list(survey.errors) == [str(logs[2])]
    for log, row in zip(many, survey.rows, strict=True):
        assert row.error or tj.rank(log, QUALITY).figures.items() < row.figures.items()


def test_tables_are_those_of_the_command(trajudge, cluster, logs, tmp_path):
    (tmp_path / "other.yaml").write_text("safety.scale: 0.0\n")
    with pytest.warns(tj.InputWarning, match="drive2"):
        survey = cluster.compare(logs, tmp_path / "other.yaml")
    assert f"{survey}\n" == trajudge("rank", *logs, "--compare", "other.yaml", status=2).stdout

    t = np.arange(400) / 20
    table = tmp_path / "wag.csv"
    np.savetxt(table, np.c_[t, 0 * t, np.sin(4 * t)], delimiter=",", header="t,vx,wz", comments="")
    assert f"{cluster.oscillation([table] * 2)}\n" == trajudge("oscillation", table, table).stdout

    for name, shift in (("truth.txt", 0), ("estimate.txt", 0.25)):
        np.savetxt(tmp_path / name, np.c_[t, t + shift, np.tile([0, 0, 0, 0, 0, 1], (400, 1))])
    errors = cluster.ape(tmp_path / "truth.txt", [tmp_path / "estimate.txt"], unit="cm")
    assert errors.to_dataframe()["rmse"].tolist() == pytest.approx([25])


def test_a_second_run_reads_only_what_is_new_or_changed(cluster, logs, tmp_path):
    def stamps():
        return {file: file.stat().st_mtime_ns for file in (tmp_path / "results").iterdir()}

    cluster.rank(logs[:2])
    first = cluster.tune(logs[:2])
    done = stamps()
    assert len(done) == 4
    assert cluster.tune(logs[:2]).record == first.record
    assert len(cluster.rank([*logs[:2], logs[3]]).rows) == 3
    assert done.items() < stamps().items()
    assert len(stamps()) == 5

    logs[0].write_text(logs[0].read_text().partition("\n")[0])
    assert cluster.rank(logs[:1]).rows[0].figures["cycles"] == 1
    assert cluster.rank(logs[:1], QUALITY).rows[0].figures["quality_skipped"] == 0


def test_bad_parameters_are_refused_before_any_task(cluster, logs):
    with pytest.raises(tj.Error, match=r"safety\.scale"):
        cluster.rank(logs, {"safety.scale": -1})


def test_the_default_is_a_local_cluster_with_a_bar(logs, capsys):
    with fleet.Cluster(workers=1, progress=True) as local:
        assert local.client.scheduler.address.startswith("tcp://127.0.0.1:")
        assert local.rank(logs[0]).rows[0].figures["cycles"] == 60
    assert "1/1" in capsys.readouterr().err
