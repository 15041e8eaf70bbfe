"""The code that the docs show."""

import re
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]


def code_blocks(page, language):
    text = "".join(path.read_text(encoding="utf-8") for path in ROOT.glob(page))
    return re.findall(rf"^```{language}\n(.*?)^```$", text, re.MULTILINE | re.DOTALL)
