"""The README's table and figure, from the results of one machine."""

from __future__ import annotations

import re
from pathlib import Path

from .cases import BASICS, Case, principal
from .files import Refusal, make_folder, write_whole
from .render import render
from .sections.summary import chart_of, gains_of, handicap_text, headline, speedup_of
from .words import count, figure, seconds, some

BEGIN, END = "<!-- results: begin -->", "<!-- results: end -->"
FIGURE = "docs/speedup.svg"  # from the README's folder


def markdown(text: str) -> str:
    """So that it shows as it is. An underscore within a word needs nothing."""
    return re.sub(r"[\\`*\[\]<>|&~$]|(?<![a-z0-9])_|_(?![a-z0-9])", lambda found: "\\" + found[0], text)


def table_lines(cases: list[Case], top: Path) -> list[str]:
    lines = [
        "| dwarf | workload | case | best CPU | best rung | speedup | with transfers | x library |",
        "|---|---|---|--:|--:|--:|--:|--:|",
    ]
    for case in cases:
        rung = case.best_rung
        if not rung or not rung.speedup:
            continue
        name, folder = markdown(rung.workload), f"dwarfs/{rung.dwarf}/{rung.workload}"
        linked = re.fullmatch(r"[\w/]+", folder) and (top / folder).is_dir()
        cells = [
            markdown(rung.dwarf),
            f"[{name}]({folder})" if linked else name,
            markdown(rung.title.removeprefix(rung.workload).strip()),
            seconds(rung.speedup.over_s),
            seconds(rung.run_s),
            figure(rung.speedup.resident),
            figure(rung.speedup.with_transfers),
            f"{rung.x_library:.2f}" if rung.x_library else "",
        ]
        lines.append(f"| {' | '.join(cells)} |")
    return lines


def tensor_remarks(cases: list[Case]) -> list[str]:
    """A library may leave the tensor cores alone, and a reader should know what is set against what."""
    remarks = []
    for case in cases:
        best, plain = case.best_rung, case.best_without_tensor_cores
        if best and plain and best is not plain:
            against = f", or {plain.x_library:.2f} x library" if plain.x_library else ""
            remarks.append(
                f"The best rung of {best.workload} uses tensor cores; "
                f"the best without them takes {seconds(plain.run_s)}{against}."
            )
    return remarks


def rewrite_readme(path: Path, all_cases: list[Case]) -> None:
    """Replaces what lies between the markers, and writes the figure. Every refusal comes before both."""
    try:
        text = path.read_bytes().decode(errors="surrogateescape")
    except OSError as error:
        raise Refusal(f"{path}: cannot be read: {error.strerror}") from error
    if text.count(BEGIN) != 1 or text.count(END) != 1 or text.index(END) < text.index(BEGIN):
        raise Refusal(f"{path}: needs a line {BEGIN} and then a line {END}, once each, around the table")
    cases = [case for case in principal(all_cases) if speedup_of(case) and case.sample.dwarf != BASICS]
    if not cases:
        raise Refusal(
            "the README's table needs speedups, and no dwarf here has a CPU variant and a rung in one run"
        )
    machines = list(dict.fromkeys(case.machine for case in cases))
    if len(machines) > 1:
        raise Refusal(f"the README's table is of one machine, and these results hold: {'; '.join(machines)}")

    gains = gains_of(cases)
    threads = some(count(case.sample.threads, "thread") for case in cases)
    warm = " and warm caches" if any(case.sample.warm for case in cases) else ""
    failures = sum(row.failed for case in all_cases for row in case.rows)
    remarks = [headline(gains), handicap_text(cases), *tensor_remarks(cases)]
    remarks.append(f"{count(failures, 'row')} failed." if failures else "")
    block = [
        BEGIN,
        markdown(f"Measured on {machines[0]}, with {threads}{warm}:"),
        "",
        *table_lines(cases, path.parent),
        "",
        markdown(" ".join(filter(None, remarks))),
        "",
        f"![The speedup of each dwarf]({FIGURE})",
        END,
    ]
    picture = render(chart_of(machines[0], gains), "svg", titled=True)
    make_folder((path.parent / FIGURE).parent)
    write_whole(path.parent / FIGURE, picture)
    newline = "\r\n" if "\r\n" in text else "\n"
    text = text[: text.index(BEGIN)] + newline.join(block) + text[text.index(END) + len(END) :]
    write_whole(path, text.encode(errors="surrogateescape"))
