"""The examples run, and come to the answers that they should."""

import os
import re
import subprocess
import sys

import nbformat
import pytest
from nbclient import NotebookClient

from tests.support.helpers import ROOT


@pytest.fixture(autouse=True)
def own_data_folder(tmp_path, monkeypatch):
    monkeypatch.setitem(os.environ, "CHALKNET_DATA_DIR", str(tmp_path))


def printed(name):
    return subprocess.check_output([sys.executable, ROOT / "examples" / name], text=True)


def test_two_hidden_neurons_often_fail_at_xor_and_eight_do_not():
    solved = [int(n) for n in re.findall(r"from (\d+) of 100", printed("xor_hidden_neurons.py"))]
    assert 10 < solved[0] < solved[1] < 95 < solved[3]


def test_sigmoids_let_almost_no_gradient_through():
    sigmoid, tanh, relu = map(
        float, re.findall(r"is (\S+) times", printed("vanishing_gradients.py"))
    )
    assert 1000 * sigmoid < min(tanh, relu)


def test_the_bills_length_matters_most():
    lines = printed("penguin_measurements.py").splitlines()
    assert ["bill_length_mm" in line for line in lines] == [True] * 3 + [False] * 3


def test_the_notebooks_experiment_agrees_with_its_theory():
    notebook = NotebookClient(nbformat.read(ROOT / "examples/learning_rate.ipynb", 4)).execute()
    outputs = [output for cell in notebook.cells for output in cell.get("outputs", [])]
    text = "".join(output.text for output in outputs if output.get("name") == "stdout")
    theory, experiment = map(float, re.findall(r"0\.\d+", text))
    assert theory - 0.006 <= experiment <= theory
    pages = [output.data["text/html"] for output in outputs if "data" in output]
    assert [re.search(r'src="http://127.0.0.1:\d+/(.)/', page)[1] for page in pages] == ["n", "s"]
