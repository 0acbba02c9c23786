"""What every file in `extractors/` must do."""

from dataclasses import fields

import numpy as np
import pytest

import ridgeflow
from ridgeflow.catalogue import load_method, method_names
from ridgeflow.extraction import load_fingerprint
from ridgeflow.stages.fingerprint import Fingerprint, default_delta
from ridgeflow.synthesis.prints import synthesize
from tests.patterns import noise, stripes

NAMES = method_names("extractor")
HOSTILE = {
    "blank": np.full((480, 512), 255, np.uint8),
    "saturated": np.zeros((480, 512), np.uint8),
    "noise": noise((480, 512)),
    "small": stripes(0.4, shape=(100, 132)),
    "smallest": stripes(2.0, shape=(48, 48)),
    "strip": stripes(1.0, shape=(48, 900)),
    "column": stripes(1.0, shape=(900, 48)),
    "large": stripes(0.4, shape=(2000, 2000)) // 2 + noise((2000, 2000)) // 2,
    "speck": np.pad(stripes(0.4, shape=(40, 40)), 200, constant_values=255),
}


@pytest.fixture(scope="module")
def prints():
    return [synthesize(preset, finger) for preset in ("hqnopert", "rolled") for finger in range(5)]


@pytest.fixture(params=NAMES)
def extractor(request):
    return load_method("extractor", request.param)


def outcome(extractor, fingerprint):
    """Valid features, or None for a rejection that has a reason."""
    try:
        features = extractor.features(fingerprint)
    except ridgeflow.Rejected as reason:
        assert str(reason)
        return None
    assert features.shape == (extractor.size,)
    assert features.dtype == np.float32
    assert (np.isfinite(features) | (np.isnan(features) & extractor.may_miss)).all()
    assert all(features[column] in range(values) for column, values in extractor.nominal.items())
    return features


def test_good_prints_give_features_that_a_fold_can_use(extractor, prints):
    rows = [(outcome(extractor, load_fingerprint(made.image)), made.label) for made in prints]
    x, y = map(np.array, zip(*(row for row in rows if row[0] is not None), strict=True))
    assert len(x) >= 8
    assert len(np.unique(np.nan_to_num(x), axis=0)) > 2
    if extractor.fixed:
        assert extractor.fixed_scores(x).sum(axis=1) == pytest.approx(1)
    if stage := extractor.fold_stage():
        assert np.isfinite(stage.fit_transform(x[2:], y[2:])).all()
        assert np.isfinite(stage.transform(x[:2])).all()


def test_sharing_stages_changes_nothing(prints):
    shared = load_fingerprint(prints[7].image)
    extractors = [load_method("extractor", name) for name in NAMES]
    for extractor in extractors + extractors[::-1]:
        alone = outcome(extractor, load_fingerprint(prints[7].image.copy()))
        np.testing.assert_array_equal(outcome(extractor, shared), alone)


@pytest.mark.parametrize("kind", HOSTILE)
def test_hostile_images_give_features_or_a_reason(extractor, kind):
    """Without the loader's checks, so that the extractor itself meets them."""
    image = HOSTILE[kind]
    outcome(extractor, Fingerprint(image, default_delta(image.shape[1])))


@pytest.mark.parametrize("value", [1, 64, 300])
def test_extreme_settings_give_features_or_a_reason(extractor, prints, value):
    for setting in fields(extractor):
        if setting.type is int:
            try:
                extreme = type(extractor)(**{setting.name: value})
            except ridgeflow.InputError as error:
                assert setting.name in str(error)
            else:
                outcome(extreme, load_fingerprint(prints[2].image))


def test_bad_settings_are_named(extractor):
    for setting in fields(extractor):
        for value in (-1, "16", None):
            with pytest.raises(ridgeflow.InputError, match=setting.name):
                type(extractor)(**{setting.name: value})
