"""jev-score"""

from jevkit.cli.remote import CONSENT, PARTIAL, PROVIDER, SENDING, mode_option, some_remote_options
from jevkit.cli.runner import Console, command, run
from jevkit.judge.options import RemoteOptions
from jevkit.judge.scoring import score_records


@command(
    "jev-score",
    examples=[
        ("Judge every fragment", 'jev-walk | jev-chunk | jev-pack "where do sessions expire" | jev-score | jev-render'),
        ("Spread the work", "parallel --pipe -N8 jev-score < batches.jsonl | jev-render"),
        ("Run again in CI, with no key", "jev-score --replay answers.jsonl < batches.jsonl | jev-render"),
    ],
)
@mode_option
@some_remote_options(*CONSENT, *PROVIDER, *PARTIAL, *SENDING)
def score(console: Console, mode: str, remote: RemoteOptions) -> None:
    """Have Jev score the fragments in batches from jev-pack.

    Streams, with several requests in flight, and sends only what the cache lacks. Without a key or consent, the
    fragments of a query keep their local scores and a notice says so; --ask and --rules have no local answer, and fail.
    With --mode lexical or semantic it reads all of its input, and ranks it anew if the other of the two scored it.
    """
    console.emit(score_records(console.read("batch records from jev-pack"), remote, console.summary, mode))


def main() -> None:
    run(score, "filter")
