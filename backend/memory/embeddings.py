"""all-MiniLM-L6-v2, through ONNX or sentence-transformers. Both give the same vectors."""

from collections.abc import Callable, Sequence
from importlib.util import find_spec

from backend.core.settings import Settings

Embed = Callable[[Sequence[str]], list[list[float]]]
MODEL = "sentence-transformers/all-MiniLM-L6-v2"
ONNX_MODEL = "Xenova/all-MiniLM-L6-v2"
# Commits, so that a change to either repository cannot change the vectors.
REVISION = "1110a243fdf4706b3f48f1d95db1a4f5529b4d41"
ONNX_REVISION = "751bff37182d3f1213fa05d7196b954e230abad9"
ONNX_FILES = ("tokenizer.json", "onnx/model.onnx")
TORCH_FILES = ["*.json", "vocab.txt", "model.safetensors"]
MOST_TOKENS = 256


def load_embedder(settings: Settings, *, download: bool) -> Embed:
    """Loads the embedding model. It is slow, and raises if the model is unavailable."""
    download = download and not settings.vouch_offline
    if settings.embeddings_backend == "onnx":
        return _onnx(*fetch_onnx_files(download=download))
    from sentence_transformers import SentenceTransformer

    model = SentenceTransformer(MODEL, revision=REVISION, device="cpu", local_files_only=not download)
    return lambda texts: model.encode(
        list(texts), normalize_embeddings=True, show_progress_bar=False
    ).tolist()


def fetch_model(settings: Settings, *, download: bool) -> None:
    """Downloads the model without loading it. Raises if it is unavailable."""
    download = download and not settings.vouch_offline
    if settings.embeddings_backend == "onnx":
        fetch_onnx_files(download=download)
    else:
        from huggingface_hub import snapshot_download

        snapshot_download(MODEL, revision=REVISION, allow_patterns=TORCH_FILES, local_files_only=not download)


def has_model(settings: Settings) -> bool:
    try:
        fetch_model(settings, download=False)
    except OSError:  # as the hub's LocalEntryNotFoundError is
        return False
    return settings.embeddings_backend == "onnx" or find_spec("sentence_transformers") is not None


def fetch_onnx_files(*, download: bool) -> list[str]:
    from huggingface_hub import hf_hub_download

    # Given a commit, the hub's client asks the network only for a file that it does not have.
    return [
        hf_hub_download(ONNX_MODEL, name, revision=ONNX_REVISION, local_files_only=not download)
        for name in ONNX_FILES
    ]


def _onnx(tokenizer_file: str, model_file: str) -> Embed:
    import numpy as np
    import onnxruntime
    from tokenizers import Tokenizer

    tokenizer = Tokenizer.from_file(tokenizer_file)
    # The file fixes both at 128 tokens.
    tokenizer.enable_truncation(MOST_TOKENS)
    tokenizer.no_padding()
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = options.inter_op_num_threads = 1
    # Each of these keeps memory to gain a few milliseconds.
    options.enable_cpu_mem_arena = options.enable_mem_pattern = False
    options.add_session_config_entry("session.disable_prepacking", "1")
    session = onnxruntime.InferenceSession(model_file, options, providers=["CPUExecutionProvider"])

    def embed(text: str) -> list[float]:
        ids = np.array([tokenizer.encode(text).ids], dtype=np.int64)
        inputs = {"input_ids": ids, "attention_mask": np.ones_like(ids), "token_type_ids": np.zeros_like(ids)}
        summed = session.run(None, inputs)[0][0].sum(axis=0)
        vector: list[float] = (summed / np.linalg.norm(summed)).tolist()
        return vector

    # One at a time: a batch would need memory in proportion, and the tokenizer's pool of threads.
    return lambda texts: [*map(embed, texts)]
