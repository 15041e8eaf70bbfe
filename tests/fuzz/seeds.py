"""usage: seeds.py FOLDER. Writes each fuzzer's first inputs to FOLDER/NAME/."""

import sys
import tempfile
from pathlib import Path

sys.path.append(str(Path(__file__).parents[1] / "cli"))

import bag_seeds
import file_seeds

MAKERS = {
    "arrays": file_seeds.arrays,
    "bag": bag_seeds.bags,
    "commonroad": file_seeds.scenarios,
    "jsonl": file_seeds.json_lines,
    "lanelet": file_seeds.lanelet_maps,
    "map": file_seeds.maps,
    "messages": bag_seeds.messages,
    "parameters": file_seeds.parameters,
    "sqlite": bag_seeds.databases,
    "table": file_seeds.tables,
    "urdf": file_seeds.robots,
}


def joined(seed):
    """A seed is text, bytes or a list of such parts."""
    parts = seed if isinstance(seed, list) else [seed]
    return b"\n-8<-\n".join(part.encode() if isinstance(part, str) else part for part in parts)


if __name__ == "__main__":
    for name, make in MAKERS.items():
        folder = Path(sys.argv[1], name)
        folder.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory() as scratch:
            for number, seed in enumerate(make(Path(scratch))):
                (folder / f"seed-{number}").write_bytes(joined(seed))
