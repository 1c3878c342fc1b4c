import gc
import pickle
import re

import numpy as np
import penna
import pytest
from conftest import DEVICE, on_host, random_array

SHAPE = (8, 8, 4)


def raises(words, kind=penna.ArgumentError):
    return pytest.raises(kind, match=re.escape(words))


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"shape": (8, 8.5, 4)}, "shape[1] is 8.5"),
        ({"shape": 8}, "two or three axes"),
        ({"halo": 2**32 + 1}, "halo is 4294967297"),
        ({"halo": (1, 1)}, "halo has 2 items"),
        ({"periodic": "no"}, "periodic is 'no'"),
        ({"ranks": 4}, "a number for each of 2"),
        ({"axis": 3}, "axis is 3"),
        ({"tune": {"ftt": 1}}, "'ftt', and must be one of 'fft'"),
    ],
)
def test_one_ranks_wrong_layout_is_every_ranks_error(context, options, words):
    with raises(words) as caught:
        context.pencils(**{"shape": SHAPE, **(options if context.rank == context.size - 1 else {})})
    assert str(caught.value).startswith(f"on rank {context.size - 1}: pencils: ")
    assert str(pickle.loads(pickle.dumps(caught.value))) == str(caught.value)


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"dtype": "i4"}, "must be one of float32"),
        ({"dtype": "f9"}, "f9"),
        ({"norm": "unitary"}, "norm is 'unitary'"),
        ({"kinds": ("fft", "dct", "fft")}, "kinds[1] is 'dct'"),
        ({"dealias": 1.5}, "dealias is 1.5"),
        ({"backend": "pgas\0"}, "no NUL"),
        ({"backend": "pigeon"}, "pigeon"),
    ],
)
def test_one_ranks_wrong_plan_is_every_ranks_error(context, options, words):
    with raises(words):
        context.pencils(SHAPE).fft(**(options if context.rank == context.size - 1 else {}))


def test_one_ranks_wrong_array_is_every_ranks_error_and_the_plan_goes_on(context, arrays):
    mesh, whole = context.pencils(SHAPE), random_array(1, SHAPE)
    fft, u = mesh.fft(), arrays.part(mesh, whole)
    mistakes = {
        "this rank's part is": u[1:],
        "holds float32, and must hold float64": arrays.part(mesh, whole.astype("f4")),
        "not contiguous": arrays.part(mesh, whole).repeat(*((1, 1, 2) if arrays.name == "torch" else (2, 2)))[
            ..., ::2
        ],
        "a float is not an array": 1.0,
        "has no fields": arrays(np.zeros((0, *mesh.shape))),
    }
    for words, wrong in mistakes.items():
        with raises(words):
            fft.forward(wrong if context.rank == context.size - 1 else u)
    if context.size > 1:
        with raises("disagree"):
            fft.forward([u, u] if context.rank == 0 else u)
        with raises("disagree"):
            context.pencils(SHAPE, periodic=context.rank == 0)
    context.synchronize()
    arrays.expect_part(fft.spectrum, fft.forward(u), np.fft.rfftn(whole), 1e-14)


def test_arrays_that_are_read_only_or_elsewhere(context):
    mesh = context.pencils(SHAPE, halo=1)
    u = np.ones(mesh.shape)
    u.flags.writeable = False
    with raises("read-only" if DEVICE == "cpu" else "is on the host, and the context on GPU"):
        mesh.halo().update(u)
    if DEVICE == "cpu":
        assert mesh.sum(u) == np.prod(SHAPE)


def test_without_check_calls_all_ranks_hear_at_synchronize(usual):
    with penna.Context(device=DEVICE, check_calls=False) as context:
        mesh, is_wrong = context.pencils(SHAPE, halo=1), context.rank == 0
        halo, message = mesh.halo(), ""
        try:
            halo.update(usual(np.zeros(3 if is_wrong else mesh.shape)))
        except penna.Error as error:
            message = str(error)
        assert not is_wrong or "has the shape (3,)" in message
        with raises("on rank 0"):
            context.synchronize()
        with raises("float32" if is_wrong else "fields"):
            halo.update(usual(np.zeros((3, *mesh.shape), "f4" if is_wrong else "f8")))
        with raises("on rank 0"):
            context.synchronize()
        mesh.halo(fields=3).update(mesh.zeros(fields=3))
        context.synchronize()


def test_a_wrong_context(context):
    with raises("device is 'gpu'"):
        penna.Context(device="gpu" if context.rank == 0 else DEVICE)
    with raises("heap_limit", penna.NoMemoryError), penna.Context(device=DEVICE, heap_limit=2**24) as small:
        small.pencils((512, 512, 512)).empty()
    with raises("the context is closed"):
        small.pencils(SHAPE)


def test_a_start_needs_its_finish_and_keeps_its_arrays(context):
    mesh = context.pencils(SHAPE, halo=1, periodic=True)
    halo = mesh.halo()
    with raises("not been started"):
        halo.finish()
    halo.start(mesh.zeros())
    used = context.heap_used
    with raises("not finished"):
        halo.start(mesh.zeros())
    assert context.heap_used > used
    halo.finish()


def test_the_heap_frees_an_array_only_once_all_ranks_have_dropped_it(context, arrays):
    mesh = context.pencils(SHAPE)
    kept = [mesh.zeros(library=arrays.name)[1:]]
    used = context.heap_used
    if context.rank > 0:
        kept.clear()
        gc.collect()  # on some ranks only, which would hang if it were collective
    kept.append(mesh.zeros())
    assert context.heap_used > used
    kept.clear()
    for _ in range(3):
        mesh.zeros()
    assert context.heap_used == used


def test_plans_that_are_dropped_do_not_pile_up(context):
    mesh, used = context.pencils(SHAPE), []
    for _ in range(5):
        mesh.transpose(0)
        mesh.fft().spectrum.zeros()
        used.append(context.heap_used)
    assert used[2] == used[4]


def test_heap_arrays_outlive_their_context_and_are_then_unmapped(arrays):
    def mappings():
        with open("/proc/self/maps") as lines:
            return sum("memfd" in line and "penna" in line for line in lines)

    gc.collect()
    before = mappings()
    with penna.Context(device=DEVICE) as context:
        small, large = (context.pencils((n, 64, 64)) for n in (4, 512))
        fft, views = small.fft(), [each.zeros(library=arrays.name)[0] for each in (small, small, large)]
    for view in views:
        view += 1
        assert (on_host(view) == 1).all()
    with raises("the context is closed"):
        fft.forward(views[0])
    assert DEVICE == "cuda" or mappings() > before
    del view, views
    gc.collect()
    assert mappings() == before
