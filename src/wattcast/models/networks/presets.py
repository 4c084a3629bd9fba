"""Published networks, with their layers and training as the papers give them. docs/studies.md has the sources."""

from dataclasses import dataclass

from wattcast.models.networks.settings import Network, Training, layers


@dataclass(frozen=True)
class Preset:
    """A paper's networks for a series alone and with inputs, and a lookback that it used."""

    model: str
    univariate: Network
    multivariate: Network
    lookback: int


def _yaprakdal(head: str) -> Network:
    # Keras's Adam has an epsilon of 1e-7.
    return Network(layers(f"lstm 64, {head}"), Training(epochs=40, batch=57, epsilon=1e-7), glorot=True)


_DENSE_BLOCK = "dense 32, dropout 0.2"

# The paper gives no batch size, lookback or rule for stopping. Its schedule leaves nothing to learn after 40 epochs.
GOCHHAIT = Network(
    layers(
        "normconv 96x11, normconv 180x20, normconv 300x30, normconv 320x32, dropout 0.2, "
        "bilstm 100, dropout 0.1, bilstm 105, dropout 0.2, bilstm 110, dropout 0.2"
    ),
    Training(epochs=1000, schedule="tenths", decay=1e-4, l2=True, clip=1, validation=0.2, patience=10),
    glorot=True,
)

PRESETS = {
    "yaprakdal-daily": Preset("lstm", _yaprakdal("dense 32"), _yaprakdal(_DENSE_BLOCK), 14),
    "yaprakdal-hourly": Preset("lstm", _yaprakdal(_DENSE_BLOCK), _yaprakdal(", ".join([_DENSE_BLOCK] * 4)), 48),
    "gochhait": Preset("cnn-bilstm", GOCHHAIT, GOCHHAIT, 12),
}
