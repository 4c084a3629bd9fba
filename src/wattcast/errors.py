"""The one error that users are meant to see."""


class InputError(ValueError):
    """Input or options that cannot be used. The message names the place, the cause and the fix."""
