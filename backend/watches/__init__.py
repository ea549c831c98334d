from backend.engine import Engine


async def keep_watch(engine: Engine) -> None:
    pass
