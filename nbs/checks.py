"""fastcore's comparisons, with a message for the reader who has changed a chapter's numbers."""

from collections.abc import Callable
from typing import Any

from fastcore import test


def _explained(compare: Callable[..., Any]) -> Callable[..., None]:
    def check(*values: Any, **options: Any) -> None:
        try:
            compare(*values, **options)
        except AssertionError as error:
            error.add_note(
                "This line compares the two values above. If you changed an example's numbers, the answer that was "
                "worked out by hand no longer holds: work out the new one, or delete the line."
            )
            raise

    return check


test_close = _explained(test.test_close)
test_eq = _explained(test.test_eq)
