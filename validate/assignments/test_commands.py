"""`assignment` and `grade`, where nothing needs to be compiled."""

import json
import re

from classroom.assignment import ROOT, known_folders
from classroom.rubric import read_rubric, with_rubric
from classroom.submissions import find_submissions
from labs import PROGRAM, LabTest, lab

LABS = [lab(name) for name in known_folders(PROGRAM)]


class Labs(LabTest):
    def test_each_dwarf_has_a_lab_with_a_track_for_laptops(self):
        dwarfs = {one.problem.parent.name for one in LABS if one.tracks == ["cuda", "omp"]}
        self.assertEqual(dwarfs, {path.name for path in (ROOT / "dwarfs").iterdir()})
        listed = self.dwarfbench("assignment", "list")
        self.assertRegex(listed, r"(?m)^halos +mpi +\d")
        self.assertEqual(len(listed.splitlines()), 1 + len(LABS))

    def test_each_handout_is_whole_and_agrees_with_its_rubric(self):
        for one in [*LABS, lab(str(ROOT / "docs/assignments/course/assignments/histogram"))]:
            with self.subTest(one.name):
                handout, rubric = one.handout.read_text(), read_rubric(one, None)
                for section in ("Goals", "Background", "Tasks", "In the profiler", "Write-up", "Rubric"):
                    self.assertIn(f"\n## {section}", handout)
                self.assertRegex(handout, rf"Expect\s+{one.hours:g}\s+hours")
                self.assertIn("| the write-up |", handout)
                self.assertEqual(handout, with_rubric(handout, rubric))
                self.assertEqual(set(re.findall(r"\]\(([^)#]+)", handout)), {"guide.md"})
                for track in one.tracks:
                    self.assertEqual(rubric.most(track) + rubric.writeup, 100)

    def test_no_folder_holds_a_variant_or_needs_a_library(self):
        for one in LABS:
            self.dwarfbench("assignment", "export", one.name, one.name)
            for file in (self.folder / one.name / "harness").rglob("*.*"):
                self.assertNotRegex(file.name, r"^(omp\.|cuda_|mpi_(omp|cuda))")
                self.assertNotRegex(
                    file.read_text(), r"#include <(hdf5|H5|fmt/|CLI/|nlohmann/|zlib|cblas|cub/)"
                )

    def test_the_notebook_writes_the_starter_and_its_python_compiles(self):
        self.dwarfbench("assignment", "export", "reduce", ".")
        cells = json.loads((self.folder / "notebook.ipynb").read_text())["cells"]
        code = ["".join(cell["source"]) for cell in cells if cell["cell_type"] == "code"]
        self.assertIn("%%writefile reduce.cu\n" + (self.folder / "reduce.cu").read_text(), code)
        self.assertTrue([compile(text, "cell", "exec") for text in code if text[0] not in "!%"])

    def test_export_never_overwrites(self):
        work = self.write("lab/reduce.cpp", "my work")
        self.assertIn("never overwrites", self.dwarfbench("assignment", "export", "reduce", "lab", status=2))
        self.assertEqual(list(work.parent.iterdir()), [work])

    def test_a_full_disk_leaves_no_half_lab(self):
        limited = 'ulimit -f 4; "$0" assignment export reduce lab'
        self.assertIn(
            "lab: cannot be written: File too large", self.call("bash", "-c", limited, self.program, status=2)
        )
        self.assertEqual(list((self.folder / "lab").iterdir()), [])

    def test_a_misspelt_lab_gets_a_guess(self):
        self.assertIn("did you mean 'gemm'", self.dwarfbench("assignment", "export", "gem", "x", status=2))


class Rubrics(LabTest):
    def edit(self, old, new):
        text = self.dwarfbench("assignment", "rubric", "reduce")
        self.assertIn(old, text)
        self.write("rubric.ini", text.replace(old, new))

    def test_an_edited_rubric_reaches_the_handout_and_the_makefile(self):
        self.edit("omp n=16777216", "omp n=12345")
        self.dwarfbench("assignment", "export", "reduce", "lab", "--rubric", "rubric.ini")
        for name in ("README.md", "harness/lab.mk"):
            self.assertIn("n=12345", (self.folder / "lab" / name).read_text())

    def test_comments_and_an_editors_habits_change_nothing(self):
        lines = self.dwarfbench("assignment", "rubric", "reduce").splitlines()
        path = self.folder / "rubric.ini"
        path.write_bytes("".join(f"{line}  # as last year\r\n" for line in lines).encode("utf-8-sig"))
        self.assertEqual(read_rubric(lab("reduce"), path), read_rubric(lab("reduce"), None))

    def test_mistakes_are_named_before_anything_is_written(self):
        self.write("a.cpp", "")
        for old, new, cause in [
            ("memory_mb", "memory", "unknown key 'memory'; did you mean 'memory_mb'"),
            ("[limits]", "[limit]", "unknown section 'limit'"),
            ("seconds = 30", "seconds = nan", "seconds must be a number from 1 up, not 'nan'"),
            ("correctness = 40", "correctness = -1", "correctness must be a number"),
            (" omp n=16777216", "", "gives marks, share, rung and case"),
            (" omp n=", " opm n=", "unknown rung 'opm'; did you mean 'omp'"),
            (" omp n=", " cuda-3-shuffles n=", "unknown rung 'cuda-3-shuffles'"),
            ("n=16777216", "n=1;ls", "a case is made of words"),
            ("n=16777216", "m=5", "'m'"),
            ("/cub/", "(cub", "no regular expression"),
            ("= visible", "= shown", "unknown visibility"),
        ]:
            with self.subTest(new):
                self.edit(old, new)
                self.assertIn(cause, self.grade("reduce", "a.cpp", "--rubric", "rubric.ini", status=2))
                self.assertFalse((self.folder / "marks").exists())


class Submissions(LabTest):
    def find(self, *names, track=None):
        found = find_submissions(
            [self.folder / name for name in names], lab("reduce"), track, self.folder / "x"
        )
        return {one.student: (one.track, one.source.decode() or one.refusal) for one in found}

    def test_a_class_comes_in_many_shapes(self):
        self.dwarfbench("assignment", "export", "reduce", "class/whole")
        for name in (
            "a.cpp",
            "b.cu",
            "c/reduce.cu",
            "d/unpacked/reduce.cpp",
            "e/final.cu",
            "whole/reduce.cpp",
        ):
            self.write(f"class/{name}", name)
        self.write("class/f/report.pdf", "")
        self.write("class/huge.cpp", "x" * 2000000)
        self.write("class/.DS_Store", "")
        (self.folder / "class/link.cpp").symlink_to("a.cpp")
        (self.folder / "class/loop").symlink_to("loop")
        starter = self.folder / "class/whole/reduce.cu"
        starter.write_bytes(b"\xef\xbb\xbf" + starter.read_bytes().replace(b"\n", b"\r\n"))
        expected = {
            "a": ("omp", "a.cpp"),
            "b": ("cuda", "b.cu"),
            "c": ("cuda", "c/reduce.cu"),
            "d": ("omp", "d/unpacked/reduce.cpp"),
            "e": ("cuda", "e/final.cu"),
            "f": ("cuda", "there is no file named reduce.cu or reduce.cpp"),
            "huge": ("omp", "huge.cpp is larger than 1048576 bytes"),
            "link": ("omp", "link.cpp is a link or a device, and not a plain file"),
            "whole": ("omp", "whole/reduce.cpp"),
        }
        self.assertEqual(self.find("class"), expected)
        self.assertEqual(set(self.find("class", track="cuda")), {"b", "c", "e", "f"})
        some = {name: expected[name] for name in ("a", "c", "whole")}
        self.assertEqual(self.find("class/a.cpp", "class/c/reduce.cu", "class/whole"), some)

    def test_a_stray_starter_does_not_hide_the_class(self):
        for name in ("reduce.cpp", "a.cpp", "b/reduce.cpp"):
            self.write(f"class/{name}", name)
        self.assertEqual(set(self.find("class")), {"reduce", "a", "b"})

    def test_bad_paths_are_refused(self):
        for name in ("one/a.cpp", "two/a.cpp", "all.zip", "marks/notes.txt"):
            self.write(name, "")
        self.assertIn("does not tell this submission", self.grade("reduce", "one", "two", status=2))
        self.assertIn("no such file", self.grade("reduce", "three", status=2))
        self.assertIn("unpack any archive", self.grade("reduce", "all.zip", status=2))
        self.assertIn("neither empty nor a folder of marks", self.grade("reduce", "one", status=2))
