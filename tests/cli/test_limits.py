"""Input past the limits of docs/formats/limits.md is refused for its cause, in little memory."""

import os
import resource

import pytest
from bombs import BOMBS


def cap_memory():
    # The address sanitizer reserves terabytes of addresses.
    if "ASAN_OPTIONS" not in os.environ:
        resource.setrlimit(resource.RLIMIT_AS, (1 << 30, 1 << 30))


@pytest.mark.parametrize("name", BOMBS)
def test_it_is_refused_within_a_gibibyte(trajudge, tmp_path, name):
    make, cause = BOMBS[name]
    process = trajudge(*make(tmp_path / "bomb"), status=2, preexec_fn=cap_memory)
    assert cause in (process.stderr + process.stdout).replace(str(tmp_path), "")
