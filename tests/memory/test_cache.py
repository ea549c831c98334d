from datetime import timedelta

import pytest
from filelock import FileLock

from backend.core.settings import Settings
from backend.memory import embeddings
from tests.support.loopback import Reply
from tests.support.replies import NOTHING, fare, flights, hop, in_turn, row, shopping
from tests.support.world import FLIGHT, PHONE, total

pytestmark = pytest.mark.usefixtures("one_shop")

FARES = flights(fare(150, hop("FJ 1")))
HEADPHONES = shopping(row("Wireless Noise Cancelling Headphones, Over-Ear", "$199.00"))
WORDING = "wireless noise cancelling headphones"
REWORDING = "headphones with noise cancellation, wireless"


async def test_the_same_question_in_other_words_is_served_again_and_labelled(world):
    google = world.service("serpapi", FARES)
    first = await world.search(FLIGHT)
    await world.restart()

    again = await world.search("osl-fco june 11th")

    assert (len(google.calls), again.pick.cached, again.platforms[0].tier) == (1, True, "cache")
    assert again.pick.receipt == first.pick.receipt


@pytest.mark.parametrize(
    ("query", "options"),
    [
        ("cheapest flight from FCO to OSL on 11 June", {}),
        ("cheapest flight from OSL to FCO on 12 June", {}),
        (f"{FLIGHT} returning 18 June", {}),
        (f"{FLIGHT} for 2", {}),
        (f"{FLIGHT} in business class", {}),
        (f"{FLIGHT} with a checked bag", {}),
        (FLIGHT, {"currency": "GBP"}),
        (FLIGHT, {"country": "NO", "currency": "USD"}),
        (FLIGHT, {"refresh": True}),
    ],
)
async def test_a_near_miss_is_never_served(world, query, options):
    google = world.service("serpapi", FARES)
    await world.search(FLIGHT)

    result = await world.search(query, **options)

    assert len(google.calls) > 1
    assert not any(status.cached for status in result.platforms)


@pytest.mark.parametrize(
    ("query", "reply", "minutes"), [(FLIGHT, FARES, 20), (PHONE, shopping(row(PHONE, "$499")), 60)]
)
async def test_an_entry_expires_counting_from_when_it_was_fetched(world, query, reply, minutes):
    world.service("serpapi", reply)
    await world.search(query)
    clock = (await world.engine()).clock

    clock.advance(timedelta(minutes=minutes - 1))
    assert (await world.search(query)).pick.cached
    clock.advance(timedelta(minutes=2))
    assert not (await world.search(query)).pick.cached


@pytest.mark.parametrize("first", [[Reply("", 500)], [NOTHING, NOTHING]])
async def test_neither_a_failure_nor_a_wholly_empty_search_is_cached(world, first):
    world.service("serpapi", in_turn(*first, FARES))

    assert (await world.search(FLIGHT)).pick is None
    assert total(await world.search(FLIGHT)) == "150.00 USD"


async def test_an_edit_to_the_env_file_holds_from_the_next_search(world):
    google = world.service("serpapi", FARES)
    await world.search(FLIGHT)

    world.env_file.write_text("SEARCH_CACHE_ENABLED=no")
    assert not (await world.search(FLIGHT)).pick.cached
    world.env_file.write_text("SEARCH_CACHE_ENABLED=yes")
    assert (await world.search(FLIGHT)).pick.cached
    assert len(google.calls) == 2


@pytest.mark.parametrize("backend", ["onnx", pytest.param("sentence-transformers", marks=pytest.mark.optin)])
async def test_a_reworded_product_search_is_matched_by_meaning(world, model, backend):
    world.variables["EMBEDDINGS_BACKEND"] = backend
    google = world.service("serpapi", HEADPHONES)
    assert (await world.engine()).index.prepare(download=False)
    await world.search(WORDING)

    assert (await world.search(REWORDING)).pick.cached
    assert len(google.calls) == 1
    assert not (await world.search("wired noise cancelling headphones")).platforms[0].cached


@pytest.mark.optin
def test_both_backends_give_the_same_vectors(model):
    onnx, torch = (
        embeddings.load_embedder(Settings(embeddings_backend=backend), download=False)([WORDING, "cable"])
        for backend in ("onnx", "sentence-transformers")
    )

    assert onnx[0] + onnx[1] == pytest.approx(torch[0] + torch[1], abs=1e-5)


async def test_without_the_model_exact_hits_still_work(world, monkeypatch):
    monkeypatch.setattr(embeddings, "ONNX_MODEL", "nobody/no-such-model")
    world.service("serpapi", HEADPHONES)
    await world.search(WORDING)

    assert (await world.search(WORDING)).pick.cached
    assert not (await world.search(REWORDING)).pick.cached


async def test_a_second_process_leaves_the_index_alone(world, model):
    world.service("serpapi", HEADPHONES)
    await world.search(WORDING)

    with FileLock(world.folder / "data" / "chroma.lock"):
        assert not (await world.search(REWORDING)).pick.cached
    assert not (world.folder / "data" / "chroma").exists()
