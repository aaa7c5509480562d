"""Measures Supple and the yardstick's baselines in one run. Start it with `./run bench`."""
