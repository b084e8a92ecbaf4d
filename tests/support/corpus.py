"""A small corpus of synthetic pictures, laid out as `chromatell train` expects."""

from itertools import count, product

from tests.support.pictures import encoded, picture


def write_corpus(root):
    seeds = count(1_000_000)  # clear of the seeds that tests pick
    rows = ["source\tsplit\tlabel\tcontent\trepo"]
    for (split, sources), label in product([("train", 5), ("test", 2)], ["real", "generated"]):
        for number in range(sources):
            name = f"{split}-{label}-{number}"
            rows.append(f"{name}\t{split}\t{label}\t{'mixed' if number else 'face'}\texample/{name}")
            folder = root / "original" / split / label / name
            folder.mkdir(parents=True)
            for index in range(8):
                image = picture(next(seeds), label == "generated")
                (folder / f"{name}-{index}.jpg").write_bytes(encoded(image, quality=88))
    (root / "sources.tsv").write_text("\n".join(rows) + "\n")
    return root
