import copy

import pytest
import yaml
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from snakemake.utils import update_config

from rankbound.errors import InputError
from rankbound.replication.harness import catalogue
from rankbound.replication.harness.job import function
from rankbound.replication.harness.settings import checked
from rankbound.replication.identities.run import GROUPS


def with_changes(config, root, changes):
    merged = copy.deepcopy(config)
    update_config(merged, changes)
    return checked(merged, root / "config/schema.yaml")


@pytest.mark.parametrize("name", ["quick", "large"])
def test_shipped_configurations_are_valid(config, root, name):
    found = with_changes(config, root, yaml.safe_load((root / f"config/{name}.yaml").read_text()))
    assert found["name"] == name
    if name == "large":
        full, large = catalogue.experiments(config), catalogue.experiments(found)
        assert all(large[each].trials == 100 * full[each].trials for each in full)


def test_numbers_given_as_text_are_numbers(config, root):
    found = with_changes(
        config, root, {"fig1": {"trials": "5", "budgets": ["1e3"]}, "verify": {"thetas": ["1e-6"]}}
    )
    assert (found["fig1"]["trials"], found["fig1"]["budgets"], found["verify"]["thetas"]) == (
        5,
        [1000],
        [1e-6],
    )


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"fig1": {"trails": 5}}, "fig1.trails: unknown key; did you mean trials"),
        ({"sead": 1}, "sead: unknown key"),
        ({"fig3": {"shape": 2}}, "fig3.shape"),
        ({"fig4": {"rate": "nan"}}, "fig4.rate"),
        ({"fig4": {"multiples": [40]}}, "fig4.multiples"),
        ({"paper_b": {"every": 7}}, "paper_b.every"),
        ({"fig5": {"budgets": [90, 45]}}, "fig5.budgets"),
        ({"data": {"mine": {"path": "x.csv", "read": {"winer": "a"}}}}, "data.mine.read"),
        ({"data": {"mine": {"path": "{x}.csv"}}}, "data.mine.path"),
        ({"data": {"../up": {"path": "x.csv"}}}, "data"),
    ],
)
def test_a_bad_setting_is_named(config, root, changes, message):
    with pytest.raises(InputError, match=message):
        with_changes(config, root, changes)


ANYTHING = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text(max_size=4) | st.dates(),
    lambda inner: (
        st.lists(inner, max_size=3) | st.dictionaries(st.text(max_size=3) | st.integers(), inner, max_size=2)
    ),
    max_leaves=4,
)


@settings(max_examples=150, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.data(), ANYTHING)
def test_any_setting_is_accepted_or_named(config, root, data, value):
    path, place = [], config
    while isinstance(place, dict) and (not path or data.draw(st.integers(0, 4))):
        path.append(data.draw(st.sampled_from(list(place))))
        place = place[path[-1]]
    for key in reversed(path):
        value = {key: value}
    message = section = path[0]
    try:
        found = with_changes(config, root, value)
        assert all(each.chunks for each in catalogue.experiments(found).values())
    except InputError as error:
        message = str(error)
    assert section in message


def test_the_catalogue_matches_the_code_and_the_captions(config, root):
    figures = catalogue.figures(config)
    assert all(
        callable(function(name)) for figure in figures.values() for name in (figure.table, figure.plot)
    )
    assert list(yaml.safe_load((root / "workflow/report/figures.yaml").read_text(encoding="utf-8"))) == list(
        figures
    )
    assert catalogue.IDENTITY_GROUPS == GROUPS
