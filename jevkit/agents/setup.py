"""Connect coding agents to jevkit, and undo that."""

import os
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from functools import partial

from jevkit.agents.clients import CLIENTS, Client, Files, Server, entry_name
from jevkit.agents.configs import with_server, without_servers
from jevkit.agents.instructions import with_block, without_blocks
from jevkit.agents.receipts import Receipts
from jevkit.agents.user_files import UserFile
from jevkit.errors import JevError
from jevkit.records import Summary
from jevkit.tree.roots import is_within

type Edit = Callable[[str], str]


class Setup:
    """Drafts changes to the files of a project, or with None to the user's own. Nothing is written until `save`."""

    def __init__(self, project: str | None, summary: Summary) -> None:
        self._project = project
        self._summary = summary
        self._receipts = Receipts()
        self._files: dict[str, UserFile] = {}

    def add(self, client: Client, server: Server) -> bool:
        """Whether the client's files could be edited; if not, the summary says why."""
        config, rules = self._places(client)
        with self._reporting():
            strip = partial(without_servers, client=client)
            self._insert(self._chosen(config), partial(with_server, client=client, server=server), strip)
            if rules:
                self._insert(self._chosen(rules), partial(with_block, name=entry_name(server)), without_blocks)
            else:
                self._summary.notice(f"{client.title} keeps user rules in the editor: add `jev setup --print rules`")
            return True
        return False

    def remove(self, clients: Sequence[Client]) -> None:
        """A rules file keeps its block while another client that reads it is still set up."""
        still_read = {self._rules_in_use(client) for client in CLIENTS.values() if client not in clients}
        for client in clients:
            config, rules = self._places(client)
            strips: dict[str, Edit] = dict.fromkeys(self._existing(config), partial(without_servers, client=client))
            strips |= dict.fromkeys(self._existing(rules) if rules else (), without_blocks)
            for path, strip in strips.items():
                if os.path.realpath(path) not in still_read:
                    with self._reporting(), self._editing(path) as file:
                        if file.text and (stripped := strip(file.text)) != file.text:
                            file.revise(self._receipts.restore(file.path, stripped))

    @property
    def changes(self) -> list[UserFile]:
        return [file for file in self._files.values() if file.text != file.original]

    def save(self) -> Iterator[UserFile]:
        """Write each change, and yield those that succeed."""
        for file in self.changes:
            with self._reporting():
                with _naming(file.path):
                    self._receipts.make_folder(folder := os.path.dirname(file.path))
                    file.save()
                    self._receipts.remove_folder(folder)
                yield file
        self._receipts.save()

    def _insert(self, path: str, edit: Edit, strip: Edit) -> None:
        with self._editing(path) as file:
            before = file.text
            file.revise(after := edit(before or ""))
            if not before or strip(before) == before:
                self._receipts.remember(file.path, before, strip(after))

    def _rules_in_use(self, client: Client) -> str | None:
        config, rules = self._places(client)
        with suppress(JevError), self._editing(self._chosen(config)) as file:
            if rules and file.text and without_servers(file.text, client) != file.text:
                return os.path.realpath(self._chosen(rules))
        return None

    def _places(self, client: Client) -> tuple[Files, Files | None]:
        return (client.config, client.rules) if self._project else client.user()

    def _existing(self, files: Files) -> list[str]:
        return [path for name in files.candidates if os.path.exists(path := os.path.join(self._project or "", name))]

    def _chosen(self, files: Files) -> str:
        return next(iter(self._existing(files)), os.path.join(self._project or "", files.default))

    @contextmanager
    def _editing(self, path: str) -> Iterator[UserFile]:
        with _naming(path):
            real = os.path.realpath(path)
            # Else a cloned repository could aim our text at any of the user's files.
            if self._project and not is_within(real, self._project):
                raise JevError(f"it is a link to {real}, outside the project")
            if real not in self._files:
                self._files[real] = UserFile(real, is_private=not self._project)
            yield self._files[real]

    @contextmanager
    def _reporting(self) -> Iterator[None]:
        """One file's failure does not stop the others."""
        try:
            yield
        except JevError as error:
            self._summary.fail(str(error))


@contextmanager
def _naming(path: str) -> Iterator[None]:
    try:
        yield
    except (JevError, OSError) as error:
        raise JevError(f"{path} is left alone: {error.strerror if isinstance(error, OSError) else error}") from None
