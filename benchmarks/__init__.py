"""Run with `uv run --group peers python -m benchmarks`; docs/performance.md has the results."""
