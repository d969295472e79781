"""Finding a team by any of its names."""

import difflib
import re
import unicodedata
from collections.abc import Iterable, Mapping

from fairline.domain.errors import UnknownTeamError

MAX_SUGGESTIONS = 5
WORTH_SUGGESTING, MISSPELT = 0.7, 0.85
"""How alike two names are, from 0 to 1."""


def fold(name: str) -> str:
    """The name without its case, accents, punctuation or extra spaces."""
    letters = unicodedata.normalize("NFKD", name.casefold())
    plain = "".join(c for c in letters if not unicodedata.combining(c) and c not in ".'’")
    return " ".join(re.findall(r"[\w&]+", plain)) or name


class TeamDirectory:
    """Resolves exact names and aliases. A near match is suggested, never taken."""

    def __init__(self, aliases: Mapping[str, Iterable[str]]) -> None:
        folded = {name: fold(name) for team, names in aliases.items() for name in (team, *names)}
        self._teams_by_folded: dict[str, set[str]] = {}
        for team, names in aliases.items():
            for name in names:
                self._teams_by_folded.setdefault(folded[name], set()).add(team)
        # A team's own name outranks another's alias.
        self._teams_by_folded.update({folded[team]: {team} for team in aliases})
        self._team_by_spelling = {
            name: found
            for name, plain in folded.items()
            for found in self._teams_by_folded[plain]
            if len(self._teams_by_folded[plain]) == 1
        }

    def candidates(self, name: str) -> list[str]:
        """The teams that answer to this very name: none, one or several."""
        if team := self._team_by_spelling.get(name):
            return [team]
        return sorted(self._teams_by_folded.get(fold(name), ()))

    def suggestions(self, name: str) -> list[str]:
        folded = fold(name)
        containing = sorted(known for known in self._teams_by_folded if f" {folded}" in f" {known}")
        return self._teams_of(self._close_to(name, WORTH_SUGGESTING) + containing)

    def lookalikes(self, name: str) -> list[str]:
        """The teams of which this may be a misspelling, or a longer or shorter name."""
        words = f" {fold(name)} "
        nested = (k for k in self._teams_by_folded if words in f" {k} " or f" {k} " in words)
        return self._teams_of(self._close_to(name, MISSPELT) + sorted(nested))

    def misspelt_as(self, name: str) -> list[str]:
        return self._teams_of(self._close_to(name, MISSPELT))

    def resolve(self, name: str, field: str = "team") -> str:
        """The one team of this name. The error names `field` and suggests others."""
        teams = self.candidates(name)
        if len(teams) == 1:
            return teams[0]
        problem = "could be more than one team" if teams else "is not a team in this league"
        suggestions = teams or self.suggestions(name)
        hint = f" Did you mean {' or '.join(suggestions)}?" if suggestions else ""
        raise UnknownTeamError(f"{field}: {name!r} {problem}.{hint}", tuple(suggestions))

    def _close_to(self, name: str, likeness: float) -> list[str]:
        known = self._teams_by_folded
        return difflib.get_close_matches(fold(name), known, MAX_SUGGESTIONS, likeness)

    def _teams_of(self, folded_names: list[str]) -> list[str]:
        teams = (team for name in folded_names for team in sorted(self._teams_by_folded[name]))
        return list(dict.fromkeys(teams))[:MAX_SUGGESTIONS]
