"""Adds a check of one's own to the validator: no reversing faster than a walk."""

import trajudge

reversing = trajudge.Check(lambda points: -points.v, limit=2, risk="high_caution", unit="m/s")
validator = trajudge.Validator(checks={"reversing": reversing})

result = validator.validate(t=[0, 1], x=[[0, -3]], y=[[0, 0]], yaw=[[0, 0]], v=[[-3, -3]])
for finding in result.findings:
    print(f"{finding.check}: {finding.value:g} {finding.unit}")
