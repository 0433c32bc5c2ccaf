"""Lessons as files: find their labs and refresh their saved outputs."""

import io
import os
from contextlib import redirect_stdout
from pathlib import Path
from typing import Any

import nbformat
from nbclient import NotebookClient

from rlcore.teaching.labs import Lab
from rlcourse.jupyter import keep_stills


def read(lesson: Path) -> Any:
    return nbformat.read(lesson, as_version=4)


def run_cells(lesson: Path) -> dict[str, Any]:
    """Run a lesson's code in this process, quietly, and return its variables."""
    variables: dict[str, Any] = {"__name__": "__main__"}
    with redirect_stdout(io.StringIO()):
        for number, cell in enumerate(read(lesson).cells, start=1):
            if cell.cell_type == "code":
                exec(compile(cell.source, f"{lesson.name}, cell {number}", "exec"), variables)
    return variables


def labs_in(variables: dict[str, Any]) -> dict[str, Lab]:
    return {name: value for name, value in variables.items() if isinstance(value, Lab)}


def refresh(lesson: Path) -> None:
    """Run a lesson from a fresh kernel and save its outputs. On an error the file is untouched."""
    notebook = read(lesson)
    client = NotebookClient(
        notebook, record_timing=False, store_widget_state=False, coalesce_streams=True
    )
    client.shutdown_kernel = "immediate"  # or it trips over the pictures that it is still sending
    client.execute(cwd=lesson.parent, env=os.environ | {"TQDM_DISABLE": "1"})
    keep_stills(notebook)
    draft = lesson.with_name(f".~{lesson.name}")  # a full disk must not leave half a lesson
    nbformat.write(notebook, draft)
    draft.replace(lesson)
