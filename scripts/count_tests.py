"""Prints the totals of JUnit files. Usage: count_tests.py FILE.xml..."""

import sys
from collections import Counter
from xml.etree import ElementTree


def outcome(case: ElementTree.Element) -> str:
    if case.find("failure") is not None or case.find("error") is not None:
        return "failed"
    skipped = case.find("skipped")
    if skipped is None:
        return "passed"
    # CTest also files a test that it could not start under "skipped".
    not_started = case.get("status") == "notrun" and "SKIP" not in skipped.get("message", "")
    return "failed" if not_started else "skipped"


def main(files: list[str]) -> None:
    totals = Counter(
        outcome(case) for file in files for case in ElementTree.parse(file).iter("testcase")
    )
    if totals["skipped"]:
        print(f"{totals['skipped']} skipped")
    print(f"{totals['passed']} passed, {totals['failed']} failed")


if __name__ == "__main__":
    main(sys.argv[1:])
