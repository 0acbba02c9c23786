"""The two failures that users meet."""


class InputError(ValueError):
    """A sheet, setting or argument is wrong. The message names it, and the run stops."""


class Rejected(Exception):
    """One print gives no features. The message is the reason, and the batch goes on."""
