"""Write a model's folder so that a failure leaves what was there."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from shutil import rmtree
from tempfile import mkdtemp

from wordflip.core import InputError
from wordflip.networks.record import RECORD, read_record

_DRAFT = ".wordflip-draft-"


def check_out(out: Path, overwrite: bool) -> set[str]:
    """Refuse a place that may not be written. Returns the names of the files of the model to be replaced."""
    if not out.exists():
        return set()
    if not out.is_dir():
        raise InputError(f"{out} is a file: give --out a new folder")
    names = {path.name for path in out.iterdir() if not path.name.startswith(_DRAFT)}
    if not names:
        return set()
    if RECORD not in names:
        raise InputError(f"{out} holds files that wordflip train did not make: give --out a new folder")
    record = read_record(out)
    if not overwrite:
        raise InputError(f"{out} already holds a model: give --out a new folder, or replace it with --overwrite")
    return names & {RECORD, *record.files}


@contextmanager
def drafting(out: Path, overwrite: bool) -> Iterator[Path]:
    """Give an empty folder to fill, whose files take the place of the model in `out` once all are whole."""
    is_new = not out.exists()
    try:
        check_out(out, overwrite)
        out.mkdir(parents=True, exist_ok=True)
        # Inside `out`, which may be a mounted volume: a rename cannot cross into one.
        draft = Path(mkdtemp(prefix=_DRAFT, dir=out))
        try:
            yield draft
            _swap(draft, out, check_out(out, overwrite))
        finally:
            rmtree(draft)
    except OSError as error:
        raise InputError(f"cannot write the model to {out} ({error}): free some space, or change --out") from error
    finally:
        if is_new:
            with suppress(OSError):  # It goes only if nothing was put in it.
                out.rmdir()


def _swap(draft: Path, out: Path, old_names: set[str]) -> None:
    new_names = {path.name for path in draft.iterdir()}
    if taken := sorted(name for name in new_names - old_names if (out / name).exists()):
        raise InputError(f"{out / taken[0]} is not part of the old model, and the new one needs its name: move it")
    old = Path(mkdtemp(prefix=_DRAFT, dir=out))
    moves = [(out / name, old / name) for name in old_names] + [(draft / name, out / name) for name in new_names]
    done = []
    try:
        for source, target in moves:
            source.rename(target)
            done.append((source, target))
    except BaseException:
        for source, target in reversed(done):
            target.rename(source)
        old.rmdir()
        raise
    rmtree(old)
