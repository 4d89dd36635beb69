import csv
import io
import json
import sys
from typing import NamedTuple

import pytest

from rankbound.cli.main import main


class Run(NamedTuple):
    code: int
    out: str
    err: str

    @property
    def json(self):
        assert self.code == 0, self.err
        return json.loads(self.out)

    @property
    def rows(self):
        assert self.code == 0, self.err
        return list(csv.DictReader(io.StringIO(self.out)))


@pytest.fixture
def cli(tmp_path, monkeypatch, capsys):
    """Run a command line in an empty folder; each keyword is a file to create there first, with .csv added."""
    monkeypatch.chdir(tmp_path)

    def run(line, **files):
        for name, text in files.items():
            (tmp_path / f"{name}.csv").write_text(text, encoding="utf-8")
        monkeypatch.setattr(sys, "argv", ["rankbound", *line.split()])
        with pytest.raises(SystemExit) as stop:
            main()
        return Run(stop.value.code, *capsys.readouterr())

    return run
