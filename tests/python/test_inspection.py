"""trajudge.inspect."""

import pickle

import pytest

import trajudge as tj


@pytest.fixture
def log(tmp_path):
    path = tmp_path / "log.csv"
    path.write_text("t,vx\n" + "".join(f"{k / 20},{0.1 * (-1) ** (k // 6)}\n" for k in range(120)))
    return path


def test_findings_contents_and_report(log, tmp_path):
    inspection = tj.inspect(log, report=tmp_path / "page.html")
    worst = inspection.findings[0]
    assert (worst.severity, worst.arguments) == ("problem", ["trajudge", "oscillation", str(log)])
    assert (inspection.kind, inspection.contents["columns"][1]["greatest"]) == ("table", 0.1)
    assert worst.text in repr(pickle.loads(pickle.dumps(inspection)))
    assert worst.text in (tmp_path / "page.html").read_text(encoding="utf-8")


def test_the_report_never_replaces_the_file(log):
    with pytest.raises(tj.Error, match="would overwrite"):
        tj.inspect(log, report=log)
