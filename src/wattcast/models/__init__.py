"""Forecasters behind one contract: see `contract`. `registry` names the ones that users can choose."""
