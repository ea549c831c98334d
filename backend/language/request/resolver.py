"""Settles what a mentioned name means: which namesake, which airport, or what to ask."""

from dataclasses import dataclass, replace

from backend.domain.place import Place
from backend.domain.request import JOURNEYS, Category
from backend.language.request.draft import Draft, quoted
from backend.language.request.mentions import Mention, claim
from backend.places import candidates, gazetteer
from backend.places.entry import Entry, key_of

# A region wider than this is too big to look for one hotel, table or bus stop in.
_WIDEST_LOCAL_KM = 150
_LATEST_ANSWERS = 4
# A namesake is worth a line in the assumptions unless it is this much less likely.
_REMOTE_RIVAL = 3.0


@dataclass
class Resolver:
    draft: Draft
    category: Category | None

    def by_mode(self, mention: Mention) -> Mention:
        """ "MAS" is a station to someone taking a train, and an airport to anyone else."""
        stations = tuple(entry for entry in mention.candidates if entry.naming == "station")
        others = tuple(entry for entry in mention.candidates if entry.naming != "station")
        if self.category != "train":
            return replace(mention, candidates=others or stations)
        local = tuple(entry for entry in stations if entry.country == self.draft.buyer.country)
        return replace(
            mention, candidates=local or tuple(entry for entry in others if entry.fame) or stations
        )

    def narrowed(self, mentions: list[Mention]) -> list[Mention]:
        """Applies an answer such as ", Illinois" to the Springfield that was asked about."""
        sentence = self.draft.sentence
        clauses = [at + 1 for at in range(len(sentence)) if sentence.word(at) == ","][-_LATEST_ANSWERS:]
        for n, mention in enumerate(mentions):
            if not (mention.candidates and gazetteer.toss_up(*self._ranking(mention))):
                continue
            for start in (at for at in clauses if at > mention.end):
                while sentence.word(start) in ("the", "one", "in") and not sentence.is_break(start + 1):
                    start += 1
                end = next(at for at in range(start, len(sentence) + 1) if sentence.is_break(at))
                if there := gazetteer.inside(
                    list(mention.candidates), key_of(sentence.typed(start, end)) or "?"
                ):
                    sentence.claim(start, end, "place")
                    settled = replace(mention, candidates=tuple(there), is_qualified=True)
                    return [
                        *mentions[:n],
                        settled,
                        *(m for m in mentions[n + 1 :] if not start <= m.start < end),
                    ]
        return mentions

    def goes_nowhere(self, origin: Place, destination: Place) -> bool:
        if self.category == "flight" and origin.codes and destination.codes:
            is_local = all((end.radius_km or 0) <= _WIDEST_LOCAL_KM for end in (origin, destination))
            is_shared = set(origin.codes) & set(destination.codes)
            return origin.codes == destination.codes or bool(is_local and is_shared)
        return self.category in JOURNEYS and is_same(origin, destination)

    def home(self, preposition: str) -> Place | None:
        home = self.draft.buyer.home
        if self.category is None or not home or not (found := candidates(home)):
            return None
        entry = gazetteer.ranked(found, self.draft.buyer.country)[0]
        self.draft.assume(f"{preposition} {entry.name}, your home")
        return entry.place(home)

    def _ranking(self, mention: Mention, other: Place | None = None) -> tuple[list[Entry], list[str]]:
        found = list(mention.candidates)
        if mention.cue == "state":
            found = [entry for entry in found if entry.kind in ("region", "country")] or found
        # GOA is Genoa's code, except on a journey that touches India.
        if other and other.country != self.draft.buyer.country and mention.text == "GOA":
            found = [entry for entry in found if entry.country != "IN" or other.country == "IN"] or found
        # A flight may well go abroad; a bus or train seldom does.
        countries = [self.draft.buyer.country]
        if other and other.country and self.category != "flight":
            countries.append(other.country)
        return gazetteer.ranked(found, *countries), countries

    def best(self, mention: Mention, other: Place | None = None) -> Entry:
        return self._ranking(mention, other)[0][0]

    def problem(self, mention: Mention, other: Place | None = None) -> str | None:
        """The question that this place raises, if any."""
        if not mention.candidates:
            return not_known(quoted(mention.text))
        ranking, countries = self._ranking(mention, other)
        best = ranking[0]
        if close := gazetteer.toss_up(ranking, countries):
            return which_of(close)
        if self.category == "flight" and not best.codes and best.kind == "city":
            return (
                f"I know of no airport with regular flights near {best.label}. Which airport would you use?"
            )
        is_wide = best.kind in ("region", "country") and best.radius_km > _WIDEST_LOCAL_KM
        if (
            is_wide
            and self.category not in ("trip", None)
            and not (self.category == "flight" and best.codes)
            and not (len(best.codes) == 1 and self.category == "hotel")
        ):
            return f"{best.name} is a big place. Which town or city?"
        return None

    def resolve(self, mention: Mention, role: str, other: Place | None) -> Place:
        claim(self.draft.sentence, mention)
        problem = self.problem(mention, other)
        if problem and self.category != "trip":
            self.draft.faults.append(problem)
        if not mention.candidates:
            self.draft.unsure.append(role)
            return Place(text=mention.text, name=mention.text)
        (best, *others), countries = self._ranking(mention, other)
        least = gazetteer.prominence(best, countries) - _REMOTE_RIVAL
        rivals = [entry for entry in others if gazetteer.prominence(entry, countries) > least]
        if not mention.is_clear and not mention.cue and not mention.is_misspelt:
            self.draft.unsure.append(role)
        if mention.is_misspelt:
            self.draft.assume(f"{mention.text} read as {best.label}")
        elif (
            any(rival.naming == "name" for rival in rivals)
            and not mention.is_qualified
            and best.naming not in ("code", "station")
        ):
            self.draft.assume(best.label)
        if self.category == "flight" and best.airport_km:
            self.draft.assume(f"{best.name}: nearest airport {best.codes[0]}, {best.airport_km} km away")
        elif self.category == "flight" and best.codes and best.radius_km > _WIDEST_LOCAL_KM:
            self.draft.assume(f"{best.name}: {', '.join(best.codes)}")
        if best.naming == "station":  # sources are sent the first
            code = best.key.removeprefix(gazetteer.STATION_CODE).upper()
            best = best._replace(stations=tuple(dict.fromkeys((code, *best.stations))))
        return best.place(mention.text)


def not_known(name: str) -> str:
    return f'I do not know a place called "{name}". Which city is it, or is it near?'


def which_of(namesakes: list[Entry]) -> str:
    return f"Which {namesakes[0].name} do you mean: {' or '.join(entry.label for entry in namesakes[:3])}?"


def is_same(a: Place, b: Place) -> bool:
    return a.kind != "unknown" and a.but(text="") == b.but(text="")
