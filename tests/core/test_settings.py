import re
from pathlib import Path

import pytest

from backend.core.environment import Environment
from backend.core.settings import Settings, SettingsError
from tests.support import ROOT

CLEAN = "SERPAPI_KEY=abc123xyz\nSEARCH_CACHE_ENABLED=false\nVOUCH_HOME=Zürich\nVOUCH_COUNTRY=GB\n"


def read(tmp_path, saved, **variables):
    (tmp_path / ".env").write_bytes(saved.encode() if isinstance(saved, str) else saved)
    return Environment({"VOUCH_ENV_FILE": str(tmp_path / ".env"), **variables}).settings()


@pytest.mark.parametrize(
    "saved",
    [
        CLEAN.encode("utf-8-sig"),
        CLEAN.replace("\n", "\r\n").encode("utf-16"),
        CLEAN.encode("cp1252"),
        CLEAN.replace("\n", "\r"),
        re.sub(r"(?m)^(\w+)=(.*)", r'export \1="\2"', CLEAN),
        re.sub(r"(?m)^(\w+)=(.*)", r"  \1 = '\2'  # a comment", CLEAN),
        re.sub(r"(?m)^(\w+)=(.*)", r"\1=“\2”", CLEAN),
        CLEAN.replace("false", "No").replace("SERPAPI_KEY", "serpapi_key").replace("GB", "uk"),
        CLEAN.replace("false", "0") + "\n\nGROQ_API_KEY=your_key_here\nTAVILY_API_KEY=\nOTHER_TOOL=1",
    ],
)
def test_an_env_file_as_people_save_it_reads_like_a_clean_one(tmp_path, saved):
    clean = read(tmp_path, CLEAN)

    assert (clean.search_cache_enabled, clean.vouch_currency, clean.secrets()) == (
        False,
        "GBP",
        ["abc123xyz"],
    )
    assert read(tmp_path, saved) == clean


def test_a_variable_hides_the_files_value_even_when_empty(tmp_path):
    settings = read(tmp_path, CLEAN, SERPAPI_KEY="", VOUCH_HOME="Pune")

    assert (settings.serpapi_key, settings.vouch_home) == (None, "Pune")


def test_a_machine_that_says_nothing_of_where_it_is_gets_a_real_country(tmp_path, monkeypatch):
    monkeypatch.setattr("locale.getlocale", lambda: ("C", "UTF-8"))

    assert read(tmp_path, "VOUCH_TIMEZONE=UTC").vouch_country == "US"


def test_the_market_follows_the_time_zone(tmp_path):
    settings = read(tmp_path, "VOUCH_TIMEZONE=asia/kolkata")

    assert (settings.vouch_country, settings.vouch_currency, settings.vouch_timezone) == (
        "IN",
        "INR",
        "Asia/Kolkata",
    )


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("SEARCH_CACHE_ENABLED=maybe", "SEARCH_CACHE_ENABLED: 'maybe' is neither true nor false"),
        ("SEARCH_TIMEOUT_SECONDS=-1", "SEARCH_TIMEOUT_SECONDS: it must be greater than 0"),
        ("VOUCH_COUNTRY=India", "VOUCH_COUNTRY: 'India' is not a two-letter"),
        ("VOUCH_CURRENCY=bucks", "VOUCH_CURRENCY"),
        ("VOUCH_TIMEZONE=Mars/Olympus", "VOUCH_TIMEZONE"),
        ("LLM_CHAIN=groq,grok", "LLM_CHAIN: 'grok' is not a provider"),
        ("KIWI_BASE_URL=localhost:9", "KIWI_BASE_URL: it must be an address"),
        ("GROQ_API_KEY=secret value", "GROQ_API_KEY: a key cannot hold spaces"),
        ("\n\nGROQ_API_KEY secret", "line 3"),
        ("VOUCH_NOW=01/03/2027", "VOUCH_NOW: '01/03/2027' is not a date and time"),
        ("VOUCH_DATA_DIR=~no-such-user/data", "VOUCH_DATA_DIR: ~no-such-user is nobody"),
    ],
)
def test_a_bad_setting_is_named_and_a_key_is_not_repeated(tmp_path, line, message):
    with pytest.raises(SettingsError, match=re.escape(message)) as raised:
        read(tmp_path, line)

    assert "secret" not in str(raised.value).replace(str(tmp_path), "")


def test_the_example_documents_every_setting_and_changes_nothing(tmp_path):
    example = (ROOT / ".env.example").read_text(encoding="utf-8")
    named = {name.lower() for name in re.findall(r"(?m)^#? ?([A-Z][A-Z0-9_]+)=", example)}

    assert {name for name in named if not name.endswith("_base_url")} == Settings.model_fields.keys() - {
        "base_urls",
        "vouch_on_timer",
        "typed_urls",
        "profile",
        "vouch_keep_days",  # copied from an example, it would delete what people made
    }
    assert read(tmp_path, example) == read(tmp_path, "")


@pytest.mark.parametrize(
    "name", ["CHROMA_URL", "MCP_SERVER_URL", "LANGFUSE_HOST", "OTEL_EXPORTER_OTLP_ENDPOINT", "KIWI_BASE_URL"]
)
@pytest.mark.parametrize("password", ["hunter/22", "hunter#22", "hunter?22", "[hunter]22", "hunter＃22"])
def test_an_address_that_its_password_breaks_is_refused_without_it(tmp_path, name, password):
    with pytest.raises(SettingsError, match=f"{name}: .*%2F") as raised:
        read(tmp_path, f"{name}=http://me:{password}@127.0.0.1:8000")

    assert "hunter" not in str(raised.value)


def test_a_database_password_with_a_bare_at_sign_never_reaches_the_driver(tmp_path):
    with pytest.raises(SettingsError, match=r"DATABASE_URL: .*%40") as raised:
        read(tmp_path, "DATABASE_URL=postgresql://vouch:my@hunter22@localhost/vouch")

    assert "hunter" not in str(raised.value)


@pytest.mark.parametrize(
    "line",
    [
        "DATABASE_URL=postgresql://vouch:hunter%2F22@localhost/vouch",
        "DATABASE_URL=postgresql://localhost/vouch?user=vouch&password=hunter%2F22",
        "CHROMA_URL=http://me:hunter%2F22@127.0.0.1:8000",
        "OLLAMA_HOST=http://me:hunter%2F22@127.0.0.1",
        "KIWI_BASE_URL=http://me:hunter%2F22@127.0.0.1",
    ],
)
def test_a_password_inside_an_address_is_redacted(tmp_path, line):
    assert read(tmp_path, line).redact("not hunter/22, nor hunter%2F22") == "not [key], nor [key]"


@pytest.mark.parametrize(
    ("typed", "clean"),
    [
        (r'VOUCH_DATA_DIR="C:\new\tools"', r"VOUCH_DATA_DIR=C:\new\tools"),
        (r'VOUCH_DATA_DIR="C:\\new\\tools"', r"VOUCH_DATA_DIR=C:\new\tools"),
        (
            "VOUCH_OPERATORS=Ann@example.com; bo@example.com;",
            "VOUCH_OPERATORS=ann@example.com,bo@example.com",
        ),
        ("VOUCH_NOW=20270301", "VOUCH_NOW=2027-03-01T00:00:00"),
        ("```sh\nVOUCH_QUEUE=Yes\n```", "VOUCH_QUEUE=true"),
    ],
)
def test_a_value_as_people_type_it_reads_like_the_clean_one(tmp_path, typed, clean):
    assert read(tmp_path, typed) == read(tmp_path, clean) != read(tmp_path, "")


def test_paths_in_the_file_start_from_its_folder_and_a_variables_from_the_current_one(tmp_path):
    saved = "VOUCH_DATA_DIR=data\nVOUCH_PLATFORMS_FILE=my/shops.yaml\nDATABASE_URL=sqlite:///old.db"

    settings = read(tmp_path, saved)

    assert settings.vouch_data_dir == tmp_path / "data"
    assert settings.vouch_platforms_file == tmp_path / "my" / "shops.yaml"
    assert settings.database_url.get_secret_value() == f"sqlite:///{tmp_path / 'old.db'}"
    assert read(tmp_path, saved, VOUCH_DATA_DIR="here").vouch_data_dir == Path("here")
    assert read(tmp_path, "VOUCH_DATA_DIR=~/data").vouch_data_dir == Path.home() / "data"


def test_a_named_file_must_exist_and_the_usual_one_may_come_later(tmp_path):
    with pytest.raises(SettingsError, match=r"VOUCH_ENV_FILE: .*gone\.env cannot be read"):
        Environment({"VOUCH_ENV_FILE": str(tmp_path / "gone.env")}).settings()

    environment = Environment({"VOUCH_ENV_DIR": str(tmp_path)})
    assert environment.settings().vouch_home is None
    (tmp_path / ".env").write_text("VOUCH_HOME=Pune")
    assert environment.settings().vouch_home == "Pune"


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("VOUCH_DATADIR", "VOUCH_DATA_DIR"),
        ("SERPAPI_API_KEY", "SERPAPI_KEY"),
        ("GROK_API_KEY", "GROQ_API_KEY"),
        ("API_TOKEN", "VOUCH_API_TOKEN"),
    ],
)
def test_a_near_miss_of_a_name_gets_a_warning_without_its_value(tmp_path, caplog, typed, meant):
    read(tmp_path, f"{typed}=hunter22")

    assert caplog.messages == [f"{typed} is not a setting, and is ignored. Did you mean {meant}?"]


def test_other_programs_variables_get_no_warning(tmp_path, caplog):
    saved = "POSTGRES_PASSWORD=a\nOPENAI_API_KEY=b\nAWS_DEFAULT_REGION=c\nOTEL_EXPORTER_OTLP_LOGS_ENDPOINT=d"

    read(tmp_path, saved, HOME="/home/ann", BROWSER="firefox", DATABASE_USER="ann", VOUCH_OFLINE="true")

    assert caplog.messages == ["VOUCH_OFLINE is not a setting, and is ignored. Did you mean VOUCH_OFFLINE?"]


def test_a_guard_that_looks_like_a_placeholder_is_used(tmp_path):
    settings = read(tmp_path, "VOUCH_API_TOKEN=nobody-gets-in-here\nVOUCH_ALLOWED_USERS=your-firm.example")

    assert settings.vouch_api_token.get_secret_value() == "nobody-gets-in-here"
    assert settings.vouch_allowed_users == ("your-firm.example",)


@pytest.mark.parametrize(
    "line", ["VOUCH_API_TOKEN=changeme", "VOUCH_API_TOKEN=your_token_here", "VOUCH_OFFLINE=<true>"]
)
def test_a_guard_that_is_a_placeholder_is_refused(tmp_path, line):
    with pytest.raises(SettingsError, match=line.partition("=")[0]):
        read(tmp_path, line)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16", "cp1252"])
@pytest.mark.parametrize("home", ["São Paulo", "Århus", "×"])
def test_a_short_file_is_not_taken_for_another_encoding(tmp_path, home, encoding):
    assert read(tmp_path, f"VOUCH_HOME={home}".encode(encoding)).vouch_home == home
