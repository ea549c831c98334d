"""What a follow-up keeps of the previous search: offers that are still valid, the user's pages, and their overrules."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import datetime

from backend.agents.state import SearchState, numbered
from backend.core.handed_page import HandedPage
from backend.domain.answer import Status
from backend.domain.answers import answer
from backend.domain.categories import rules_for
from backend.domain.changes import changes
from backend.domain.compare import compare, is_overruled, lasting_key, objections
from backend.domain.decision import decide
from backend.domain.exclusion import Reason
from backend.domain.inquiry import Inquiry
from backend.domain.listing import Outcome, Report, Tier
from backend.domain.request import UNCHECKED, Request
from backend.domain.result import Result
from backend.domain.reuse import asks_the_same, covers, is_proven, prices_the_same_trip
from backend.domain.slots import platform_of
from backend.language.phrasing import sentence_for
from backend.memory.runs import Saved
from backend.runs.commands import Refused

REFRESHED = "nothing, but the prices were asked for again"
UNCHANGED = "nothing, as the search already said that"
SAVED_NOTE = "From a page that you saved"
FINISHED = (Status.COMPLETE, Status.PARTIAL, Status.EMPTY)


@dataclass(frozen=True)
class FollowUp:
    """Builds the state of the run that comes after `earlier`, from `seed`, which has only its ids and options."""

    earlier: Saved
    seed: SearchState
    now: datetime

    def answering(self, inquiry: Inquiry) -> SearchState:
        """The state for answering a question. It keeps the same offers, however old, since the question is about them."""
        old, evidence = self.earlier.result, self.earlier.evidence
        if old.status is Status.RUNNING or not evidence.reports:
            raise Refused("That search has no offers to explain yet.")
        reply = answer(old, inquiry)
        result = self.seed.result.but(
            query=old.query,
            request=old.request,
            fetched_for=old.fetched_for,
            demo=old.demo,
            injected=old.injected,
            answer=reply.text,
        )
        state = self._from(result, evidence.reports, evidence.overruled)
        return replace(state, dialogue=state.dialogue.but(offered=reply.offered))

    def edited(self, request: Request, usual_currency: str, *, refresh: bool = False) -> SearchState:
        seed, old, unchanged = self.seed, self.earlier.result, REFRESHED if refresh else UNCHANGED
        refresh = seed.refresh or refresh
        afresh = refresh or seed.thorough or bool(seed.handed)
        said = changes(old.request, request)
        asks_advice = not refresh and (request.seen_price, request.wants_advice) != (
            old.request.seen_price,
            old.request.wants_advice,
        )
        overruled, withdrawn = self._overruled(request)
        result = self.seed.result.but(
            query=sentence_for(request, usual_currency) if said or asks_advice else old.query,
            request=request,
            changes=(
                *(said or ([] if asks_advice else [unchanged])),
                *(f"{UNCHECKED}{wish}" for wish in request.unread if wish not in old.request.unread),
                *(f"“{title}” is no longer ranked at your word" for title in withdrawn),
            ),
        )
        if not afresh and self._can_reuse(result, overruled):
            reports = [
                report.but(status=report.status.but(cached=True, tier=Tier.CACHE))
                if report.status.outcome.answered and not report.handed
                else report
                for report in self.earlier.evidence.reports
            ]
            return self._from(result.but(fetched_for=old.fetched_for or old.request), reports, overruled)
        read, again = self._pages(request, afresh)
        again |= numbered(seed.handed.values(), first=len({*(r.status.id for r in read), *again}) + 1)
        return replace(
            seed, result=result, refresh=refresh, handed=again, pages_read=read, overruled=overruled
        )

    def _overruled(self, request: Request) -> tuple[tuple[str, ...], list[str]]:
        """The overrules that still apply, and the titles of overruled offers that this change excludes for a new reason."""
        old, evidence = self.earlier.result, self.earlier.evidence
        if not evidence.overruled or old.request.category != request.category:
            return (), []
        keys, withdrawn = set(evidence.overruled), []
        for offer in decide(old, evidence.reports, self.now).excluded:
            if not is_overruled(offer, evidence.overruled):
                continue
            keys -= {offer.key, *(lasting_key(offer.but(reason=reason)) for reason in Reason)}
            if objections(request, offer, self.now) <= objections(old.request, offer, self.now):
                # The change may lift the first thing that was wrong with it, and leave another.
                now_left_out = compare(request, [offer.but(reason=None, detail=None)], self.now).excluded
                keys |= {lasting_key(each) for each in (offer, *now_left_out)}
            else:
                withdrawn.append(offer.title)
        return tuple(sorted(keys)), withdrawn

    def _from(self, result: Result, reports: Sequence[Report], overruled: tuple[str, ...]) -> SearchState:
        return SearchState(
            result,
            self.seed.buyer,
            dialogue=self.seed.dialogue,
            in_hand=True,
            overruled=overruled,
            tried=list(self.earlier.evidence.tried),
            reports={report.status.id: report for report in reports},
        )

    def _can_reuse(self, result: Result, overruled: tuple[str, ...]) -> bool:
        old, request, reports = self.earlier.result, result.request, self.earlier.evidence.reports
        sent = old.fetched_for or old.request
        is_same_world = old.demo == result.demo and not (old.injected or result.injected)
        if not (old.status in FINISHED and is_same_world and covers(sent, request)):
            return False
        if not all(self._is_good(report) for report in reports if report.status.outcome.answered):
            return False
        if asks_the_same(sent, request):
            return True
        # A source sends only its first page. If nothing on it fits, asking with the filter may find more.
        pick = decide(result, reports, self.now, overruled).pick
        if pick and old.pick and pick.key == old.pick.key and pick.catches == old.pick.catches:
            pick = pick.but(catches=())  # asking again would not settle a caveat that it had before
        return pick is not None and is_proven(pick, sent, request)

    def _is_good(self, report: Report) -> bool:
        """Whether a report is recent and complete. The store holds no offers of a source whose terms forbid it."""
        seen, lifetime = report.status.fetched_at, rules_for(self.earlier.result.request).cache_lifetime
        is_young = seen is not None and abs(self.now - seen) < report.good_for(lifetime)
        is_whole = bool(report.listings) or report.status.outcome is Outcome.EMPTY
        return is_whole and (is_young or _is_saved(report))

    def _pages(self, request: Request, afresh: bool) -> tuple[tuple[Report, ...], dict[str, HandedPage]]:
        """The user's pages already read, and those to read now. A page's old offers stay if reading it fails."""
        old, evidence = self.earlier.result.request, self.earlier.evidence
        if old.category != request.category:
            return (), {}
        read, again, is_same = [], {}, prices_the_same_trip(old, request)
        # In a search made of parts, each part has its own report of the same page.
        pages = {platform_of(report): report for report in evidence.reports if report.handed}
        for number, report in enumerate(pages.values(), 1):
            name, status = f"page_{number}", report.status
            is_good = self._is_good(report)
            is_current = is_same and is_good and status.outcome.answered and not afresh
            if not (is_current or _is_saved(report)) and (status.url or "").startswith("http"):
                again[name] = HandedPage(url=status.url, name=status.name[:255])
            # A price that is old, or for another day or party, is only a lead.
            is_lead = not is_same or (name in again and not is_good)
            listings = tuple(row.but(lead=row.lead or is_lead) for row in report.listings)
            read.append(report.but(status=status.but(id=name), listings=listings))
        again |= numbered(evidence.unread_pages, len(read) + 1)
        return tuple(read), again


def _is_saved(report: Report) -> bool:
    return report.handed and any(SAVED_NOTE in listing.notes for listing in report.listings)
