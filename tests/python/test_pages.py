import re
from pathlib import Path

import penna
import pytest
from conftest import DEVICE


@pytest.mark.skipif(DEVICE != "cpu", reason="the page's fragments are for the host")
def test_the_fragments_of_the_page_run_in_turn(folder, monkeypatch):
    page = (Path(__file__).parents[2] / "docs/python.md").read_text(encoding="utf-8")
    fragments, names = re.findall(r"^```python\n(.*?)^```", page, re.DOTALL | re.MULTILINE), {}
    pytest.importorskip("torch", reason="torch is not installed")
    monkeypatch.chdir(folder)
    try:
        for fragment in fragments:
            exec(fragment, names)
    except penna.UnsupportedError as error:  # without HDF5
        names["context"].close()
        pytest.skip(str(error))
    assert names["time"] == 0.5 and names["w"].grad.shape == names["mesh"].shape
