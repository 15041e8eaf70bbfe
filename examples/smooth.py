"""Smooths a jittery joint within its limits, first as a whole and then as it arrives."""

import numpy as np

import trajudge

t = np.arange(300) / 100
q = np.sin(5 * t) + np.random.default_rng(1).normal(0, 0.01, 300)

result = trajudge.smooth(t, q, lower=-0.95, upper=0.95)
before, after = (trajudge.roughness(t, joint).peak_jerk[0] for joint in (q, result.joints))
print(f"At {result.cutoff_hz:.1f} Hz, peak jerk falls from {before:.0f} to {after:.0f} rad/s³")

stream = trajudge.StreamingSmoother(1, rate=100, cutoff=4, lag=10)
for k in range(len(t)):
    frame = stream.push(t[k], [q[k]])
    if frame and k % 100 == 10:
        print(f"At {frame[0]:.1f} s: {frame[1][0]:.3f} rad")
