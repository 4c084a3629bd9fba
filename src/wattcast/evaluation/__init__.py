"""Rolling backtests, scores and significance tests."""
