"""A planner that keeps changing its mind, held steady by the oscillation critic."""

import trajudge

PERIOD = 0.1  # s

critic = trajudge.OscillationCritic()
x = 0.0
for cycle in range(10):
    critic.prepare((x, 0, 0), cycle * PERIOD)

    vx = 0.1 if cycle % 2 == 0 else -0.1
    if critic.score((vx, 0, 0))[0] < 0:
        print(critic.bans[0])
        vx = -vx

    critic.debrief((vx, 0, 0))
    x += vx * PERIOD
print(f"The robot ends at x = {x:g} m")
