"""Put this clone's commands, man pages and shell completion under a prefix, or take them out again."""

import os
import sys
from pathlib import Path

from click.shell_completion import get_completion_class

from jevkit.cli.catalogue import programs
from jevkit.cli.completion import VARIABLE

PROJECT = Path(__file__).resolve().parent.parent
COMPLETIONS = {
    "bash": "share/bash-completion/completions/{0.prog_name}",
    # Under any name but its function's, zsh runs the file a second time, and that tab completes nothing.
    "zsh": "share/zsh/site-functions/{0.func_name}",
    "fish": "share/fish/vendor_completions.d/{0.prog_name}.fish",
}


def contents(prefix: Path) -> dict[Path, Path | str]:
    """Each installed path, with the target of its link or the text of its file. Links follow a `git pull`."""
    planned: dict[Path, Path | str] = {}
    for name, command in programs().items():
        planned[prefix / "bin" / name] = PROJECT / "bin" / name
        planned[prefix / f"share/man/man1/{name}.1"] = PROJECT / f"man/{name}.1"
        # jev-grep hands its arguments to grep, so it keeps the shell's own completion of file names.
        if name != "jev-grep":
            for shell, place in COMPLETIONS.items():
                script = get_completion_class(shell)(command, {}, name, VARIABLE)
                planned[prefix / place.format(script)] = script.source()
    return planned


def is_ours(path: Path, content: Path | str) -> bool:
    if isinstance(content, str):
        return path.is_file() and not path.is_symlink() and VARIABLE.encode() in path.read_bytes()
    if not path.is_symlink():
        return False
    # A dead link of the same shape is what a moved clone leaves.
    target = path.readlink()
    return target == content or (not path.exists() and target.parts[-2:] == content.parts[-2:])


def install(prefix: Path) -> None:
    planned = contents(prefix)
    for path, content in planned.items():
        if os.path.lexists(path) and not is_ours(path, content):
            sys.exit(f"{path} is not this clone's; remove it, or choose another PREFIX. Nothing was installed.")
    for path, content in planned.items():
        path.parent.mkdir(parents=True, exist_ok=True)
        path.unlink(missing_ok=True)
        if isinstance(content, str):
            path.write_text(content)
        else:
            path.symlink_to(content)
    print(f"Installed under {prefix}, as links to {PROJECT}.")
    if prefix / "bin" not in map(Path, os.get_exec_path()):
        print(f"Add {prefix}/bin to PATH.")
    print(f"For completion in zsh, add {prefix}/share/zsh/site-functions to fpath before compinit.")


def uninstall(prefix: Path) -> None:
    ours = [path for path, content in contents(prefix).items() if is_ours(path, content)]
    for path in ours:
        path.unlink()
    print(f"Removed {len(ours)} files from {prefix}. Settings and caches stay; see docs/install.md.")


if __name__ == "__main__":
    action, folder = sys.argv[1:]
    try:
        {"install": install, "uninstall": uninstall}[action](Path(folder).expanduser().absolute())
    except OSError as error:
        sys.exit(f"{error.filename}: {error.strerror}")
