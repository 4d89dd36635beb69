import json
from pathlib import Path

import pytest
from hypothesis import settings

settings.register_profile("seeded", derandomize=True, max_examples=40, deadline=None, database=None)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def shared():
    """The folder of outside data and reference values beside the checkout."""
    folder = Path(__file__).resolve().parents[2] / "shared"
    if not (folder / "reference.json").exists():
        pytest.skip("needs the reference values and data sets in ../shared")
    return folder


@pytest.fixture(scope="session")
def reference(shared):
    return json.loads((shared / "reference.json").read_text(encoding="utf-8"))
