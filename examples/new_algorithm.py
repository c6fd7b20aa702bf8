"""Invents an all-reduce for a mesh with a broken link, then verifies, compares, animates and exports it.

It writes detour.html and detour.xml into the working folder.
"""
from collections.abc import Iterator

import collsim


def tours(group: collsim.Group, tour: list[int]) -> Iterator[list[int]]:
    """The ways to go on from `tour`, visit every rank once, and come back, with no relay."""
    if len(tour) == len(group) and tour[0] in group.neighbours(tour[-1]):
        yield tour
    for rank in group.neighbours(tour[-1]):
        if rank not in tour:
            yield from tours(group, [*tour, rank])


@collsim.algorithm("all-reduce")
def detour(group: collsim.Group) -> collsim.Schedule:
    """A ring of working links, which carries half of the data each way."""
    ring, n = next(tours(group, [0]), None), len(group)
    if ring is None:
        raise collsim.DoesNotApply("no ring of links joins the ranks")
    schedule = collsim.Schedule(slots=2 * n)
    for way, order in enumerate([ring, ring[::-1]]):
        for step in range(2 * (n - 1)):
            send = schedule.reduce if step < n - 1 else schedule.copy  # Sum each slot, and then share it.
            for place, rank in enumerate(order):
                send(step, rank, order[(place + 1) % n], way * n + (place - step) % n, lane=way)
    return schedule


def main() -> None:
    mesh = collsim.Topology(extends="full-mesh", name="broken-mesh", cut=["0:1"])
    print(collsim.verify(mesh, schedule=detour))
    comparison = collsim.compare(mesh, algorithm=[detour, "ring", "multi-ring"], size=["64K", "64M"])
    print(comparison)
    comparison.to_html("detour.html")
    collsim.export(mesh, algorithm=detour, output="detour.xml")


if __name__ == "__main__":
    main()
