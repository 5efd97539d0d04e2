"""Write holidays.tsv.gz from the tables of the Python package `holidays`.

    pip install holidays==0.111 && python3 assets/make_holidays.py

A line has a place, a holiday's name and its dates. Each date is the number of days since the one
before, and the first is counted from 1970-01-01. A region lists only how it differs from its
country: the holidays that it adds, and under an empty name the country's dates that it lacks.
"""

import gzip
from datetime import date
from pathlib import Path

import holidays

YEARS = range(1995, 2046)


def table(country: str, region: str | None) -> dict[date, str]:
    """Each date's first name, in English. A day off in lieu has its holiday's name."""
    days = holidays.country_holidays(country, subdiv=region, years=YEARS, language="en_US")
    return {day: name.split(";")[0].split(" (")[0] for day, name in days.items()}


def lines(place: str, days: dict[date, str]) -> list[str]:
    numbers: dict[str, list[int]] = {}
    for day, name in sorted(days.items()):
        numbers.setdefault(name, []).append((day - date(1970, 1, 1)).days)
    gaps = {name: [b - a for a, b in zip([0, *own], own)] for name, own in numbers.items()}
    return [f"{place}\t{name}\t{' '.join(map(str, own))}\n" for name, own in gaps.items()]


def main() -> None:
    text = []
    for country, regions in sorted(holidays.list_supported_countries(False).items()):
        national = table(country, None)
        text += lines(country, national)
        for region in regions:
            own, place = table(country, region), f"{country}-{region.upper()}"
            added = {day: name for day, name in own.items() if day not in national}
            lacking = {day: "" for day in national if day not in own}
            text += lines(place, added | lacking) or [f"{place}\t\t\n"]
    packed = gzip.compress("".join(text).encode(), mtime=0)
    Path(__file__).with_name("holidays.tsv.gz").write_bytes(packed)


if __name__ == "__main__":
    main()
