"""Data that several notebooks test with."""

from pathlib import Path

from zsl_nb.data.toy import draw_bird, species


def toy_folder(folder: Path, classes: int, images: int) -> None:
    """Write `images` tiny pictures of each of `classes` unrelated species, the last two of them unseen."""
    birds = species()[: 4 * classes : 4]
    for row, (name, traits) in enumerate(birds.iterrows()):
        place = folder / "images" / str(name)
        place.mkdir(parents=True)
        for number in range(images * row, images * (row + 1)):
            draw_bird(traits, number, size=32).save(place / f"{number}.png")
    birds.to_csv(folder / "attributes.csv")
    (folder / "unseen.txt").write_text("\n".join(birds.index[-2:]), encoding="utf-8")
