"""What a call raises, and warns with. The messages are those of the command line."""


class Error(Exception):
    """What `InputError` and `WrongSchedule` have in common."""


class InputError(Error, ValueError):
    """Bad input, or a request that can't be met. The program would exit with status 2."""


class WrongSchedule(Error):
    """An algorithm or a schedule file that was to be timed is wrong. The message has the verifier's reason."""


class DoesNotApply(Exception):
    """For your algorithm to raise, with a clause such as "it needs a power of two". `compare` then leaves it out."""


class CollsimWarning(UserWarning):
    """What the program would warn of on standard error."""
