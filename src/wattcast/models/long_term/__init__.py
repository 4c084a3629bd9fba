"""Forecasters of whole months, years ahead, when no weather is known."""
