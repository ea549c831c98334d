"""Questions that follow a search on the demo market, and are answered from its offers."""

import pytest


@pytest.mark.parametrize(
    ("search", "question", "said"),
    [
        ("car in Faro 2-9 July", "how much is the deposit?", ["“deposit $"]),
        ("car in Faro 2-9 July", "what is the excess?", ["“excess $"]),
        ("Pixel 9 or iPhone 16?", "which is cheaper?", ["Pixel 9: ", "iPhone 16: "]),
        ("Pixel 9 or iPhone 16?", "are they in stock?", ["Pixel 9 (", "iPhone 16 ("]),
        ("iPhone 15 128GB", "which is cheapest?", ["the cheapest is iPhone 15 128GB (", "was left out"]),
        ("hotel in Porto 11-14 June", "which has the best reviews?", ["the best rated is", ", rated 4."]),
        ("hotel in Lisbon 11-14 June", "is it near the city centre?", ["the source does not say"]),
        ("hotel in Porto 11-14 June", "compare the top two", ["is number 2 of", "the pick"]),
        ("iPhone 15 128GB", "does it come with a case", ["in what Vouch reads of it"]),
        ("hotel in Porto 11-14 June with pool", "is the pool heated", ["says no more of it"]),
        ("hotel in Porto 11-14 June", "is breakfast included in the price?", ["breakfast"]),
        ("flight from OSL to FCO on 11 June", "which is quickest?", ["the quickest is"]),
    ],
)
async def test_the_answer_is_to_what_was_asked(world, search, question, said):
    first = await world.search(search, demo=True)

    answer = (await world.search(question, demo=True, session_id=first.session_id)).answer

    assert [words for words in said if words not in answer] == []
