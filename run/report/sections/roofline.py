"""The best variant of each workload under the ceilings of its processor."""

from __future__ import annotations

from functools import partial
from statistics import median

from matplotlib.artist import Artist
from matplotlib.axes import Axes

from ..cases import Case, grouped, principal
from ..document import Chart, Legend, Section, Table
from ..plot import BLACK, error_bars, nth_look, rate_of, set_log
from ..rows import Row
from ..words import figure, model


def ceiling(rows: list[Row], *names: str) -> float:
    """The best of those ceilings, as the rows' runs typically measured it; 0 if none did."""
    best = [max(row.ceilings.get(name, 0.0) for name in names) for row in rows]
    return median([value for value in best if value] or [0.0])


def intensity(row: Row) -> float:
    return row.flops / row.bytes


def gflops(row: Row) -> float:
    return 1e-9 * row.flops / row.run_s


def draw(rows: list[Row], order: list[str], bandwidth: float, peaks: dict[str, float], axes: Axes) -> Legend:
    ridges = [peak / bandwidth for peak in peaks.values()]
    set_log(axes, "x", [min(ridges) / 4, max(ridges) * 4, *map(intensity, rows)])
    left, right = axes.get_xlim()
    set_log(axes, "y", [left * bandwidth, *peaks.values(), *map(gflops, rows)])
    legend: list[Artist] = []
    for (name, peak), style in zip(peaks.items(), ("-", "--")):
        corners = [left, peak / bandwidth, right], [left * bandwidth, peak, peak]
        legend += axes.plot(*corners, style, color=BLACK, linewidth=1.2, label=name)
    for row in rows:
        look, span = (
            nth_look(row.workload, order.index(row.workload)),
            rate_of(row).times(gflops(row) / row.rate),
        )
        axes.errorbar([intensity(row)], [span.value], error_bars([span]), fmt="none", ecolor=look.colour)
        legend += axes.plot([intensity(row)], [span.value], look.marker, color=look.colour, label=look.label)
    axes.set(xlabel="arithmetic intensity (FLOP/byte)", ylabel="GFLOP/s")
    axes.grid()
    return legend


def section(cases: list[Case]) -> Section:
    text = (
        "The best rung, or CPU variant, of each workload that counts flops. Intensity is by the model's "
        "bytes, one pass a step, so a variant that moves fewer can stand above the slope."
    )
    part = Section("roofline", "Roofline", [text], most_charts=12)
    best = [
        (case.machine, row) for case in principal(cases) for row in (case.best_rung, case.best_cpu) if row
    ]
    counted = [(machine, row) for machine, row in best if row.flops and row.bytes]
    order = list(dict.fromkeys(row.workload for _, row in counted))  # a workload looks the same in each
    groups = grouped(counted, lambda pair: (pair[0], pair[1].on_cpu, pair[1].precision))
    for (machine, _, precision), members in groups.items():
        rows = [row for _, row in members]
        bandwidth = ceiling(rows, "read_gb_s", "copy_gb_s", "triad_gb_s")
        tensor = "tf32" if precision == "f32" else precision
        plain = "f32" if precision == "bf16" else precision
        peaks = {
            "roof": ceiling(rows, f"{plain}_gflop_s"),
            "tensor roof": ceiling(rows, f"tensor_{tensor}_gflop_s"),
        }
        peaks = {name: peak for name, peak in peaks.items() if peak}
        if not bandwidth or not peaks:
            continue
        roofs = "".join(f"; {name} {figure(peak)} GFLOP/s" for name, peak in peaks.items())
        table = Table(
            ["case", "variant", "FLOP/byte", "GFLOP/s"],
            [[row.title, row.variant, intensity(row), gflops(row)] for row in rows],
        )
        title = f"{model(rows[0].processor)}, {precision}"
        caption = f"{machine}. Memory {figure(bandwidth)} GB/s{roofs}."
        part.charts.append(Chart(title, caption, partial(draw, rows, order, bandwidth, peaks), table))
    return part
