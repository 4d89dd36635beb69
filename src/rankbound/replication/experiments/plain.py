"""The table of a figure that shows just what its trials measured."""

from rankbound.replication.harness.tables import Row
from rankbound.replication.harness.trials import Settings, Summary, rows_of


def means(settings: Settings, summary: Summary) -> list[Row]:
    return rows_of(summary)
