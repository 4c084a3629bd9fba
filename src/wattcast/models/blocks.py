"""A network takes each block of a horizon as a sample of its own, so that none sees a later block's inputs."""

import numpy as np

from wattcast.data.history import Floats
from wattcast.data.origins import Origins


def block_length(origins: Origins) -> int:
    return int((origins.leads < origins.block).sum())


def to_blocks(by_lead: Floats, origins: Origins) -> Floats:
    """`[origin, lead, ...]` as `[block, lead, ...]`. A short last block repeats its last inputs, and has no targets."""
    length = block_length(origins)
    if short := -by_lead.shape[1] % length:
        filler = by_lead[:, -1:] if by_lead.ndim > 2 else np.full((len(by_lead), 1), np.nan)
        by_lead = np.concatenate([by_lead, filler.repeat(short, axis=1)], axis=1)
    return by_lead.reshape(-1, length, *by_lead.shape[2:])


def to_leads(by_block: Floats, origins: Origins) -> Floats:
    return by_block.reshape(len(origins), -1)[:, : len(origins.leads)]
