import networkx as nx
import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy import stats

import rankbound as rb
from rankbound.errors import RankboundError
from rankbound.replication.experiments import deployed, estimation, open_questions
from rankbound.replication.harness import tables, trials
from rankbound.seeds import stream


def trial(settings, rng):
    first, second = rng.normal(size=2)
    return {("panel", "one", 1): first, ("panel", "two", 1): first + second}


def summary_of(folder, cuts, name="test"):
    chunks = [folder / f"{first}.npz" for first in cuts[:-1]]
    for path, first, stop in reversed(list(zip(chunks, cuts, cuts[1:], strict=False))):
        trials.run_trials(trial, name, {"seed": 1}, range(first, stop), path)
    return trials.summarise(chunks)["panel"]


def test_summaries_are_exact_and_ignore_how_trials_are_split(tmp_path):
    values = np.array([list(trial({}, stream(1, "test", number)).values()) for number in range(50)])
    whole, split = summary_of(tmp_path, [0, 50]), summary_of(tmp_path, [0, 1, 17, 50])
    assert_allclose(whole.mean, values.mean(axis=0))
    assert_allclose(whole.covariance, np.cov(values.T) / 50)
    assert (
        whole.mean.tobytes() + whole.covariance.tobytes() == split.mean.tobytes() + split.covariance.tobytes()
    )
    assert not np.allclose(summary_of(tmp_path, [0, 50], "other").mean, whole.mean)


def test_every_truncation_is_noticed(tmp_path):
    chunk, table = tmp_path / "0.npz", tmp_path / "table.csv"
    summary_of(tmp_path, [0, 3])
    tables.write_rows(table, [tables.Row("p", "s", x, 0.125) for x in range(3)])
    for path, read in ((chunk, lambda: trials.summarise([chunk])), (table, lambda: tables.read_rows(table))):
        whole = path.read_bytes()
        for length in range(len(whole)):
            path.write_bytes(whole[:length])
            with pytest.raises(rb.InputError, match=f"{path.name} is truncated"):
                read()


def test_a_table_takes_no_nan(tmp_path):
    with pytest.raises(RankboundError, match="not finite"):
        tables.write_rows(tmp_path / "table.csv", [tables.Row("p", "s", 1, np.nan)])
    assert not list(tmp_path.iterdir())


def test_averaging_over_the_scale_agrees_with_sampling_it():
    design, prior, gaps = rb.Design.complete(4, 300), rb.GammaPrior.caron_doucet(5, 4), []
    for seed in range(1500):
        truth = prior.draw_log_skills(4, seed)
        estimate = rb.fit(rb.simulate(design, np.exp(truth), seed=seed + 10**6), shape=5).shares
        averaged = estimation.em_errors(design, 5, truth, np.random.default_rng(seed + 10**6))[0]
        gaps.append(averaged - np.sum((np.exp(truth) - estimate) ** 2))
    assert abs(np.mean(gaps)) < 4 * stats.sem(gaps)


def test_planar_and_non_planar_graphs_share_their_degrees():
    planar, rewired = open_questions.matched_graphs(20, 40, np.random.default_rng(0))
    assert dict(planar.degree) == dict(rewired.degree)
    assert planar.number_of_edges() == 40
    assert nx.is_connected(planar)
    assert (nx.is_planar(planar), nx.is_planar(rewired)) == (True, False)


def test_comparisons_needed_inverts_the_curves():
    played = np.arange(10, 401, 10)
    points = [(series, x) for series in ("random", "twice as good") for x in played.tolist()]
    panel = trials.Panel(points, 100, np.r_[1 / played, 0.5 / played], 1e-12 * np.eye(80))
    rows = list(deployed.beyond_scheduling({"seed": 0}, {"skills, 10 players": panel}))
    assert_allclose([row.y for row in rows], [row.x / 2 for row in rows])
