"""A study run again: what is stale goes, but only in a real run, and nothing of the user's ever does."""

import shutil
import subprocess
import sys
from pathlib import Path

import pandas as pd
import pytest
from PIL import Image

from ridgeflow.commands.main import main
from ridgeflow.study.launch import workflow_folder
from ridgeflow.study.run import load_run
from tests.study.stripes import write_database

PLUGIN = """
import os
import cv2

def features(one, number=3):
    table = cv2.imread(os.path.dirname(__file__) + f"/table_{number}.png", cv2.IMREAD_GRAYSCALE)
    return [one.image.mean() > 128, table[0, 0]]
"""
CONFIG = """
output: out
databases: {toys: {images: toys}}
extractors: [own/mine.py]
classifiers: [c45]
folds: 2
"""


def study(*words, status=0):
    assert main(["study", "--config", "study.yaml", *words]) == status


def snakemake(*words):
    command = [sys.executable, "-m", "snakemake", *words, "--cores", "2", "--configfile", "study.yaml"]
    return subprocess.check_output([*command, "-s", workflow_folder() / "Snakefile"], text=True)


def files(folder="out"):
    return {path: path.stat().st_mtime_ns for path in Path(folder).rglob("*") if path.is_file()}


@pytest.fixture
def project(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write_database(Path("toys"))
    Path("own").mkdir()
    Path("own/mine.py").write_text(PLUGIN)
    Image.new("L", (2, 2), 1).save("own/table_3.png")
    Path("study.yaml").write_text(CONFIG)


def test_data_that_c_code_read_is_noticed_and_a_dry_run_deletes_nothing(project):
    study("--until", "features", "--export", "csv")
    snakemake("summary")
    assert "Nothing to be done" in snakemake("summary", "--dry-run")
    Image.new("L", (2, 2), 9).save("own/table_3.png")
    before = files()
    planned = snakemake("summary", "--dry-run")
    assert all(job in planned for job in ("extract features", "classify toys", "write the tables"))
    assert files() == before
    snakemake("summary")
    assert not files("out/export")
    study("--until", "features", "--export", "csv")
    assert set(pd.read_csv("out/export/toys/mine.csv")["f1"]) == {9}
    assert load_run("out").summary["accuracy"].tolist() == [1]
    assert "Nothing to be done" in snakemake("summary", "--dry-run")


def test_exports_are_private_and_never_outlive_their_labels(project, capfd):
    study("--until", "features", "--export", "csv", "--export", "keel")
    derived = [*Path("out/export").rglob("mine*.*"), *Path("out/work/features").rglob("*.npz")]
    assert len(derived) == 6 and {path.stat().st_mode & 0o777 for path in derived} == {0o600}
    for name in ("notes.csv", "mine/results.dat"):
        Path("out/export/toys", name).write_text("the user's")
    before = files("out/export")
    study("--until", "features")
    assert files("out/export") == before
    Path("toys/labels.csv").write_text(Path("toys/labels.csv").read_text().replace(",W,", ",L,"))
    study("--until", "features", "--export", "arff")
    assert "Removed the exports of toys/mine" in capfd.readouterr().err
    kept = {path.name for path in files("out/export") if path.suffix in (".csv", ".dat")}
    assert kept == {"notes.csv", "results.dat"}
    assert ",L\n" in Path("out/export/toys/mine/mine-2-1tra.arff").read_text()
    shutil.copy("toys/labels.csv", "out/export/toys/mine.csv")
    study("--until", "features", "--export", "csv", status=2)
