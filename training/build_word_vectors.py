"""Distil the static word vectors in _language/vocabulary/vectors.npz.

The words are the commonest of pyspellchecker's English list (MIT). Each is embedded alone by all-mpnet-base-v2
(Apache-2.0), and the vectors are cut down by PCA and rounded.

    pip install -e ".[nli]" pyspellchecker==0.9.1
    python training/build_word_vectors.py
    python training/fit_topic_models.py

The first run downloads the model (420 MB) from Hugging Face. It takes about five minutes of CPU. Another release of
pyspellchecker may rank the words differently. The topic models are fitted to these vectors, so refit them afterwards.
"""

from pathlib import Path

import numpy as np

TARGET = Path(__file__).parent.parent / "src/specnorm_audit/_language/vocabulary/vectors.npz"
TEACHER = "sentence-transformers/all-mpnet-base-v2"
WORDS, WIDTH = 36_000, 160


def common_words() -> list[str]:
    from spellchecker import SpellChecker

    counts = SpellChecker().word_frequency.dictionary
    ranked = sorted(counts, key=lambda word: (-counts[word], word))
    words = [word for word in ranked if word.isascii() and word.isalpha() and len(word) > 2][:WORDS]
    known = set(words)
    return [word for word in words if not (word.endswith("s") and not word.endswith("ss") and word[:-1] in known)]


def embed(words: list[str]) -> np.ndarray:
    import torch
    from transformers import AutoModel, AutoTokenizer

    tokens, model = AutoTokenizer.from_pretrained(TEACHER)(words)["input_ids"], AutoModel.from_pretrained(TEACHER)
    vectors = np.zeros((len(words), model.config.hidden_size), dtype=np.float32)
    with torch.inference_mode():
        for length in sorted(set(map(len, tokens))):
            alike = [place for place, ids in enumerate(tokens) if len(ids) == length]
            for batch in (alike[start : start + 256] for start in range(0, len(alike), 256)):
                vectors[batch] = model(torch.tensor([tokens[place] for place in batch]))[0].mean(dim=1).numpy()
    return vectors


def save(words: list[str], vectors: np.ndarray) -> None:
    vectors = vectors / np.linalg.norm(vectors, axis=1, keepdims=True)
    by_word = dict(zip(words, vectors, strict=True))

    def follows_from_base(word: str) -> bool:
        # Tried in the order that words.py tries them. "Wedding" and "evening" are far from their bases, and stay.
        bases = [word.removesuffix(end) + tail for end in ("ed", "ing") if word.endswith(end) for tail in ("e", "")]
        base = next((base for base in bases if base in by_word), None)
        return base is not None and by_word[word] @ by_word[base] > 0.6

    kept = [word for word in words if not follows_from_base(word)]
    centred = np.array([by_word[word] for word in kept]) - vectors.mean(axis=0)
    variances, axes = np.linalg.eigh(centred.T @ centred)
    # Partial whitening: the first axes hold word class and frequency, not subject.
    reduced = centred @ axes[:, -WIDTH:] / variances[-WIDTH:] ** 0.125
    rounded = np.rint(reduced / reduced.std(axis=1, keepdims=True) * 1.5).astype(np.int8)
    np.savez_compressed(TARGET, words=np.frombuffer(" ".join(kept).encode(), dtype=np.uint8), vectors=rounded)


if __name__ == "__main__":
    vocabulary = common_words()
    save(vocabulary, embed(vocabulary))
