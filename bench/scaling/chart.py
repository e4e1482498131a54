"""chart.py TOOL OUTPUT.svg times a step of each system at several sizes on one thread, and draws the chart."""

import json
import math
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

Scene = dict[str, Any]
Point = tuple[float, float]  # a size, and milliseconds

GUARD = """<root BTCPP_format="4"><BehaviorTree ID="Guard"><ReactiveFallback>
<Sequence><CanSeeTarget/><FaceTarget/><Wait/></Sequence><Sequence><Wander/><Wait seconds="2" spread="2"/></Sequence>
</ReactiveFallback></BehaviorTree></root>"""
LEFT, RIGHT, TOP, BOTTOM = 70, 690, 20, 350
SIZE_POWERS, TIME_POWERS = range(3, 7), range(-3, 4)


def flock(count: int) -> Scene:
    """About 20 neighbors each."""
    half = (count * 4.19 / 20) ** (1 / 3) / 2
    box = [[-half] * 3, [half] * 3]
    weights = {"cohesion": 0, "alignment": 0.01, "home": 0}
    return {"flocks": {"all": {"count": count, "spawn": {"box": box}, "speed": 0.01, "weights": weights}}}


def fire(count: int) -> Scene:
    """A calm front, in rings on an 8 km map. It runs both ways, with about 26 cells burning behind each meter."""
    rings = math.ceil(count / 60000)
    radius = count / 52 / (2 * math.pi) / rings
    lit = [
        {"at": 0, "ignite": {"ring": [600 + 900 * (ring % 8), 600 + 900 * (ring // 8)], "radius": radius}}
        for ring in range(rings)
    ]
    return {"terrain": {"size": [8000, 8000]}, "materials": {"fuel": {}}, "fire": {"ground": "fuel"}, "timeline": lit}


def agents(count: int) -> Scene:
    """They wander and wait, 10 m apart, and look out for one target."""
    side = 10 * math.sqrt(count)
    guards = {"count": count, "spawn": {"rect": [[0, 0], [side, side]]}, "tree": "guard.xml", "target": "player"}
    return {"terrain": {"size": [side, side]}, "agents": {"player": {"position": [side / 2, side / 2]}, "all": guards}}


def measure(tool: str, scene: Scene, settling: int) -> dict[str, Any]:
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "guard.xml").write_text(GUARD)
        Path(folder, "scene.yaml").write_text(json.dumps(scene))
        run = [str(Path(tool).resolve()), "run", "scene.yaml", "--threads", "1", "--json"]
        subprocess.run(
            [*run, "--steps", str(settling), "--save", "settled"], cwd=folder, check=True, capture_output=True
        )
        done = subprocess.run([*run, "--steps", "60", "--load", "settled"], cwd=folder, check=True, capture_output=True)
    report: dict[str, Any] = json.loads(done.stdout)
    return report


def place(point: Point) -> Point:
    across = (math.log10(point[0]) - SIZE_POWERS[0]) / (len(SIZE_POWERS) - 0.9)
    up = (math.log10(point[1]) - TIME_POWERS[0]) / (len(TIME_POWERS) - 1)
    return round(LEFT + (RIGHT - LEFT) * across, 1), round(BOTTOM - (BOTTOM - TOP) * up, 1)


def axes() -> list[str]:
    parts = [
        f'<text x="{(LEFT + RIGHT) / 2}" y="{BOTTOM + 42}" text-anchor="middle">How many</text>',
        f'<text transform="translate(16 {(TOP + BOTTOM) / 2}) rotate(-90)" text-anchor="middle">ms a step</text>',
    ]
    for power in SIZE_POWERS:
        x, _ = place((10**power, 1))
        parts += [
            f'<path d="M{x} {TOP}V{BOTTOM}" stroke="#ddd"/>',
            f'<text x="{x}" y="{BOTTOM + 20}" text-anchor="middle">{10**power:,}</text>',
        ]
    for power in TIME_POWERS:
        _, y = place((1, 10**power))
        parts += [
            f'<path d="M{LEFT} {y}H{RIGHT}" stroke="#ddd"/>',
            f'<text x="{LEFT - 8}" y="{y + 4}" text-anchor="end">{10**power:,g}</text>',
        ]
    return parts


def line(name: str, color: str, points: list[Point]) -> list[str]:
    places = [place(point) for point in points]
    path = " ".join(f"{x},{y}" for x, y in places)
    return [
        f'<polyline points="{path}" fill="none" stroke="{color}" stroke-width="2.5"/>',
        *(f'<circle cx="{x}" cy="{y}" r="3.5" fill="{color}"/>' for x, y in places),
        f'<text x="{places[-1][0] + 10}" y="{places[-1][1] - 8}" fill="{color}" font-weight="bold">{name}</text>',
    ]


def main() -> None:
    parts = axes()
    sizes = [1100, 3000, 10000, 30000, 100000, 300000, 1000000]
    for name, color, make, settling, (section, key) in [
        ("Flock members", "#1673b1", flock, 1, ("flocks", "members")),
        ("Agents", "#2b8a3e", agents, 180, ("agents", "count")),
        ("Burning cells", "#d9480f", fire, 420, ("fire", "burning")),
    ]:
        reports = [measure(sys.argv[1], make(size), settling) for size in sizes[: 5 if make is agents else None]]
        points = [(report[section][key], report["step_ms"]["mean"]) for report in reports]
        print(f"{name}: " + ", ".join(f"{size:,} in {cost:.3f} ms" for size, cost in points))
        parts += line(name, color, [point for point in points if point[0] >= 10 ** SIZE_POWERS[0]])
    head = '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 800 400" font-family="sans-serif" font-size="13">'
    Path(sys.argv[2]).write_text(
        "\n".join([head, '<rect width="800" height="400" fill="#fff"/>', *parts, "</svg>", ""])
    )


if __name__ == "__main__":
    main()
