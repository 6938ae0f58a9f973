"""Exporting, building and grading labs in a folder of the test's own."""

import csv
import json
import os
import shutil
import subprocess
import tempfile
import unittest
from pathlib import Path

from classroom.assignment import find_assignment
from classroom.errors import UsageError
from classroom.sandbox import Sandbox

PROGRAM = Path(os.environ["DWARFBENCH"])
MODELS = Path(__file__).resolve().parent / "models"
ENVIRONMENT = {
    **{name: value for name, value in os.environ.items() if not name.startswith(("MAKE", "MFLAGS"))},
    "OMPI_ALLOW_RUN_AS_ROOT": "1",
    "OMPI_ALLOW_RUN_AS_ROOT_CONFIRM": "1",
}


def can_confine():
    try:
        return Sandbox([], [], unconfined=False) is not None
    except UsageError:
        return False


def require(present, what):
    if not present:
        assert not os.environ.get("DWARFBENCH_NO_SKIP"), f"there is no {what}"
        raise unittest.SkipTest(f"there is no {what}")


def require_track(track):
    if track == "mpi":
        require(shutil.which("mpicxx") and os.environ.get("HAS_MPI") == "1", "MPI")
    if track == "cuda":
        probe = [PROGRAM, "run", "reduce", "--size", "tiny", "--variant", "cuda-1-interleaved"]
        if subprocess.run(probe, capture_output=True).returncode == 2:
            raise unittest.SkipTest("there is no GPU")


def lab(name):
    return find_assignment(name, PROGRAM)


class LabTest(unittest.TestCase):
    program = PROGRAM
    maxDiff = None

    def setUp(self):
        folder = tempfile.TemporaryDirectory(suffix=" with a space")
        self.addCleanup(folder.cleanup)
        self.folder = Path(folder.name)

    def call(self, *words, status=0, **environment):
        done = subprocess.run(
            words, cwd=self.folder, env={**ENVIRONMENT, **environment}, capture_output=True, text=True
        )
        self.assertEqual(done.returncode, status, done.stdout + done.stderr)
        return done.stdout + done.stderr

    def dwarfbench(self, *words, **options):
        return self.call(self.program, *words, **options)

    def write(self, name, text):
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text)
        return path

    def grade(self, *words, **options):
        confinement = [] if can_confine() else ["--unconfined"]
        return self.dwarfbench("grade", *words, "--out", "marks", *confinement, **options)

    def rows(self):
        with (self.folder / "marks/grades.csv").open(newline="") as file:
            return {row["student"]: row for row in csv.DictReader(file)}

    def feedback(self, student):
        return (self.folder / "marks/students" / student / "feedback.txt").read_text()

    def results(self, student):
        return json.loads((self.folder / "marks/students" / student / "results.json").read_text())

    def follow_lab(self, assignment, track):
        """The starter fails and says why, and the model gets full marks."""
        name = assignment.file_name(track)
        self.dwarfbench("assignment", "export", assignment.name, "class/starter")
        site = dict.fromkeys(["OUT", "SOURCE", "CASE", "WITH", "FLAGS", "LIMIT", "RANKS", "ARCH"], "x86_64")
        said = self.call("make", "-C", "class/starter", "test", f"TRACK={track}", status=2, **site)
        self.assertRegex(said, r"FAIL .*\n +\w+\[[\d, ]+\].* is \S+, expected -?\d")
        self.assertNotIn("warning", said)

        self.write(f"class/model/{name}", (MODELS / name).read_text())
        self.grade(assignment.name, "class", "--track", track)
        rows = self.rows()
        self.assertEqual((rows["starter"]["status"], rows["starter"]["total"]), ("wrong", "0"))
        self.assertEqual(
            (rows["model"]["total"], rows["model"]["out_of"]), ("80", "80"), self.feedback("model")
        )
        print(self.feedback("model"))
