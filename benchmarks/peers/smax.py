"""SMAX, from jaxmarl, against its scripted enemy. It runs in a process of its own, on one core.

JAX has no setting that keeps all of its threads to one core, so the process is pinned to one. For
each line that it reads, it prints the CPU seconds of one agent's step.
"""

import os
import sys
import time


def main(name: str, fights: int, steps: int) -> None:
    os.sched_setaffinity(0, {min(os.sched_getaffinity(0))})
    os.environ["JAX_PLATFORMS"] = "cpu"
    readings = os.fdopen(os.dup(1), "w")
    os.dup2(os.open(os.devnull, os.O_WRONLY), 1)  # jaxmarl prints as it is imported.
    import jax
    from jaxmarl import make
    from jaxmarl.environments.smax import map_name_to_scenario

    env = make("HeuristicEnemySMAX", scenario=map_name_to_scenario(name))
    choices = env.action_space(env.agents[0]).n

    @jax.jit
    def step(key, state):
        key, for_actions, for_fights = jax.random.split(key, 3)
        drawn = jax.random.randint(for_actions, (env.num_agents, fights), 0, choices)
        actions = dict(zip(env.agents, drawn, strict=True))
        keys = jax.random.split(for_fights, fights)
        seen, state, reward, done, _ = jax.vmap(env.step)(keys, state, actions)
        masks = jax.vmap(env.get_avail_actions)(state)
        # What is not returned is not computed. The arena gives its critic's state only on request.
        return key, state, ([seen[agent] for agent in env.agents], masks, reward, done)

    key = jax.random.PRNGKey(0)
    _, state = jax.jit(jax.vmap(env.reset))(jax.random.split(key, fights))
    for _ in range(3):  # It compiles, and may do so again once the state's types have settled.
        key, state, _ = jax.block_until_ready(step(key, state))
    for _ in sys.stdin:
        began = time.process_time()
        for _ in range(steps):
            key, state, results = step(key, state)
        jax.block_until_ready(results)
        seconds = time.process_time() - began
        print(seconds / (steps * fights * env.num_agents), file=readings, flush=True)


if __name__ == "__main__":
    main(sys.argv[1], *map(int, sys.argv[2:]))
