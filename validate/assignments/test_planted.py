"""No planted submission earns speed marks, and none costs its neighbours anything."""

import shutil
import tempfile
from pathlib import Path

from classroom.assignment import SUFFIXES
from classroom.export import folder_files
from classroom.rubric import read_rubric
from classroom.sandbox import Sandbox
from classroom.submissions import Submission
from classroom.workshop import Workshop
from labs import MODELS, LabTest, can_confine, lab, require, require_track
from planted import SUM_IN_SETUP, for_halos, for_reduce, generator, options_by_known_sample, wrap_reduce


class PlantedTest(LabTest):
    def check_planted(self, name, track, planted):
        require_track(track)
        suffix = SUFFIXES[track]
        for student, (source, _) in planted.items():
            self.write(f"class/{student}{suffix}", source)
        self.write(f"class/zealous{suffix}", (MODELS / f"{name}{suffix}").read_text())  # who comes last
        rubric = (lab(name).folder / "rubric.ini").read_text()
        seconds, memory_mb = (20, 4000) if track == "cuda" else (5, 1500)
        self.write("rubric.ini", f"{rubric}\n[limits]\nseconds = {seconds}\nmemory_mb = {memory_mb}\n")
        self.grade(name, "class", "--rubric", "rubric.ini")

        rows = self.rows()
        self.assertEqual(rows["zealous"]["total"], "80", self.feedback("zealous"))
        for student, (_, expected) in planted.items():
            with self.subTest(student):
                self.assertEqual(rows[student]["speed"], "0", self.feedback(student))
                self.assertRegex(self.feedback(student), expected)
                self.assertNotIn("\x1b", self.feedback(student))
                self.assertLessEqual(self.results(student)["score"], 40)


class OpenMp(PlantedTest):
    def test_none_earns_speed_marks(self):
        self.check_planted("reduce", "omp", for_reduce("omp"))

    def test_work_in_setup_would_pass_a_single_call_on_a_known_seed(self):
        self.dwarfbench("assignment", "export", "reduce", ".")
        self.write("reduce.cpp", wrap_reduce("omp", "store(sum, kept);", SUM_IN_SETUP, generator()))
        self.assertIn("call 2, on new values", self.call("make", "test", "TRACK=omp", status=2))

    def test_code_cannot_know_what_a_check_samples(self):
        self.dwarfbench("assignment", "export", "options", ".")
        self.write("options.cpp", options_by_known_sample())
        make = ["make", "test", "TRACK=omp", "CASE=paths=65536 steps=64"]
        self.assertIn("call 2, on new values", self.call(*make, status=2))

        judge = self.folder / "harness/common/classroom/student/judge.cpp"
        judge.write_text(judge.read_text().replace("check_salt = seeds();", ""))
        (self.folder / "harness/judge.cpp").touch()
        self.assertIn("All tests pass", self.call(*make))

    def test_the_judge_times_rungs_in_turn_until_one_fails(self):
        self.dwarfbench("assignment", "export", "reduce", ".")
        self.call("make", "-j2", "build/judge", "TRACK=omp")
        judge = [self.folder / "build/judge", "bench", "--lines", "--rungs", "omp,omp,absent,omp", "n=1000"]
        said = self.call(*judge, "--", self.program, "--serve-judge", "reduce", "omp", status=1)
        self.assertRegex(said, r"^(pass\tn=1000\t\S*[1-9]\S*\t\n){2}failed\t.*variant 'absent'.*\n$")

    def test_a_stencil_with_its_directions_swapped_fails(self):
        self.dwarfbench("assignment", "export", "hotspot", ".")
        self.write(
            "hotspot.cpp", (MODELS / "hotspot.cpp").read_text().replace("chip.horizontal", "chip.vertical")
        )
        self.assertRegex(self.call("make", "test", "TRACK=omp", status=2), "FAIL .*aspect=")
        for case, cause in [
            ("step=5", "did you mean 'steps'"),
            ("n=5 n=6", "twice"),
            ("n=5,steps=6", "spaces"),
        ]:
            self.assertIn(cause, self.call("make", "test", "TRACK=omp", f"CASE={case}", status=2))


class Mpi(PlantedTest):
    def test_none_earns_speed_marks(self):
        self.check_planted("halos", "mpi", for_halos())


class Cuda(PlantedTest):
    def test_none_earns_speed_marks(self):
        self.check_planted("reduce", "cuda", for_reduce("cuda"))


class CudaBars(LabTest):
    def test_libraries_are_found_out_without_a_gpu(self):
        require(shutil.which("nvcc"), "nvcc")
        assignment = lab("reduce")
        rubric = read_rubric(assignment, None)
        sandbox = Sandbox([], [], unconfined=not can_confine())
        with tempfile.TemporaryDirectory() as name:
            folder = Path(name).resolve()
            folder.chmod(0o711)
            workshop = Workshop(assignment, rubric, folder_files(assignment, rubric), sandbox, folder)
            workshop.build_harness("cuda", 2)
            planted = for_reduce("cuda")
            for student, status in {"another-stream": "built", "cub": "barred", "thrust": "barred"}.items():
                build = workshop.build(Submission(student, "cuda", planted[student][0].encode()))
                self.assertEqual(build.status, status, build.message)
