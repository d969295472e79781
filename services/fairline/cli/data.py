"""Commands that bring data in, and mend it."""

import datetime as dt
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer
from typer import Argument, Option

from fairline.cli.environment import load_settings, open_database
from fairline.cli.output import print_json, print_table, printable, progress
from fairline.cli.parameters import AsJson, LeagueName

if TYPE_CHECKING:
    from fairline.domain.rows import Receipt

commands = typer.Typer()

MAX_LISTED = 15


@commands.command("import")
def import_files(
    league: LeagueName,
    files: Annotated[
        list[Path], Argument(metavar="FILE...", help="Games, lines, venues or season priors.")
    ],
    sport: Annotated[
        str | None, Option("--sport", help="A new league's sport: its name, or a .toml file.")
    ] = None,
    timezone: Annotated[
        str | None, Option("--timezone", help="A new league's time zone, such as Asia/Tokyo.")
    ] = None,
    as_json: AsJson = False,
) -> None:
    """Store files in a league: all of them, or nothing."""
    from fairline.catalog.sports import find_sport
    from fairline.cli.importing import import_into
    from fairline.refits import request_refit

    named_sport = find_sport(sport) if sport else None
    with open_database() as database, progress("Importing"):
        receipt = import_into(
            database, league, files, dt.datetime.now(dt.UTC), named_sport, timezone
        )
        if receipt.refit_due:
            request_refit(database, load_settings().redis_url, league.lower())
    if as_json:
        fields = ("games_added", "games_changed", "results", "quotes", "venues", "budgets")
        shown = {field: getattr(receipt, field) for field in (*fields, "new_teams", "notes")}
        print_json({"league": league.lower(), **shown})
    else:
        _print_receipt(league.lower(), receipt)


@commands.command()
def teams(league: LeagueName, as_json: AsJson = False) -> None:
    """List a league's teams, and the other names to which each answers."""
    from fairline.store.database import reading
    from fairline.store.teams import list_teams

    with open_database() as database, reading(database) as connection:
        listed = list_teams(connection, league)
    if as_json:
        print_json(listed)
    else:
        rows = ((each.team, each.games, ", ".join(each.aliases)) for each in listed)
        print_table(("Team", "Games", "Also"), rows)


@commands.command()
def alias(
    league: LeagueName,
    name: Annotated[str, Argument(metavar="NAME", help="The spelling to be understood.")],
    team: Annotated[str, Argument(metavar="TEAM", help="The team that it means.")],
    as_json: AsJson = False,
) -> None:
    """Give a team another name. A team already stored under that name is merged into it."""
    from fairline.refits import request_refit
    from fairline.store.aliasing import add_alias
    from fairline.store.database import writing

    with open_database() as database:
        with writing(database) as connection:
            done = add_alias(connection, league, name, team)
        if done.changed:
            request_refit(database, load_settings().redis_url, league.lower())
    if as_json:
        print_json(done)
    else:
        moved = f" Games moved: {done.games_moved:,}." if done.games_moved else ""
        print(f"{name!r} {'now' if done.changed else 'already'} means {done.team}.{moved}")
        if done.changed:
            _print_next_step(league.lower())


@commands.command()
def remove(
    league: LeagueName,
    date: Annotated[str, Argument(metavar="DATE", help="The game's day, as YYYY-MM-DD.")],
    home: Annotated[str, Argument(metavar="HOME")],
    away: Annotated[str, Argument(metavar="AWAY")],
    as_json: AsJson = False,
) -> None:
    """Take out a game that was stored by mistake, with its score and prices."""
    from fairline.refits import request_refit
    from fairline.store.database import writing
    from fairline.store.removing import remove_games
    from fairline.validation import checked

    day = checked(date, dt.date, name="DATE")
    with open_database() as database:
        with writing(database) as connection:
            removals = remove_games(connection, league, day, home, away)
        request_refit(database, load_settings().redis_url, league.lower())
    if as_json:
        print_json(removals)
        return
    for removal in removals:
        game = removal.game
        score = f"{game.home_score}–{game.away_score}" if game.played else "v"
        fate = "is cancelled, so any bets on it are void" if removal.cancelled else "is removed"
        print(printable(f"{game.home_team} {score} {game.away_team}, of {day}, {fate}."))
    _print_next_step(league.lower())


def _print_receipt(league: str, receipt: "Receipt") -> None:
    counts = {
        "games added": receipt.games_added,
        "games changed": receipt.games_changed,
        "results": receipt.results,
        "quotes": receipt.quotes,
        "venues": receipt.venues,
        "budgets": receipt.budgets,
        "new teams": len(receipt.new_teams),
    }
    stored = ", ".join(f"{label}: {count:,}" for label, count in counts.items() if count)
    print(f"Imported into {league}. {stored.capitalize() or 'Nothing was new'}.")
    if 0 < len(receipt.new_teams) <= MAX_LISTED:
        print(f"New teams: {', '.join(receipt.new_teams)}.")
    for note in receipt.notes[:MAX_LISTED]:
        print(f"Note: {printable(note)}.")
    if len(receipt.notes) > MAX_LISTED:
        print(f"And {len(receipt.notes) - MAX_LISTED:,} more notes, which --json lists.")
    if receipt.refit_due:
        _print_next_step(league)


def _print_next_step(league: str) -> None:
    print(f"Forecasts use this after `fairline fit {league}`, or a running worker's refit.")
