"""Trains the model that reads messages about a plan or a search: `python -m scripts.train_message_model`.

It downloads all-MiniLM-L6-v2, needs `uv pip install --group training`, and takes about half an hour on two cores.
"""

import json
import tempfile
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from random import Random

import torch
from onnxruntime.quantization import quantize_dynamic
from tokenizers import BertWordPieceTokenizer, Tokenizer
from torch.nn.functional import cross_entropy
from transformers import AutoModel, AutoTokenizer

from backend.language.learned.parts import FOLDER, MOST_PIECES, Pieces, pieces_of
from backend.memory.embeddings import MODEL, REVISION
from scripts.marked_messages import by_kind, parsed, varied

MESSAGES = Path(__file__).with_name("sentences")
EPOCHS, BATCH, RATE, HEAD_RATE = 8, 32, 3e-4, 3e-3
COMMON_PIECES = 9000
"""The vocabulary is in order of frequency. Of the rest, only the endings and the messages' own words are kept."""
UNLABELLED = -100


@dataclass(frozen=True)
class Example:
    pieces: Pieces
    labels: list[list[int]]
    """For each head, a label for each piece."""


class Tagger(torch.nn.Module):  # type: ignore[misc]
    """For each piece: whether a part begins there, the part's intent, and the slot."""

    def __init__(self, kept: list[int], sizes: Sequence[int]) -> None:
        super().__init__()
        self.encoder = AutoModel.from_pretrained(
            MODEL, revision=REVISION, add_pooling_layer=False, attn_implementation="eager"
        )
        embeddings = self.encoder.embeddings
        embeddings.word_embeddings = torch.nn.Embedding.from_pretrained(
            embeddings.word_embeddings.weight[kept]
        )
        embeddings.token_type_embeddings.weight.data[1] = embeddings.token_type_embeddings.weight.data[0]
        self.heads = torch.nn.ModuleList(torch.nn.Linear(self.encoder.config.hidden_size, n) for n in sizes)

    def forward(self, ids: torch.Tensor, capitals: torch.Tensor) -> list[torch.Tensor]:
        """Logits while it trains, and probabilities afterwards."""
        states = self.encoder.embeddings(input_ids=ids, token_type_ids=capitals)
        padding = (ids == 0)[:, None, None, :] * -1e4
        states = self.encoder.encoder(states, attention_mask=padding)[0]
        return [head(states) if self.training else head(states).softmax(-1) for head in self.heads]


def vocabulary(lines: Sequence[str]) -> tuple[list[int], Tokenizer]:
    """The rows of the model's vocabulary that are kept, and a tokenizer with only those."""
    full = AutoTokenizer.from_pretrained(MODEL, revision=REVISION)
    used = {row for line in lines for row in full(line)["input_ids"]}
    kept = {
        row: piece
        for piece, row in sorted(full.get_vocab().items(), key=lambda pair: pair[1])
        if row in used
        or (
            piece.isascii()
            and not piece.startswith("[unused")
            and (row < COMMON_PIECES or (piece[:2] == "##" and len(piece) < 7))
        )
    }
    tokenizer = Tokenizer.from_str(
        BertWordPieceTokenizer({piece: n for n, piece in enumerate(kept.values())}).to_str()
    )
    tokenizer.enable_truncation(MOST_PIECES)
    return [*kept], tokenizer


def example_of(kind: str, line: str, tokenizer: Tokenizer, intents: list[str], slots: list[str]) -> Example:
    sentence, parts = parsed(line)
    pieces = pieces_of(sentence, kind, tokenizer)
    labels = [[UNLABELLED] * len(pieces.ids) for _ in range(3)]
    for part in parts:
        tags = {
            at: f"{'B' if at == s.start else 'I'}-{s.tag}" for s in part.slots for at in range(s.start, s.end)
        }
        is_marked = part.slots or not part.is_question
        for at, piece in list(enumerate(pieces.firsts))[part.start : part.end]:
            labels[0][piece], labels[1][piece] = int(at == part.start), intents.index(part.intent)
            labels[2][piece] = slots.index(tags.get(at, "O")) if is_marked else UNLABELLED
    return Example(pieces, labels)


def batches(examples: list[Example], random: Random) -> Iterator[list[torch.Tensor]]:
    """Of about one length each, so that little is padding."""
    examples.sort(key=lambda each: len(each.pieces.ids) + 3 * random.random())
    groups = [examples[at : at + BATCH] for at in range(0, len(examples), BATCH)]
    for group in random.sample(groups, len(groups)):
        columns = zip(*([e.pieces.ids, e.pieces.capitals, *e.labels] for e in group), strict=True)
        yield [
            torch.nn.utils.rnn.pad_sequence([*map(torch.tensor, rows)], True, 0 if n < 2 else UNLABELLED)
            for n, rows in enumerate(columns)
        ]


def export(model: Tagger, file: Path) -> None:
    """With weights of seven bits, which no processor's integer instructions overflow on."""
    inputs, outputs = ["ids", "capitals"], ["begins", "intents", "slots"]
    sample = torch.ones((1, 8), dtype=torch.long), torch.zeros((1, 8), dtype=torch.long)
    axes = {name: {1: "pieces"} for name in (*inputs, *outputs)}
    with tempfile.TemporaryDirectory() as folder:
        whole = Path(folder, "model.onnx")
        torch.onnx.export(
            model.eval(),
            sample,
            whole,
            input_names=inputs,
            output_names=outputs,
            dynamic_axes=axes,
            dynamo=False,
        )
        quantize_dynamic(whole, file, per_channel=True, reduce_range=True)


def main() -> None:
    random, _ = Random(0), torch.manual_seed(0)
    kinds = by_kind(MESSAGES)
    lines = [line for own in kinds.values() for line in own]
    parts = [part for line in lines for part in parsed(line)[1]]
    intents = sorted({part.intent for part in parts})
    slots = ["O", *sorted({f"{edge}-{slot.tag}" for part in parts for slot in part.slots for edge in "BI"})]
    kept, tokenizer = vocabulary([*lines, *kinds])
    model = Tagger(kept, (2, len(intents), len(slots))).train()
    groups = [{"params": model.encoder.parameters()}, {"params": model.heads.parameters(), "lr": HEAD_RATE}]
    optimiser = torch.optim.AdamW(groups, lr=RATE, fused=True)
    steps = EPOCHS * (len(lines) // BATCH + 1)
    schedule = torch.optim.lr_scheduler.LambdaLR(
        optimiser, lambda n: min((n + 1) / (0.06 * steps), 1 - n / steps)
    )
    for epoch in range(EPOCHS):
        examples = [
            example_of(kind, line, tokenizer, intents, slots)
            for kind, own in kinds.items()
            for line in varied(own, random)
        ]
        for ids, capitals, *labels in batches(examples, random):
            heads = zip(model(ids, capitals), labels, strict=True)
            loss = torch.stack(
                [cross_entropy(logits.transpose(1, 2), wanted) for logits, wanted in heads]
            ).nansum()
            loss.backward()
            torch.nn.utils.clip_grad_norm_(model.parameters(), 1)
            optimiser.step()
            schedule.step()
            optimiser.zero_grad()
        print(f"epoch {epoch + 1} of {EPOCHS}", flush=True)
    FOLDER.mkdir(exist_ok=True)
    export(model, FOLDER / "model.onnx")
    tokenizer.save(str(FOLDER / "tokenizer.json"), pretty=False)
    (FOLDER / "labels.json").write_text(json.dumps({"intents": intents, "slots": slots}), encoding="utf-8")


if __name__ == "__main__":
    main()
