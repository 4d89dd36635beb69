import pytest

from rankbound.replication.identities.run import GROUPS, run_group


@pytest.fixture(scope="session")
def verify_settings():
    return {
        "digits": 30,
        "shape_pairs": [[5, 3], [2.7, 4.1]],
        "shapes": [2.7],
        "thetas": [3.5, 0.4],
        "largest_tree": 5,
        "largest_budget": 4,
    }


@pytest.fixture(scope="session")
def verified(verify_settings):
    return [row for group in GROUPS for row in run_group(group, verify_settings)]
