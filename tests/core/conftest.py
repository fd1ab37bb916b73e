import os
import shutil

import pytest
from support import lacking

SHOP = {
    "shop/retry.py": '''
        import random
        import time


        def jitter(seconds):
            return seconds * random.uniform(0.5, 1.5)


        class Unrelated:
            """Keeps the functions around it apart, being too long to share a fragment with them."""

            first_column_of_the_table = "the quick brown fox jumps over the lazy dog, and then some more"
            second_column_of_the_table = "pack my box with five dozen liquor jugs, and then some more"
            third_column_of_the_table = "sphinx of black quartz, judge my vow, and then some more of it"


        # Each wait is twice the one before.
        @traced
        def retry_with_backoff(call, attempts=5):
            """Call again after a failure, waiting longer each time."""
            for attempt in range(attempts):
                try:
                    return call()
                except OSError:
                    time.sleep(jitter(2**attempt))
            raise TimeoutError("gave up")
    ''',
    "shop/session.py": """
        class Session:
            def is_expired(self, now):
                return now > self.created + self.lifetime
    """,
    "web/cart.js": """
        export function cartTotal(items) {
          return items.reduce((sum, item) => sum + item.price, 0);
        }
    """,
    "web/poll.go": """
        package web

        // Poll will retry until the server is up.
        func Poll() {}
    """,
    "README.md": """
        # Shop

        Sells teapots.
    """,
}


@pytest.fixture
def shop(repo):
    """A small committed project in four languages."""
    return repo.write(SHOP).commit()


@pytest.fixture
def unprivileged():
    """The words to put before a command so that file permissions bind it, as they do not bind root."""
    if os.geteuid():
        return ()
    if not shutil.which("setpriv"):
        lacking("setpriv is not on PATH")
    return ("setpriv", "--bounding-set=-dac_override,-dac_read_search")
