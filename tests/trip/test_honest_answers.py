"""What the planner must not pass over in silence."""

from backend.demo.trip_wikis import _guide
from backend.domain.request import Buyer
from backend.trip.itinerary import seasons
from backend.trip.itinerary.notebook import Notebook
from backend.trip.messages import place_in, read_turn
from tests.trip.test_turns import BLANK, TODAY, first, then

WARM = "somewhere warm in feb for a wk w/ kids, from london"


def test_the_idea_at_home_says_when_it_is_not_what_was_wished():
    home, *_ = seasons.suggest(first(WARM).wishes, [2], place_in)

    assert (home.name, home.why.endswith("Not picked for beaches.")) == ("York", True)


def test_uncounted_children_are_still_mentioned_once_a_place_is_chosen():
    wishes = read_turn("Porto", Notebook(wishes=first(WARM).wishes), BLANK, Buyer(), TODAY).wishes

    assert "no children, unless" in wishes.assumed["party"]


def test_what_it_costs_is_answered():
    for asked in ("how much is it in total", "What's the total?"):
        assert then(asked).question.startswith("It comes to $")
    assert "It comes to" not in then("how much is the museum?").question


def test_the_demos_guide_lists_a_countrys_own_towns_as_a_visitor_would():
    guide = _guide("Japan", 2027)

    assert "Jaipur" not in guide
    assert guide.index("[[Tokyo") < guide.index("[[Kyoto") < guide.index("[[Fukuoka")
