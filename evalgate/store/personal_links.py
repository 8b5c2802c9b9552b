"""Issues, finds and revokes the personal links of `evalgate serve --team`. Only hashes are stored.

A link holds a random secret. A browser's cookie is a hash of that secret, and the link's file is named by a hash of the
cookie. So the secret gives the cookie, but the cookie does not give the secret, and the file gives neither.

The files lie in the user's state folder, and not in the workspace, so that no commit can add a link or bring a revoked
one back. Each link is one file, so a running server sees a change at its next request, and no lock is needed.
"""

import hashlib
import json
import os
import secrets
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from pathlib import Path

from evalgate.store.files import list_visible
from evalgate.store.writing import prepare_ignored_folder, write_file

_SECRET_BYTES = 32


@dataclass(frozen=True)
class PersonalLink:
    """Whose a link is, and when it stops working."""

    person: str
    expires: datetime

    @property
    def seconds_left(self) -> int:
        """Return how long the link still works, which is 0 once it has expired."""
        return max(0, int((self.expires - datetime.now(UTC)).total_seconds()))


def derive_cookie(secret: str) -> str:
    """Return the value of the cookie that belongs to a link's secret."""
    return _hash(f"cookie {secret}")


class LinkStore:
    """The personal links of one workspace."""

    def __init__(self, workspace_root: Path) -> None:
        state_home = Path(os.environ.get("XDG_STATE_HOME") or Path.home() / ".local" / "state")
        self._folder = state_home / "evalgate" / "links" / _hash(str(workspace_root.resolve()))[:16]

    def issue(self, person: str, lifetime: timedelta) -> tuple[str, PersonalLink]:
        """Make a link that replaces any earlier one of this person. Return its secret, which is not stored."""
        secret = secrets.token_urlsafe(_SECRET_BYTES)
        link = PersonalLink(person, datetime.now(UTC).replace(microsecond=0) + lifetime)
        self.revoke(person)
        content = json.dumps({"person": person, "expires": link.expires.isoformat()})
        self._write(self._link_file(derive_cookie(secret)), content)
        return secret, link

    def revoke(self, person: str) -> bool:
        """Delete the person's link, and return whether there was one."""
        files = [path for path, link in self._read_all().items() if link.person == person]
        for path in files:
            path.unlink(missing_ok=True)
        return bool(files)

    def find(self, cookie: str) -> PersonalLink | None:
        """Return the link that a cookie belongs to, or None if it is unknown, revoked or expired."""
        link = _read_link(self._link_file(cookie))
        return link if link and link.seconds_left else None

    def links_by_person(self) -> dict[str, PersonalLink]:
        """Return all links, including those that have expired."""
        return {link.person: link for link in self._read_all().values()}

    def remember_address(self, address: str) -> None:
        """Note where people reach the server, so that a later invitation need not be told."""
        self._write(self._folder / "address", address)

    def recall_address(self) -> str | None:
        """Return the address of the server that was started last, or None if none was."""
        path = self._folder / "address"
        return path.read_text(encoding="utf-8") if path.is_file() else None

    def _link_file(self, cookie: str) -> Path:
        return self._folder / f"{_hash(cookie)}.json"

    def _read_all(self) -> dict[Path, PersonalLink]:
        links = {path: _read_link(path) for path in list_visible(self._folder) if path.suffix == ".json"}
        return {path: link for path, link in links.items() if link}

    def _write(self, path: Path, text: str) -> None:
        self._folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        prepare_ignored_folder(self._folder)  # Some people keep their home folder in git.
        write_file(path, [text.encode()])


def _read_link(path: Path) -> PersonalLink | None:
    """Return the link in a file. A file that is missing or damaged lets nobody in."""
    try:
        stored = json.loads(path.read_bytes())
        return PersonalLink(stored["person"], datetime.fromisoformat(stored["expires"]).astimezone(UTC))
    except (OSError, ValueError, LookupError, TypeError):
        return None


def _hash(text: str) -> str:
    return hashlib.sha256(text.encode(errors="replace")).hexdigest()
