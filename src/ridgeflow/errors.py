"""The failures that users meet."""


class InputError(ValueError):
    """A sheet, setting or argument is wrong. The message names it, and the run stops."""


class BrokenMethod(InputError):
    """A method cannot be loaded, or gives what it must not. A study names it, and the others go on."""


class Rejected(Exception):
    """One print gives no features. The message is the reason, and the batch goes on."""
