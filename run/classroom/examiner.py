"""Marks a submission: correctness first, and then speed beside the rubric's rungs."""

from __future__ import annotations

from pathlib import Path

from classroom.assignment import Assignment
from classroom.court import Court, Ruling
from classroom.errors import MachineError
from classroom.marks import Item, Marks
from classroom.rubric import Rubric, Step
from classroom.submissions import Submission

BORDER = 1.1  # a speed within this factor of a threshold is timed again
DRIFT = 1.15  # a rung whose time has changed by this factor shows that the machine is busy, or was
RETIMES = 3
TOO_GOOD = 2  # times the speed of the fastest rung


class WrongWhenTimed(Exception):
    def __init__(self, ruling: Ruling) -> None:
        self.ruling = ruling


def all_tests(assignment: Assignment, rubric: Rubric) -> list[str]:
    return list(dict.fromkeys(assignment.tests + rubric.more_tests))


def rank_counts(assignment: Assignment, track: str) -> list[int]:
    return assignment.ranks if track == "mpi" else [1]


def test_name(case: str, ranks: int, track: str) -> str:
    return f"test {case}" + (f", ranks={ranks}" if track == "mpi" else "")


def blank_marks(submission: Submission, assignment: Assignment, rubric: Rubric, status: str) -> Marks:
    track = submission.track
    tests = [
        (case, ranks) for ranks in rank_counts(assignment, track) for case in all_tests(assignment, rubric)
    ]
    each = rubric.correctness / len(tests)
    items = [
        Item("correctness", test_name(case, ranks, track), each, hidden=case not in assignment.tests)
        for case, ranks in tests
    ]
    items += [
        Item("speed", f"{100 * step.share:g}% of the speed of {step.rung} at {step.case}", step.marks)
        for step in rubric.speed[track].steps
    ]
    return Marks(submission.student, track, status, items)


class Examiner:
    def __init__(self, court: Court, starter: Path) -> None:
        """Raises MachineError unless the starter and the rungs behave here as they should."""
        self.court, self.starter, self.steps = court, starter, court.speed.steps
        self.tests = all_tests(court.assignment, court.rubric)
        self.ranks = rank_counts(court.assignment, court.track)
        if all(ruling.passed for ruling in self.check_machine(self.tests, self.ranks[-1])):
            raise MachineError("the starter passes every test, so the tests show nothing")
        self.rung_seconds: dict[tuple[str, str], float] = {}
        for case in court.speed.cases:
            rungs = list(dict.fromkeys(step.rung for step in self.steps if step.case == case))
            twice = self.time_rungs(2 * rungs, case)
            self.rung_seconds |= {(rung, case): min(twice[i :: len(rungs)]) for i, rung in enumerate(rungs)}

    def check_machine(self, cases: list[str], ranks: int) -> list[Ruling]:
        """Within the limits, the starter must get as far as an answer, and a rung must pass."""
        rulings = self.court.test(self.starter, cases, ranks)
        for ruling in rulings:
            if ruling.status not in ("wrong", "pass"):
                said = f"{ruling.reason}\n{ruling.printed[:1000]}".strip()
                raise MachineError(f"even the starter fails to give an answer at {ruling.case}: {said}")
        for rung in self.court.speed.rungs[:1]:
            for ruling in self.court.test(rung, cases, ranks):
                self.require(ruling, rung)
        return rulings

    @staticmethod
    def require(ruling: Ruling, rung: str) -> float:
        if not ruling.passed:
            raise MachineError(f"the rung {rung} fails at {ruling.case}: {ruling.reason}")
        return ruling.seconds

    def time_rungs(self, rungs: list[str], case: str) -> list[float]:
        """On a GPU, values that are uploaded again take as long as new ones, which are slow to make."""
        if self.court.track == "cuda":
            return list(map(self.require, self.court.time_together(rungs, case), rungs))
        return [self.require(self.court.time(rung, case), rung) for rung in rungs]

    def time_student(self, worker: Path, case: str) -> float:
        ruling = self.court.time(worker, case)
        if not ruling.passed:
            raise WrongWhenTimed(ruling)
        return ruling.seconds

    def examine(self, submission: Submission, worker: Path) -> Marks:
        marks = blank_marks(submission, self.court.assignment, self.court.rubric, "right")
        items = {item.name: item for item in marks.items}
        failures = []
        for ranks in self.ranks:
            for ruling in self.court.test(worker, self.tests, ranks):
                item = items[test_name(ruling.case, ranks, marks.track)]
                item.earned, item.output = ruling.passed, ruling.reason
                if not ruling.passed:
                    failures.append((ruling, ranks))
        if not failures:
            try:
                self.mark_speed(marks, worker)
                return marks
            except WrongWhenTimed as wrong:
                failures.append((wrong.ruling, self.court.speed.ranks))

        first, ranks = failures[0]
        self.check_machine([first.case], ranks)
        marks.status, marks.printed = first.status, first.printed[:2000]
        is_hidden = first.case in self.tests and first.case not in self.court.assignment.tests
        marks.summary = (
            "A hidden case fails." if is_hidden else f"It fails first at {first.case}: {first.reason}."
        )
        for item in marks.items:
            if item.kind == "speed":
                item.output = "speed counts only if every answer is right"
        return marks

    def mark_speed(self, marks: Marks, worker: Path) -> None:
        by_case = {case: self.time_case(worker, case, marks.remarks) for case in self.court.speed.cases}
        seconds = {step: by_case[step.case][step.rung] for step in self.steps}
        for step, item in zip(self.steps, (item for item in marks.items if item.kind == "speed")):
            own, rung = seconds[step]
            item.earned = rung / own >= step.share
            item.output = f"{1e3 * own:.4g} ms against {1e3 * rung:.4g} ms: {100 * rung / own:.1f}%"
        if seconds and (least := min(rung / own for own, rung in seconds.values())) > TOO_GOOD:
            marks.remarks.append(f"{least:.1f} times as fast as every rung: read it")

    def time_case(self, worker: Path, case: str, remarks: list[str]) -> dict[str, tuple[float, float]]:
        """For each rung of this case, the student's time and the rung's."""
        steps = [step for step in self.steps if step.case == case]
        rung = {step.rung: self.rung_seconds[step.rung, case] for step in steps}

        def margin(step: Step) -> float:
            return rung[step.rung] / own / step.share

        own = self.time_student(worker, case)
        if min(map(margin, steps)) < BORDER:
            own = min(own, self.time_student(worker, case))
        doubtful = {step.rung for step in steps if 1 / BORDER <= margin(step) < BORDER}
        drift = self.time_rungs([steps[0].rung], case)[0] / rung[steps[0].rung]
        if not 1 / DRIFT < drift < DRIFT:
            remarks.append(
                f"the machine's speed has changed: {steps[0].rung} takes {drift:.2f} times as long"
            )
            doubtful = set(rung)

        seconds = {name: (own, rung[name]) for name in rung}
        if doubtful:
            remarks.append(f"timed again at {case}")
            pairs: dict[str, list[tuple[float, float]]] = {name: [] for name in sorted(doubtful)}
            for _ in range(RETIMES):
                own = self.time_student(worker, case)
                for timed, theirs in zip(pairs.values(), self.time_rungs(list(pairs), case)):
                    timed.append((own, theirs))
            for name, timed in pairs.items():
                seconds[name] = sorted(timed, key=lambda pair: pair[1] / pair[0])[RETIMES // 2]
        return seconds
