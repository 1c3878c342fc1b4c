"""The manual's pictures, as SVG."""

import itertools
from collections.abc import Iterable, Iterator, Sequence

Point = tuple[float, float]

RANKS = ("#7fb2e0", "#f5b266", "#8fcf9a", "#d9a0cf")  # a colour for each
GREY = "#d8d8d8"


def svg(width: int, height: int, shapes: Iterable[str]) -> str:
    size = f'width="{width}" height="{height}"'
    lines = [
        f'<svg xmlns="http://www.w3.org/2000/svg" {size} viewBox="0 0 {width} {height}"',
        '     font-family="sans-serif" font-size="14" text-anchor="middle">',
        "<!-- Written by scripts/manual. Do not edit. -->",
        f'<rect {size} fill="white"/>',
    ]
    return "\n".join([*lines, *shapes, "</svg>\n"])


def polygon(points: Sequence[Point], fill: str, opacity: float = 1) -> str:
    corners = " ".join(f"{x:.0f},{y:.0f}" for x, y in points)
    return f'<polygon points="{corners}" fill="{fill}" fill-opacity="{opacity}" stroke="#333"/>'


def rectangle(x: float, y: float, width: float, height: float, fill: str, opacity: float = 1) -> str:
    return polygon([(x, y), (x + width, y), (x + width, y + height), (x, y + height)], fill, opacity)


def label(x: float, y: float, text: str, anchor: str = "middle") -> str:
    return f'<text x="{x:.0f}" y="{y:.0f}" text-anchor="{anchor}">{text}</text>'


def cube(left: float, whole: int) -> Iterator[str]:
    """Four ranks' pencils along one axis, a little apart. x runs right, y into the page, and z up."""

    def project(x: float, y: float, z: float) -> Point:
        return left + 130 * x + 62 * y, 205 - 130 * z - 44 * y

    over_rows, over_columns = (axis for axis in range(3) if axis != whole)
    boxes = []
    for row, column in itertools.product((0, 1), repeat=2):
        low, high = [0.0] * 3, [1.0] * 3
        for axis, part in ((over_rows, row), (over_columns, column)):
            low[axis], high[axis] = 0.55 * part, 0.55 * part + 0.45
        boxes.append((low, high, RANKS[2 * row + column]))
    for (x, y, z), (far_x, far_y, far_z), fill in sorted(
        boxes, key=lambda box: (-box[0][1], box[0][2], box[0][0])
    ):
        front = [(x, y, z), (far_x, y, z), (far_x, y, far_z), (x, y, far_z)]
        top = [(x, y, far_z), (far_x, y, far_z), (far_x, far_y, far_z), (x, far_y, far_z)]
        side = [(far_x, y, z), (far_x, far_y, z), (far_x, far_y, far_z), (far_x, y, far_z)]
        for face, shade in ((front, "none"), (top, "white"), (side, "black")):
            corners = [project(*corner) for corner in face]
            yield polygon(corners, fill)
            yield polygon(corners, shade, 0.3 if shade == "white" else 0.12)
    yield label(*project(0.5, 0, -0.14), "x")
    yield label(*project(1.1, 0.5, -0.1), "y")
    yield label(*project(-0.09, 0, 0.5), "z")
    yield label(left + 96, 20, f"{'XYZ'[whole]} pencils: whole along {'xyz'[whole]}")


def key(left: float, y: float) -> Iterator[str]:
    for rank, fill in enumerate(RANKS):
        yield rectangle(left + 90 * rank, y - 12, 14, 14, fill)
        yield label(left + 90 * rank + 20, y, f"rank {rank}", "start")


def pencils() -> str:
    cubes = (shape for whole in range(3) for shape in cube(30 + 280 * whole, whole))
    arrows = (label(x, y, text) for x in (260, 540) for y, text in ((100, "transpose"), (120, "&#8596;")))
    return svg(810, 265, [*cubes, *arrows, *key(230, 255)])


def halos() -> str:
    """Twelve cells by eight, over two ranks by two, with a halo of one cell."""
    cell, shapes = (
        20,
        [label(140, 22, "the whole array"), label(560, 22, "rank 0's array, if both axes are periodic")],
    )

    def owner(i: int, j: int) -> str:
        return RANKS[2 * (i % 12 // 6) + j % 8 // 4]

    for i, j in itertools.product(range(12), range(8)):
        shapes.append(rectangle(20 + cell * i, 180 - cell * j, cell, cell, owner(i, j)))
    for i, j in itertools.product(range(-1, 7), range(-1, 5)):
        is_own = 0 <= i < 6 and 0 <= j < 4
        x, y = 440 + cell * i + 6 * ((i > 5) - (i < 0)), 140 - cell * j - 6 * ((j > 3) - (j < 0))
        shapes.append(rectangle(x, y, cell, cell, owner(i, j), 1 if is_own else 0.55))
    shapes += [
        rectangle(468, 109, 64, 22, "white"),
        label(500, 125, "interior"),
        label(337, 112, "halo update"),
        label(337, 132, "&#8594;"),
    ]
    shapes += [
        label(600, 112, "the halo has copies of", "start"),
        label(600, 130, "its neighbours' cells", "start"),
    ]
    return svg(770, 240, [*shapes, *key(200, 230)])


def fusion() -> str:
    """The passes of a product under the 2/3 rule. Each bar is what a pass writes, as a share of the grid."""
    back, forward = [("back z", 4 / 9), ("back y", 2 / 3)], [("forward y", 4 / 9), ("forward z", 8 / 27)]
    rows = {
        "two FFTs and a loop": [*back, ("back x", 1), ("multiply", 1), ("forward x", 2 / 3), *forward],
        "one product plan": [*back, ("back x, multiply and forward x", 2 / 3), *forward],
    }
    shapes = []
    for row, (name, passes) in enumerate(rows.items()):
        base, x = 120 + 140 * row, 20.0
        total = sum(share for _, share in passes)
        shapes.append(
            label(x, base - 95, f"{name}: {len(passes)} passes, which write {total:.1f} grids", "start")
        )
        for text, share in passes:
            width = 290 if "," in text else 90
            shapes.append(
                rectangle(x, base - 80 * share, width, 80 * share, RANKS[1] if "multiply" in text else GREY)
            )
            shapes.append(label(x + width / 2, base + 18, text))
            x += width + 10
    return svg(730, 295, shapes)
