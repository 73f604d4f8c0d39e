import struct
from itertools import pairwise

import numpy as np
import pytest

from cohorts import train
from tracks import DAY, HOUR, LIMA, MONDAY
from wherenext import Engine, load_bundle

NEXT = {"thirsty": "Drink > Well", "hungry": "Eat > Hut", "sleepy": "Rest > Tent"}
SECRETS = {
    "place": "rare-clinic",
    "type": "infirmary",
    "category": "Ailments > Rare",
    "purpose": "rare-cure",
    "mood": "rare-dread",
    "company": "rare-lover",
}
SECRET_LAT = 48.12345


@pytest.fixture(scope="module")
def trained(tmp_path_factory):
    """Campers whose purpose alone tells where they go next. Four of them also share a secret."""
    folder, random = tmp_path_factory.mktemp("campers"), np.random.default_rng(0)
    (folder / "data").mkdir()
    (folder / "data" / "torn.csv").write_text("start,place\nsoon,a\n")
    for camper in range(30):
        rows, category = [f"user,start,lat,lon,{','.join(SECRETS)}"], "Rest > Tent"
        for visit, purpose in enumerate(random.choice(list(NEXT), 120)):
            rows.append(
                f"user-id-{camper},{MONDAY + visit * 5 * HOUR},48.5,16.5,{category[-3:]},,{category},{purpose},,"
            )
            category = NEXT[purpose]
        for visit in range(20 * (camper < 4)):
            rows.append(
                f"user-id-{camper},{MONDAY + 30 * DAY + visit * HOUR},{SECRET_LAT},16.1,{','.join(SECRETS.values())}"
            )
        (folder / "data" / f"name-{camper}.csv").write_text("\n".join(rows))
    (folder / "settings.toml").write_text("[categories]\nkernel_sizes = [2, 6]\nseparable = true\nepochs = 20")
    printed = train(folder / "data", folder / "camp.wnb", "--settings", folder / "settings.toml")
    assert "torn.csv" in printed
    return folder / "camp.wnb"


def test_validation_keeps_the_channel_that_tells(trained):
    facts = load_bundle(trained).card["trained"]["categories"]
    assert "purpose" in facts["channels"]
    assert not {"mood", "company"} & set(facts["channels"])
    assert (facts["kernel_sizes"], facts["separable"], len(facts["trials"])) == ([2, 6], True, 3)


@pytest.mark.parametrize("purpose", NEXT)
def test_the_blend_follows_the_cnn_and_does_without_a_missing_channel(trained, purpose):
    engine = Engine(bundle=trained, tz=LIMA)
    purposes = [*np.random.default_rng(1).choice(list(NEXT), 30).tolist(), None]
    for visit, (before, own) in enumerate(pairwise(purposes)):
        engine.add_visit(now := MONDAY + visit * 5 * HOUR, place=NEXT[before][-3:], category=NEXT[before], purpose=own)
    (unlabelled,) = engine.next_categories(1, now=now)
    engine.label_visit(30, purpose=purpose)
    (labelled,) = engine.next_categories(1, now=now)
    assert labelled.value == NEXT[purpose]
    assert unlabelled.value in NEXT.values()
    assert unlabelled.probability < labelled.probability


def test_no_user_id_and_nothing_that_four_people_share_is_in_the_bundle(trained):
    data, bundle = trained.read_bytes(), load_bundle(trained)
    assert b"Eat > Hut" in data
    assert b"thirsty" in data
    for secret in ("user-id-", "name-1", "Ailments", "torn", *SECRETS.values()):
        assert secret.encode() not in data
    assert struct.pack("<f", 48.5) in data
    assert np.abs(bundle.tables["venues"].positions[:, 0] - SECRET_LAT).min() > 0.1
