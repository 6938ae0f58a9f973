"""Writes a student's folder."""

from __future__ import annotations

import contextlib
import shlex
import shutil
from pathlib import Path

from classroom.assignment import ROOT, Assignment
from classroom.errors import UsageError
from classroom.harness import Harness
from classroom.notebook import notebook
from classroom.rubric import Rubric, with_rubric


def lab_variables(assignment: Assignment, rubric: Rubric, harness: Harness) -> str:
    variables = {
        "LAB": assignment.name,
        "WORKLOAD": assignment.workload,
        "PRECISION": assignment.precision,
        "TRACKS": " ".join(assignment.tracks),
        "PROBLEM": " ".join(name.removesuffix(".cpp") for name in harness.problem),
        "TEST_CASES": shlex.join(assignment.tests),
    }
    for track, speed in rubric.speed.items():
        variables[f"TIMED_CASES_{track}"] = shlex.join(speed.cases or assignment.tests[-1:])
        variables[f"RUNGS_{track}"] = " ".join(speed.rungs)
    if "mpi" in assignment.tracks:
        variables["TEST_RANKS"] = " ".join(map(str, assignment.ranks))
        variables["TIMED_RANKS"] = str(rubric.speed["mpi"].ranks)
    return "".join(f"{name} := {value}\n" for name, value in variables.items())


def folder_files(assignment: Assignment, rubric: Rubric) -> dict[str, str]:
    def read(path: Path) -> str:
        return path.read_text(encoding="utf-8")

    harness = Harness(assignment)
    files = {f"harness/{name}": text for name, text in harness.files.items()}
    files["harness/lab.mk"] = lab_variables(assignment, rubric, harness)
    files["harness/LICENSE"] = read(ROOT / "LICENSE")
    files["README.md"] = with_rubric(read(assignment.handout), rubric)
    files["guide.md"] = read(ROOT / "docs/assignments/guide.md")
    files["Makefile"] = read(ROOT / "run/classroom/folder/Makefile")
    files["lab.hpp"] = read(assignment.folder / "lab.hpp")
    files[".gitignore"] = "/build/\n*.ncu-rep\n"
    for track in assignment.tracks:
        files[assignment.file_name(track)] = read(assignment.starter(track))
    if "cuda" in assignment.tracks:
        files["notebook.ipynb"] = notebook(assignment)
    return files


def write_folder(files: dict[str, str], folder: Path) -> None:
    if folder.exists() and (not folder.is_dir() or any(folder.iterdir())):
        raise UsageError(f"{folder}: it exists and is not an empty folder; export never overwrites")
    try:
        for name, text in files.items():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            (folder / name).write_text(text, encoding="utf-8")
    except OSError as error:
        for top in {Path(name).parts[0] for name in files}:  # half a lab would bar the next try
            shutil.rmtree(folder / top, ignore_errors=True)
            with contextlib.suppress(OSError):
                (folder / top).unlink()
        raise UsageError(f"{folder}: cannot be written: {error.strerror}") from error
