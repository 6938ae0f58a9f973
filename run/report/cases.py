"""Rows gathered into cases, over repeats and over hosts with the same hardware."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import TypeVar

from .rows import Row
from .words import count, natural

Item = TypeVar("Item")
Key = TypeVar("Key", bound=Hashable)

SIZES = ("tiny", "small", "medium", "large")
DWARFS = ("dense", "sparse", "spectral", "nbody", "grid", "monte_carlo", "graph")
BASICS = "basics"  # measures the machine, and is no dwarf


def grouped(items: Iterable[Item], key: Callable[[Item], Key]) -> dict[Key, list[Item]]:
    groups: dict[Key, list[Item]] = {}
    for item in items:
        groups.setdefault(key(item), []).append(item)
    return groups


def in_turn(items: Iterable[Item], key: Callable[[Item], Key]) -> list[Item]:
    """The first item of each kind, then the second of each, and so on."""
    turns = [pair for kind in grouped(items, key).values() for pair in enumerate(kind)]
    return [item for _, item in sorted(turns, key=lambda pair: pair[0])]


def typical(rows: list[Row]) -> Row:
    """Of repeats, the one with the median time: a real row, whose figures all belong together."""
    timed = [row for row in rows if row.timed]
    if not timed:
        return max(rows, key=lambda row: row.failed)
    ordered = sorted([row for row in timed if row.speedup] or timed, key=lambda row: row.run_s)
    return ordered[len(ordered) // 2]


def fastest(rows: Iterable[Row]) -> Row | None:
    return min((row for row in rows if row.timed), key=lambda row: row.run_s, default=None)


@dataclass
class Case:
    """One case on one kind of machine, with one count of ranks and threads and one cache policy."""

    machine: str
    rows: list[Row]

    @cached_property
    def sample(self) -> Row:
        """A row to describe the case by."""
        return next((row for row in self.rows if row.timed), self.rows[0])

    @cached_property
    def repeats(self) -> dict[str, list[Row]]:
        return grouped(self.rows, lambda row: row.variant)

    @cached_property
    def variants(self) -> list[Row]:
        """A row for each variant: the CPU's, the rungs in order, and the GPU's libraries."""
        rows = [typical(repeats) for repeats in self.repeats.values()]
        return sorted(rows, key=lambda row: (not row.on_cpu, row.role == "library", natural(row.variant)))

    @property
    def best_cpu(self) -> Row | None:
        return fastest(row for row in self.variants if row.on_cpu)

    @property
    def best_rung(self) -> Row | None:
        return fastest(row for row in self.variants if not row.on_cpu and row.role == "rung")

    @property
    def best_without_tensor_cores(self) -> Row | None:
        rungs = (row for row in self.variants if not row.on_cpu and row.role == "rung")
        return fastest(row for row in rungs if "tensor" not in row.variant)

    @property
    def best_library(self) -> Row | None:
        return fastest(row for row in self.variants if not row.on_cpu and row.role == "library")

    @property
    def weight(self) -> tuple[bool, bool, int, bool, int, float, bool]:
        """The heaviest case of a workload stands for it."""
        row, rung = self.sample, self.best_rung
        size = SIZES.index(row.size) if row.size in SIZES else -1
        is_full = row.precision != "bf16"  # in which the CPU has no unit of its own to use
        return (bool(rung and rung.speedup), bool(rung), size, not row.warm, row.threads, row.items, is_full)

    @property
    def conditions(self) -> str:
        row = self.sample
        ranks = f"{count(row.ranks, 'rank')} of " if row.distributed else ""
        return f"{self.machine}; {ranks}{count(row.threads, 'thread')}" + (
            "; warm caches" if row.warm else ""
        )


def gather(rows: list[Row]) -> list[Case]:
    """In the order of the dwarfs."""
    # A run of CPU variants alone does not look for a GPU. It still belongs to the machine that has one.
    cards = grouped((row for row in rows if row.gpu), lambda row: row.host)
    gpus = {host: {row.gpu for row in seen} for host, seen in cards.items()}

    def machine_of(row: Row) -> str:
        known = gpus.get(row.host, set())
        gpu = row.gpu or (min(known) if len(known) == 1 else "")
        return " and ".join(name for name in (gpu, row.cpu) if name) or "an unnamed machine"

    def order(case: Case) -> tuple[int, str, str]:
        row = case.sample
        place = DWARFS.index(row.dwarf) if row.dwarf in DWARFS else len(DWARFS) + (row.dwarf == BASICS)
        return (place, row.dwarf, row.workload)

    groups = grouped(
        rows,
        lambda row: (
            machine_of(row),
            (row.workload, row.case_id, row.threads, row.warm),
            (row.ranks, row.scaling) if row.distributed else None,
        ),
    )
    return sorted((Case(key[0], members) for key, members in groups.items()), key=order)


def single(cases: Iterable[Case]) -> list[Case]:
    """Those that have a time, and that one process ran."""
    return [case for case in cases if case.sample.timed and not case.sample.distributed]


def by_workload(cases: Iterable[Case]) -> list[list[Case]]:
    """The cases of each workload on each machine, the heaviest first."""
    groups = grouped(cases, lambda case: (case.sample.workload, case.machine))
    return [sorted(group, key=lambda case: case.weight, reverse=True) for group in groups.values()]


def principal(cases: Iterable[Case]) -> list[Case]:
    """One case for each workload and machine."""
    return [group[0] for group in by_workload(single(cases))]
