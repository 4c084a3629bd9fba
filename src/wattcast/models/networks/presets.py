"""Published networks, with their layers and training as the papers give them. docs/studies.md has the sources."""

from wattcast.models.networks.settings import Network, Training, layers

# Keras's Adam has an epsilon of 1e-7.
_YAPRAKDAL = Training(epochs=40, batch=57, epsilon=1e-7)


def _yaprakdal(head: str) -> Network:
    return Network(layers(f"lstm 64, {head}"), _YAPRAKDAL, glorot=True)


YAPRAKDAL_DAILY = _yaprakdal("dense 32")
YAPRAKDAL_WITH_DROPOUT = _yaprakdal("dense 32, dropout 0.2")
YAPRAKDAL_DEEP = _yaprakdal(", ".join(["dense 32, dropout 0.2"] * 4))

# The paper gives no batch size or rule for stopping. Its schedule leaves nothing to learn after 40 epochs.
GOCHHAIT = Network(
    layers(
        "normconv 96x11, normconv 180x20, normconv 300x30, normconv 320x32, dropout 0.2, "
        "bilstm 100, dropout 0.1, bilstm 105, dropout 0.2, bilstm 110, dropout 0.2"
    ),
    Training(epochs=1000, schedule="tenths", decay=1e-4, l2=True, clip=1, validation=0.2, patience=10),
    glorot=True,
)
