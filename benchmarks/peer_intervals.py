"""`peer_intervals.py PEER FILE`: a peer's way from the arena or football file to a ranking with intervals."""

import csv
import json
import sys
from collections.abc import Iterator


def battles(path: str) -> Iterator[tuple[str, str, str]]:
    with open(path, encoding="utf-8") as file:
        if path.endswith(".json"):
            for row in map(json.loads, file):
                yield row["model_a"], row["model_b"], row["winner"].split()[0]
            return
        for row in csv.DictReader(file):
            lead = int(row["home_score"]) - int(row["away_score"])
            yield (
                row["home_team"],
                row["away_team"],
                "tie" if lead == 0 else "model_a" if lead > 0 else "model_b",
            )


peer, rows = sys.argv[1], list(battles(sys.argv[2]))
if peer == "evalica":
    import evalica

    codes = {"model_a": evalica.Winner.X, "model_b": evalica.Winner.Y, "tie": evalica.Winner.Draw}
    first, second, winners = zip(*rows, strict=True)
    result = evalica.bootstrap(
        evalica.bradley_terry,
        first,
        second,
        [codes[each] for each in winners],
        bootstrap_method="percentile",
        random_state=0,
    )
    print(result.low, result.high)
elif peer == "arenakit":
    import arenakit

    arena = arenakit.Arena([arenakit.Battle(model_a=a, model_b=b, winner=winner) for a, b, winner in rows])
    print(arenakit.bootstrap(arena, n_resamples=1000).score_ci())
else:
    import pandas as pd
    from arena_rank.models.bradley_terry import BradleyTerry
    from arena_rank.utils.data_utils import PairDataset

    dataset = PairDataset.from_pandas(pd.DataFrame(rows, columns=["model_a", "model_b", "winner"]))
    print(BradleyTerry(n_competitors=len(dataset.competitors)).compute_ratings_and_cis(dataset))
