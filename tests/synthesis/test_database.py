from argparse import ArgumentParser

import numpy as np
import pandas as pd
import pytest

from ridgeflow.classes import CLASSES
from ridgeflow.commands import synthesize as command
from ridgeflow.errors import InputError
from ridgeflow.image.reading import read_image
from ridgeflow.synthesis import database
from ridgeflow.synthesis.database import parse_points, remake, write_database, write_prints


def run(*words):
    parser = ArgumentParser()
    command.add_arguments(parser)
    command.run(parser.parse_args(map(str, words)))


def contents(folder):
    return {path.relative_to(folder): path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def test_each_row_of_the_sheet_describes_its_image(tmp_path):
    run("--preset", "Rolled", "--fingers", 5, "--seed", 3, "--output", tmp_path)
    rows = pd.read_csv(tmp_path / "labels.csv")
    assert sorted(path.name for path in tmp_path.iterdir()) == ["images", "labels.csv"]
    assert rows.groupby("finger")["impression"].apply(list).tolist() == [[0, 1]] * 5
    for _, row in rows.iterrows():
        made = remake(row)
        np.testing.assert_array_equal(read_image(tmp_path / row["path"]), made.image)
        assert row["class"] == CLASSES[made.label]
        np.testing.assert_allclose(parse_points(row["cores"]), made.cores, atol=0.051)
        np.testing.assert_allclose(parse_points(row["deltas"]), made.deltas, atol=0.051)


def test_cores_and_batch_size_change_no_byte(tmp_path, monkeypatch):
    write_database("default", 7, 2, 0, tmp_path / "one")
    monkeypatch.setattr(database, "PRINTS_PER_BATCH", 4)
    write_database("default", 7, 2, 0, tmp_path / "two", cores=2)
    assert contents(tmp_path / "one") == contents(tmp_path / "two")


def test_fingers_and_files_are_unique_across_presets_and_seeds(tmp_path):
    sources = [("default", 0), ("default", 1), ("hqnopert", 0)]
    rows = pd.concat(write_prints(preset, range(2), 1, seed, tmp_path) for preset, seed in sources)
    assert rows[["path", "finger", "person"]].nunique().tolist() == [6, 6, 6]


def test_wsq_is_a_close_and_much_smaller_copy(tmp_path):
    row = write_prints("hqnopert", range(1), 1, 0, tmp_path, "wsq").iloc[0]
    path, exact = tmp_path / row["path"], remake(row).image
    assert path.suffix == ".wsq" and path.stat().st_size < exact.size / 8
    assert 0.9 < np.corrcoef(read_image(path).ravel(), exact.ravel())[0, 1] < 1


@pytest.mark.parametrize("output", [".", "mine.txt"])
def test_other_data_is_left_alone(tmp_path, output):
    (tmp_path / "mine.txt").write_text("mine")
    before = contents(tmp_path)
    with pytest.raises(InputError, match="not an empty folder"):
        run("--fingers", 1, "--output", tmp_path / output)
    assert contents(tmp_path) == before


@pytest.mark.parametrize(
    ("option", "value"), [("fingers", 0), ("impressions", 0), ("cores", 0), ("seed", -1), ("preset", "nist")]
)
def test_a_bad_option_is_named_before_anything_is_written(tmp_path, option, value):
    with pytest.raises(InputError, match=option):
        run("--fingers", 1, "--output", tmp_path / "new", f"--{option}", value)
    assert not any(tmp_path.iterdir())


def test_an_interrupted_run_leaves_a_folder_that_can_be_used_again(tmp_path, monkeypatch):
    def interrupt(points):
        raise KeyboardInterrupt

    monkeypatch.setattr(database, "_format_points", interrupt)
    with pytest.raises(KeyboardInterrupt):
        write_database("default", 2, 1, 0, tmp_path)
    assert not any(tmp_path.iterdir())


def test_a_row_of_another_version_is_not_remade_wrongly(tmp_path):
    row = write_prints("default", range(1), 1, 0, tmp_path).iloc[0].to_dict()
    with pytest.raises(InputError, match="version 99"):
        remake(row | {"preset_version": 99})
