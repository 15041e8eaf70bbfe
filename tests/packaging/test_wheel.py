"""The Python package in new virtual environments."""

import json
import shutil
import sys
from pathlib import Path

from builds import ROOT, Workshop
from conftest import SHARED

RANK = "import trajudge; print(trajudge.rank('drive.jsonl').cycles[-1]['best'])"


def check_ranking(shop, programs):
    shop.run(programs / "trajudge", "demo", "--log", "drive.jsonl")
    last = shop.run(programs / "trajudge", "rank", "drive.jsonl", "--json").splitlines()[-1]
    assert shop.run(programs / "python", "-c", RANK).strip() == json.loads(last)["best"]


def test_pip_installs_from_git_with_numpy_2(tmp_path):
    shop = Workshop(tmp_path)
    source = shop.copy_source()
    programs = shop.new_environment(f"git+file://{source}", "numpy>=2")
    shop.check_cache()
    shutil.rmtree(source)
    check_ranking(shop, programs)


def test_a_wheel_brings_its_libraries_and_passes_the_tests_with_numpy_1(tmp_path):
    shop = Workshop(tmp_path)
    source = shop.copy_source()
    shop.run(sys.executable, "-m", "pip", "wheel", "--no-deps", source)
    shop.check_cache()
    tools = f"{Path(sys.executable).parent}:{shop.environment['PATH']}"
    shop.run(sys.executable, "-m", "auditwheel", "repair", *tmp_path.glob("*.whl"), PATH=tools)
    (wheel,) = tmp_path.glob("wheelhouse/*manylinux*.whl")
    shutil.rmtree(source)

    programs = shop.new_environment(f"{wheel}[all]", "numpy==1.26.*", "pytest")
    check_ranking(shop, programs)
    (extension,) = tmp_path.glob("venv/lib/*/site-packages/trajudge/_core*.so")
    assert extension.with_name("py.typed").exists()
    libraries = shop.run("ldd", extension).splitlines()
    for name in ("libtbb", "libsimdjson", "libzstd"):
        assert [line for line in libraries if name in line and "trajudge.libs" in line], name

    tests = ROOT / "tests/python"
    variables = {"TRAJUDGE_PROGRAM": programs / "trajudge", "TRAJUDGE_SHARED_DIR": SHARED}
    assert " passed" in shop.run(programs / "python", "-m", "pytest", tests, **variables)
