"""Electricity load forecasts from the files you already have, proven by backtest."""
