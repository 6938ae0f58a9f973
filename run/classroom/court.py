"""Puts submissions and rungs before the judge, one at a time."""

from __future__ import annotations

import os
import secrets
import tempfile
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from classroom.errors import MachineError
from classroom.processes import Finished, run_limited
from classroom.sandbox import clean_environment, tool
from classroom.workshop import Workshop

MPI_ENVIRONMENT = {
    "OMP_NUM_THREADS": "1",
    "OMPI_MCA_rmaps_base_oversubscribe": "1",
    "PRTE_MCA_rmaps_default_mapping_policy": ":oversubscribe",
    "OMPI_ALLOW_RUN_AS_ROOT": "1",
    "OMPI_ALLOW_RUN_AS_ROOT_CONFIRM": "1",
}
# These may be the machine's doing, and so earn a second try.
PASSING_TROUBLE = ("no usable GPU", "the program crashed: Killed")


@dataclass(frozen=True)
class Ruling:
    status: str  # pass, wrong, failed, timeout, limit or not-run
    case: str
    seconds: float = 0
    reason: str = ""
    printed: str = ""  # by the worker, over all cases of its hearing

    @property
    def passed(self) -> bool:
        return self.status == "pass"


def read_rulings(finished: Finished, cases: Sequence[str]) -> list[Ruling]:
    """A case is in `cases` once for each ruling that is due on it."""
    rows = [line.split("\t") for line in finished.out.splitlines()]
    rulings = [
        Ruling(status, case, float(seconds), reason, finished.err) for status, case, seconds, reason in rows
    ]
    unheard = list((Counter(cases) - Counter(ruling.case for ruling in rulings)).elements())
    if finished.broken_limit:
        return rulings + [Ruling("limit", case, 0, f"stopped: {finished.broken_limit}") for case in unheard]
    if finished.status not in (0, 1):
        raise MachineError(f"the judge ended with status {finished.status}: {finished.err[-500:].strip()}")
    return rulings + [
        Ruling("not-run", case, 0, "not run, since a smaller case never ended") for case in unheard
    ]


class Court:
    """For one track. A party is a worker that was built, or the name of a rung."""

    def __init__(self, workshop: Workshop, track: str, program: Path, secret: int) -> None:
        self.workshop, self.track, self.program, self.secret = workshop, track, program, secret
        self.assignment, self.rubric = workshop.assignment, workshop.rubric
        self.speed = self.rubric.speed[track]

    def test(self, party: Path | str, cases: Sequence[str], ranks: int) -> list[Ruling]:
        return self.hear("test", party, cases, ranks, self.secret)

    def time(self, party: Path | str, case: str) -> Ruling:
        """On values that no process has seen, unless they belong to the shape, as a graph's sources do."""
        return self.hear("bench", party, [case], self.speed.ranks, secrets.randbits(63))[0]

    def time_together(self, rungs: Sequence[str], case: str) -> list[Ruling]:
        """In one process, and on one set of values. None is run after a failure."""
        return self.hear("bench", rungs[0], [case], 1, self.secret, rungs)

    def hear(
        self,
        mode: str,
        party: Path | str,
        cases: Sequence[str],
        ranks: int,
        seed: int,
        rungs: Sequence[str] = (),
    ) -> list[Ruling]:
        rulings = self.hear_once(mode, party, cases, ranks, seed, rungs)
        if any(ruling.reason.startswith(PASSING_TROUBLE) for ruling in rulings):
            return self.hear_once(mode, party, cases, ranks, seed, rungs)
        return rulings

    def hear_once(
        self, mode: str, party: Path | str, cases: Sequence[str], ranks: int, seed: int, rungs: Sequence[str]
    ) -> list[Ruling]:
        launcher = [*tool("MPIRUN"), "-n", str(ranks)] if self.track == "mpi" else []
        with tempfile.TemporaryDirectory(dir=self.workshop.folder) as name:
            room = Path(name)
            room.chmod(0o755)
            scratch = room / "tmp"
            scratch.mkdir()
            environment = {**clean_environment(), "HOME": str(scratch), "TMPDIR": name}
            environment |= {"SEED": str(self.secret), "VALUES_SEED": str(seed)}
            environment |= MPI_ENVIRONMENT if launcher else {}
            judge = [str(self.workshop.lab / "build/judge"), mode, "--lines", *cases]
            judge += ["--rungs", ",".join(rungs)] if rungs else []
            judge += ["--precision", self.assignment.precision, "--seconds"]
            if isinstance(party, str):
                rung = [os.fspath(self.program), "--serve-judge", self.assignment.workload, party]
                patience = str(max(self.rubric.seconds, 120))
                command = [*judge, patience, "--", *launcher, *rung]
                finished = run_limited(command, room, environment, memory_mb=self.rubric.memory_mb)
            else:
                worker = self.workshop.sandbox.wrap([*launcher, str(party)], [party.parent, room], scratch)
                # setsid gives the worker its own process group, so a signal to that misses the judge.
                command = [*judge, str(self.rubric.seconds), "--", "setsid", *worker]
                # The judge bounds each answer. This bounds a worker that dribbles them out.
                seconds = 600 + 30 * self.rubric.seconds * len(cases)
                finished = run_limited(command, room, environment, seconds, self.rubric.memory_mb)
        return read_rulings(finished, [*cases] * (len(rungs) or 1))
