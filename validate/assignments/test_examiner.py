"""How times become marks, with a court that replays given times."""

import dataclasses
import unittest
from pathlib import Path

from classroom.court import Ruling, read_rulings
from classroom.errors import MachineError
from classroom.examiner import Examiner
from classroom.processes import Finished
from classroom.rubric import Speed, Step, read_rubric
from classroom.submissions import Submission
from labs import lab

STARTER, STUDENT = Path("starter"), Path("student")


class Replay:
    """The rung is timed twice before any student, and once after each.

    30 marks need a quarter of its speed, and 10 need half.
    """

    track = "omp"

    def __init__(self, student, rung):
        self.assignment = lab("reduce")
        self.speed = Speed("nothing", [Step(30, 0.25, "omp", "n=9"), Step(10, 0.5, "omp", "n=9")], 1)
        rubric = read_rubric(self.assignment, None)
        self.rubric = dataclasses.replace(rubric, speed={"omp": self.speed}, more_tests=["n=77"])
        self.times = {STUDENT: list(student), "omp": list(rung)}
        self.failing = {STARTER: self.assignment.tests}

    def test(self, party, cases, ranks):
        return [Ruling("wrong" if case in self.failing.get(party, []) else "pass", case) for case in cases]

    def time(self, party, case):
        seconds = self.times[party].pop(0)
        return Ruling("pass" if seconds else "wrong", case, seconds)

    def time_together(self, rungs, case):
        return [self.time(rung, case) for rung in rungs]


def examine(court, **failing):
    examiner = Examiner(court, STARTER)
    court.failing |= {STUDENT: failing.get("student", []), "omp": failing.get("rung", [])}
    marks = examiner.examine(Submission("a", "omp"), STUDENT)
    assert court.times == {STUDENT: [], "omp": []}, f"not all were timed: {court.times}"
    return marks


class SpeedMarks(unittest.TestCase):
    def test_a_clear_pass_is_timed_once(self):
        self.assertEqual(examine(Replay([1.5], [1, 1, 1])).score("speed"), 40)

    def test_a_clear_miss_is_timed_twice(self):
        self.assertEqual(examine(Replay([3, 3], [1, 1, 1])).score("speed"), 30)

    def test_one_disturbed_timing_costs_nothing(self):
        self.assertEqual(examine(Replay([9, 1.5], [1, 1, 1])).score("speed"), 40)

    def test_one_disturbed_timing_of_the_rung_gives_nothing_away(self):
        self.assertEqual(examine(Replay([3, 3], [9, 1, 1])).score("speed"), 30)

    def test_a_borderline_case_goes_by_the_median_of_three_new_pairs(self):
        marks = examine(Replay([2.05, 2.05, 1.9, 2.2, 1.95], [1] * 6))
        self.assertEqual((marks.score("speed"), marks.remarks), (40, ["timed again at n=9"]))
        self.assertEqual(examine(Replay([1.95, 1.95, 1.5, 2.2, 2.1], [1] * 6)).score("speed"), 30)

    def test_a_machine_that_has_become_busy_is_not_the_students_fault(self):
        self.assertEqual(examine(Replay([4.5] * 5, [1, 1, 3, 3, 3, 3])).score("speed"), 40)

    def test_a_machine_that_was_busy_at_the_start_gives_nothing_away(self):
        marks = examine(Replay([3] * 4, [2, 2, 1, 1, 1, 1]))
        self.assertEqual(marks.score("speed"), 30)
        self.assertIn("takes 0.50 times as long", marks.remarks[0])

    def test_rungs_that_are_timed_together_keep_their_own_times(self):
        court = Replay([], [5, 3])
        court.track, court.times["other"] = "cuda", [1, 2]
        court.speed = Speed("nothing", [Step(1, 1, "omp", "n=9"), Step(1, 1, "other", "n=9")], 1)
        self.assertEqual(Examiner(court, STARTER).rung_seconds, {("omp", "n=9"): 3, ("other", "n=9"): 1})

    def test_a_hearing_of_rungs_that_is_cut_short_is_the_machines_fault(self):
        court = Replay([], [])
        court.track = "cuda"
        cut_short = Finished(-9, "pass\tn=9\t1\t\n", "", "it used more than 9 MB")
        court.time_together = lambda rungs, case: read_rulings(cut_short, [case] * len(rungs))
        with self.assertRaisesRegex(MachineError, "the rung omp fails at n=9: stopped: .* 9 MB"):
            Examiner(court, STARTER)

    def test_a_speed_beyond_belief_is_pointed_out(self):
        self.assertIn("10.0 times as fast", examine(Replay([0.1], [1, 1, 1])).remarks[0])


class CorrectnessFirst(unittest.TestCase):
    def test_one_wrong_case_costs_its_share_and_all_speed(self):
        marks = examine(Replay([], [1, 1]), student=["n=257"])
        self.assertEqual((marks.status, marks.score("correctness"), marks.score("speed")), ("wrong", 35, 0))

    def test_a_wrong_answer_while_being_timed_costs_all_speed(self):
        marks = examine(Replay([3, 0], [1, 1]))
        self.assertEqual((marks.status, marks.score("speed")), ("wrong", 0))

    def test_the_summary_keeps_a_hidden_case_hidden(self):
        self.assertNotIn("n=77", examine(Replay([], [1, 1]), student=["n=77"]).summary)

    def test_a_case_that_the_rung_now_fails_too_is_the_machines_fault(self):
        with self.assertRaisesRegex(MachineError, "the rung omp fails at n=257"):
            examine(Replay([], [1, 1]), student=["n=257"], rung=["n=257"])
