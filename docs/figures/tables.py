"""Writes the tables of docs/performance.md from docs/results.jsonl; with --check, only compares them."""

from __future__ import annotations

import argparse
import json
import re
import shlex
import sys
from pathlib import Path
from typing import Any

TOP = Path(__file__).resolve().parents[2]
sys.path.insert(0, str(TOP / "run"))

from report.words import seconds  # noqa: E402

Record = dict[str, Any]
Case = dict[str, Record]  # by variant

WITH_A_PAGE_OF_THEIR_OWN = ("pnorm", "sync")
CEILINGS = (
    ("read, copy, triad", "read copy triad", "gb_s", "GB/s"),
    ("f32, f64", "f32 f64", "gflop_s", "GFLOP/s"),
    ("tensor f64, tf32, bf16", "tensor_f64 tensor_tf32 tensor_bf16", "gflop_s", "GFLOP/s"),
    ("upload, pageable and pinned", "upload_pageable upload_pinned", "gb_s", "GB/s"),
    ("download, pageable and pinned", "download_pageable download_pinned", "gb_s", "GB/s"),
    ("launch, queued and synchronized", "launch_queued launch_synchronized", "us", "us"),
)


def figure(value: float) -> str:
    """Three significant digits, zeros included, or the whole number."""
    return f"{value:,.0f}" if value >= 99.95 else f"{value:#.3g}"


def table(headings: list[str], alignment: str, rows: list[list[str]]) -> str:
    rule = "|".join("--:" if side == "r" else "---" for side in alignment)
    lines = [f"| {' | '.join(cells)} |" for cells in (headings, *rows)]
    return "\n".join([lines[0], f"|{rule}|", *lines[1:]])


def read_cases(path: Path) -> list[Case]:
    cases: dict[str, Case] = {}
    for record in map(json.loads, path.read_text().splitlines()):
        if record["status"] == "ok":
            cases.setdefault(record["case_id"], {})[record["variant"]] = record
        elif record["status"] != "skipped":
            sys.exit(f"{path}: {record['workload']} {record['variant']} has the status {record['status']}")
    return list(cases.values())


def first(case: Case) -> Record:
    return next(iter(case.values()))


def time_of(record: Record) -> float:
    return float(record["time"]["run_s"])


def choice_in(command: str) -> set[tuple[str, str]]:
    """The options that choose a case."""
    words = shlex.split(command)
    return {pair for pair in zip(words, words[1:]) if pair[0] in ("--size", "--precision", "--set")}


def case_of(cases: list[Case], arguments: str) -> Case:
    for case in cases:
        record = first(case)
        same_choice = choice_in(record["machine"]["command"]) == choice_in(arguments)
        if same_choice and record["workload"] == arguments.split()[0]:
            return case
    return {}


def measured(case: Case, ours: Record, measure: str) -> tuple[float, str]:
    """A figure and its unit, for a measure of run/headline.txt."""
    if measure == "rate":
        return ours["rate"]["value"], ours["rate"]["unit"]
    if measure == "limit":
        return ours["limit"]["fraction"], "of the limit"
    if measure == "ms":
        return 1000 * time_of(ours), measure
    return time_of(case[measure.removeprefix("x ")]) / time_of(ours), measure


def headline(cases: list[Case]) -> str:
    rows, before = [], ""
    for line in (TOP / "run/headline.txt").read_text().splitlines():
        if not line or line.startswith("#"):
            continue
        arguments, variants, measure, floor, goal = (cell.strip() for cell in line.split("|"))
        case = case_of(cases, arguments)
        heading = "" if arguments == before else f"`{arguments}`"
        before = arguments
        ours = min((case[name] for name in variants.split() if name in case), key=time_of, default=None)
        if not ours:
            rows.append([heading, "", "not measured", floor, goal])
            continue
        value, unit = measured(case, ours, measure)
        sign = -1 if measure == "ms" else 1
        marks = [mark + (", missed" if sign * value < sign * float(mark) else "") for mark in (floor, goal)]
        rows.append([heading, f"`{ours['variant']}`", f"{figure(value)} {unit}", *marks])
    return table(["arguments to `run`", "variant", "figure", "floor", "goal"], "lllrr", rows)


def crossover(cases: list[Case]) -> str:
    sweep = [record for case in cases for record in case.values() if record["size"] != "large"]
    rows = []
    for workload in ("gravity", "barnes_hut"):
        records = [record for record in sweep if record["workload"] == workload]
        name = f"{workload}'s `{records[0]['variant']}`"
        rows.append([name, *(figure(1000 * time_of(record)) for record in records)])
    bodies = [f"{record['params']['n']:,}" for record in records]
    return table(["bodies", *bodies], "l" + "r" * len(bodies), rows)


def remarks(record: Record) -> str:
    holds = {
        "one sample": len(record["time"]["samples_s"]) == 1,
        "noisy": record["time"]["noisy"],
        "throttled": any("throttled" in note for note in record["notes"]),
    }
    return ", ".join(remark for remark in holds if holds[remark])


def ladder(case: Case) -> str:
    sample = first(case)
    on_cpu = [time_of(record) for record in case.values() if record["backend"] == "cpu"]
    rows = [
        [
            f"`{name}`",
            seconds(time_of(record)),
            figure(record["rate"]["value"]),
            f"{record['limit']['fraction']:.0%}" if record["limit"] else "",
            figure(min(on_cpu) / time_of(record)) if on_cpu else "",
            remarks(record),
        ]
        for name, record in case.items()
    ]
    params = " ".join(f"{name}={json.dumps(value)}" for name, value in sample["params"].items())
    link = f"[{sample['workload']}](../dwarfs/{sample['dwarf']}/{sample['workload']})"
    title = f"### {link}: {sample['precision']}\n\n`{params}`".replace('"', "")
    headings = ["variant", "time", sample["rate"]["unit"], "of limit", "speedup", ""]
    return f"{title}\n\n{table(headings, 'lrrrrl', rows)}"


def ladders(cases: list[Case]) -> str:
    order = [first(case)["workload"] for case in cases]
    chosen = [
        case for case in cases if len(case) > 2 and first(case)["workload"] not in WITH_A_PAGE_OF_THEIR_OWN
    ]
    return "\n\n".join(map(ladder, sorted(chosen, key=lambda case: order.index(first(case)["workload"]))))


def ceilings(cases: list[Case]) -> str:
    sides = first(cases[0])["machine"]["ceilings"]
    rows = []
    for title, stems, suffix, unit in CEILINGS:
        names = [f"{stem}_{suffix}" for stem in stems.split()]
        found = [[sides[side][name] for name in names if name in sides[side]] for side in ("cpu", "gpu")]
        rows.append([title, *(", ".join(map(figure, values)) for values in found), unit])
    return table(["ceiling", "CPU", "GPU", ""], "lrrl", rows)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--check", action="store_true")
    check = parser.parse_args().check
    page = TOP / "docs/performance.md"
    cases = read_cases(TOP / "docs/results.jsonl")
    text = old = page.read_text()
    for part in (headline, crossover, ladders, ceilings):
        begin, end = (f"<!-- {part.__name__}: {side} -->" for side in ("begin", "end"))
        found = re.search(f"{begin}.*{end}", text, re.DOTALL)
        if not found:
            sys.exit(f"{page}: needs a line {begin} and then a line {end}")
        text = text.replace(found[0], f"{begin}\n{part(cases)}\n{end}")
    if not check:
        page.write_text(text)
    elif text != old:
        sys.exit(f"{page} differs from the records: run `make figures`")


if __name__ == "__main__":
    main()
