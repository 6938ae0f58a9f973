"""`dwarfbench report`, as a user's shell runs it."""

import csv
import os
import shutil
from pathlib import Path
from xml.etree import ElementTree

import made_up
from support import Page, ReportTest

SOURCE = Path(__file__).parents[2]
PAIR = made_up.ladder("bfs", {"omp": 1.0, "cuda-1-vertex": 0.25}, work=(0, 1e9))


class Command(ReportTest):
    def test_real_runs_from_a_folder_of_both_formats_with_a_bad_line(self):
        (self.folder / "results").mkdir()
        for n, name in ((24, "a.jsonl"), (48, "b.csv")):
            case = ["gemm", "--size", "tiny", "--set", f"n={n}", "--reps", "1", "--threads", "1"]
            self.dwarfbench("run", *case, "--out", f"results/{name}", CUDA_VISIBLE_DEVICES="")
        with (self.folder / "results/a.jsonl").open("a") as file:
            file.write('{"torn')
        # Neither of these is the program's business.
        (self.folder / "report.py").write_text("raise SystemExit(9)")
        (self.folder / "matplotlibrc").write_text("text.usetex: True\nsvg.fonttype: path")

        self.assertIn("skipping this line", self.dwarfbench("report", "results").stderr)
        page = Page(self.folder / "report.html")
        self.assertLessEqual({"speedup", "ladder", "roofline", "size", "failures"}, set(page.ids))
        for words in ("n=24", "n=48", "No dwarf has a speedup", "arithmetic intensity", "cuda-1-naive"):
            self.assertIn(words, page.text)
        self.assertEqual(self.names(), ["matplotlibrc", "report.html", "report.py", "results"])

    def test_text_stays_text_in_every_format(self):
        self.write("r.jsonl", made_up.faults() + [made_up.record("fft", made_up.MARKUP, 1.0, work=(0, 1))])
        self.dwarfbench("report", "r.jsonl", "-o", "p.html", "--format", "svg,PNG", "--format", "pdf,csv")
        page = Page(self.folder / "p.html")
        self.assertFalse(page.tags & {"script", "img"})
        self.assertIn(made_up.MARKUP.replace("\x01", " "), page.texts)
        self.assertEqual([link for link in page.links if link[0] != "#" or link[1:] not in page.ids], [])
        self.assertEqual(len(page.ids), len(set(page.ids)))

        self.assertIn("ladder-fft-f32-n-1024\n", (self.folder / "p-figures/captions.txt").read_text())
        stem = self.folder / "p-figures/ladder-fft-f32-n-1024"
        self.assertEqual(stem.with_suffix(".png").read_bytes()[:4], b"\x89PNG")
        self.assertEqual(stem.with_suffix(".pdf").read_bytes()[:4], b"%PDF")
        self.assertIn(
            "=1+1<script", "".join(ElementTree.parse(stem.with_suffix(".svg")).getroot().itertext())
        )
        with stem.with_suffix(".csv").open(encoding="utf-8-sig") as file:
            (row,) = csv.DictReader(file)
        self.assertEqual((row["variant"][:6], float(row["time (ms)"])), ("'=1+1<", 1000))

    def test_bad_usage_names_its_cause_and_loses_nothing(self):
        self.write("r.jsonl", PAIR)
        self.write("empty.jsonl", [])
        before = (self.folder / "r.jsonl").read_text()
        for arguments, cause in (
            ("", "RESULTS is required"),
            ("absent.jsonl", "absent.jsonl: cannot be read"),
            ("empty.jsonl", "empty.jsonl: there are no results"),
            ("r.jsonl -o r.jsonl", "-o must end in .html"),
            ("r.jsonl -o absent/p.html", "absent/p.html: cannot be written"),
            ("r.jsonl --format pgn", "did you mean"),
            ("r.jsonl --figures r.jsonl", "r.jsonl: cannot be made a folder"),
        ):
            self.assertIn(cause, self.dwarfbench("report", *arguments.split(), status=2).stderr)
        self.assertEqual(self.names(), ["empty.jsonl", "r.jsonl"])
        self.assertEqual((self.folder / "r.jsonl").read_text(), before)

    def test_a_failed_write_leaves_the_earlier_page(self):
        self.write("r.jsonl", PAIR)
        (self.folder / "report.html").write_text("earlier")
        limited = self.script("limited", 'ulimit -f 12; exec "$DWARFBENCH" "$@"')
        done = self.dwarfbench("report", "r.jsonl", program=limited, status=2)
        self.assertIn("report.html: cannot be written: File too large", done.stderr)
        self.assertEqual((self.folder / "report.html").read_text(), "earlier")
        self.assertEqual(self.names(), ["limited", "r.jsonl", "report.html"])

    def test_what_python_lacks_is_named(self):
        self.write("r.jsonl", PAIR)
        done = self.dwarfbench("report", "r.jsonl", status=2, DWARFBENCH_PYTHON="absent-python")
        self.assertIn("absent-python: not found", done.stderr)
        for module, cause in (
            ("raise ImportError", "it cannot import matplotlib"),
            ("__version__ = '3.5.1'", "its matplotlib is older than 3.6"),
        ):
            (self.folder / "matplotlib.py").write_text(module)
            done = self.dwarfbench("report", "r.jsonl", status=2, PYTHONPATH=str(self.folder))
            self.assertIn(cause, done.stderr)
            self.assertIn("pip install matplotlib", done.stderr)

    def test_an_installed_copy_finds_its_package(self):
        self.write("r.jsonl", PAIR)
        (self.folder / "site/bin").mkdir(parents=True)
        (self.folder / "link").symlink_to(shutil.copy(os.environ["DWARFBENCH"], self.folder / "site/bin"))
        done = self.dwarfbench("report", "r.jsonl", program="./link", status=2)
        self.assertIn("site/share/dwarfbench/run/report", done.stderr)
        shutil.copytree(SOURCE / "run/report", self.folder / "site/share/dwarfbench/run/report")
        self.dwarfbench("report", "r.jsonl", program="./link")
        self.assertIn("1 dwarf is 4 with data resident", Page(self.folder / "report.html").text)


class Readme(ReportTest):
    BEFORE = "# Title\n\n<!-- results: begin -->\nstale\n<!-- results: end -->\n\nThe rest.\n"

    def test_only_the_marked_part_is_rewritten_and_always_alike(self):
        self.write("r.jsonl", made_up.suite(gpu="A|<b>"))
        (self.folder / "dwarfs/dense/gemm").mkdir(parents=True)
        readme, figure = self.folder / "README.md", self.folder / "docs/speedup.svg"
        readme.write_text(self.BEFORE)
        self.dwarfbench("report", "r.jsonl", "--readme", "README.md")
        text, picture = readme.read_text(), figure.read_bytes()
        self.assertRegex(text, r"(?s)\A# Title\n\n<!-- results: begin -->\n.*end -->\n\nThe rest.\n\Z")
        self.assertIn(
            "| dense | [gemm](dwarfs/dense/gemm) | f32 n=1024 | 1.2 s | 30 ms | 40 | 4 | 0.80 |\n", text
        )
        self.assertIn(r"Measured on A\|\<b\> and Test CPU, with 16 threads", text)
        self.assertNotRegex(text, "stale|reduce")
        self.assertIn(b"26.7", picture)
        self.dwarfbench("report", "r.jsonl", "--readme", "README.md")
        self.assertEqual((readme.read_text(), figure.read_bytes()), (text, picture))
        self.assertEqual(self.names(), ["README.md", "docs", "dwarfs", "r.jsonl"])

    def test_a_best_rung_on_tensor_cores_is_set_beside_the_best_without(self):
        times = {"omp": 1.0, "cuda-1": 0.04, "cuda-2-tensor": 0.01, "cublas": 0.02}
        self.write("r.jsonl", made_up.ladder("gemm", times))
        (self.folder / "README.md").write_text(self.BEFORE)
        self.dwarfbench("report", "r.jsonl", "--readme", "README.md")
        self.assertIn("without them takes 40 ms, or 0.50 x library.", (self.folder / "README.md").read_text())

    def test_refusals_leave_it_as_it_was(self):
        for records, text, cause in (
            (PAIR, "# No markers\n", "needs a line <!-- results: begin -->"),
            (PAIR[:1], self.BEFORE, "needs speedups"),
            (PAIR + made_up.suite(host="b", gpu="Other"), self.BEFORE, "is of one machine"),
        ):
            self.write("r.jsonl", records)
            (self.folder / "README.md").write_text(text)
            self.assertIn(
                cause, self.dwarfbench("report", "r.jsonl", "--readme", "README.md", status=2).stderr
            )
            self.assertEqual((self.folder / "README.md").read_text(), text)
            self.assertEqual(self.names(), ["README.md", "r.jsonl"])


class MakeBench(ReportTest):
    """With a stand-in for the program, so that nothing is built or run."""

    def bench(self, run, report, status):
        (self.folder / "calls").write_text("")
        self.script("dwarfbench", f'echo "$@" >>calls\nif [ "$1" = run ]; then {run}; else {report}; fi')
        make = ["-f", str(SOURCE / "Makefile"), "--assume-old=all", "bench", "BUILD=.", "ARGS=spmv"]
        done = self.dwarfbench(*make, program="make", status=status, MAKEFLAGS="", LC_ALL="C")
        shutil.rmtree(self.folder / "results")
        return (self.folder / "calls").read_text().splitlines(), done.stderr

    def test_the_report_follows_and_the_status_is_the_runs(self):
        calls, errors = self.bench('echo row >"$3"; exit 1', "exit 0", status=2)
        stem = calls[0].split()[2].removesuffix(".jsonl")
        self.assertEqual(calls, [f"run --out {stem}.jsonl spmv", f"report {stem}.jsonl -o {stem}.html"])
        self.assertIn("Error 1", errors)
        self.assertEqual(len(self.bench('echo row >"$3"', "exit 2", status=0)[0]), 2)
        self.assertEqual(len(self.bench("exit 0", "exit 0", status=0)[0]), 1)
