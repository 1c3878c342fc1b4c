import itertools

import numpy as np
import penna
import pytest
from conftest import on_host

LENGTHS = np.array([8.0, 3.0, 2.0])


def make_domain(context):
    mesh = context.pencils((16, 6, 4), periodic=(True, True, False))
    low, high = (np.array([getattr(own, end) for own in mesh.slices]) / 2 for end in ("start", "stop"))
    return mesh.domain(lengths=LENGTHS), low, high


def test_particles_that_all_start_on_one_rank_reach_their_owners_and_have_their_ghosts(context, arrays):
    domain, low, high = make_domain(context)
    start = np.random.default_rng(1).uniform([-9, -9, 0], [9, 9, 2], (600, 3))
    wrapped, count = start % LENGTHS, 600 if context.rank == 0 else 0

    positions, tags = domain.migrate(arrays(start[:count]), arrays(np.arange(count)))
    assert sorted(on_host(tags)) == list(np.flatnonzero(((wrapped >= low) & (wrapped < high)).all(axis=1)))
    arrays.expect(positions, wrapped[on_host(tags)], 1e-14)

    assert domain.list_ghosts(positions, 0.7, shifts=False).shifts is None
    scatter = context.scatter(components=3)
    ghosts = scatter.set_lists(len(positions), domain.list_ghosts(positions, 0.7))
    found = on_host(scatter.update(arrays(np.pad(on_host(positions), [(0, ghosts), (0, 0)]))))
    images = np.concatenate(
        [wrapped + LENGTHS * shift for shift in itertools.product((-1, 0, 1), (-1, 0, 1), [0])]
    )
    near = images[((images > low - 0.7) & (images < high + 0.7)).all(axis=1)]
    assert np.allclose(found[np.lexsort(found.T)], near[np.lexsort(near.T)])


def test_migrating_in_place_needs_room(context, usual):
    domain, _, _ = make_domain(context)
    tight, roomy = (usual(np.full((rows, 3), 0.1)) for rows in (5, 5 * context.size))
    if context.size > 1:
        with pytest.raises(penna.NoMemoryError):
            domain.migrate_in_place(5, tight)
    assert domain.migrate_in_place(5, roomy) == (5 * context.size if context.rank == 0 else 0)


def test_index_lists_there_and_back(context, arrays):
    after = (context.rank + 1) % context.size
    scatter = context.scatter("i8")
    assert scatter.set_lists(3, penna.IndexList([after, after], [2, 2], needs=True)) == 2
    values = arrays(10 * context.rank + np.arange(5))
    scatter.start(values)
    scatter.finish()
    arrays.expect(values[3:], [10 * after + 2] * 2)
    arrays.expect(scatter.accumulate(values)[2:], [3 * (10 * context.rank + 2), 0, 0])
    with pytest.raises(penna.ArgumentError, match="a row of three shifts"):
        context.scatter(components=3).set_lists(3, penna.IndexList([0, 0], [1, 2], np.zeros((3, 2))))
    with pytest.raises(penna.ArgumentError, match=r"must be \(5,\) or longer"):
        scatter.update(values[:4])
