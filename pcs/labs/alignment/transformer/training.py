"""Training the recogniser behind each kind of alignment, and judging it on other people."""

from collections.abc import Callable, Iterable
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from pcs.arrays import Array, Points, Rgb
from pcs.labs.alignment.methods import follow
from pcs.labs.alignment.references import SIDE
from pcs.labs.alignment.transformer.examples import LOOSE_CROP, TO_PIXELS, Examples
from pcs.labs.alignment.transformer.network import EMBEDDING, OUTPUT_SIDE, Localiser, Recogniser, sample
from pcs.labs.alignment.transformer.recipes import RECIPES, STEPS, Recipe
from pcs.labs.people import People, Progress, split_by_person
from pcs.labs.portrait import Portrait
from pcs.labs.recognition.evaluation import descriptor_scores
from pcs.labs.tables import Figures

BATCH = 32
GRID_LINES = 7


class View(NamedTuple):
    """What a trained aligner does with one face."""

    crop: Rgb
    grid: Points  # lines x lines x 2: where in `crop` it samples
    aligned: Rgb
    activity: Array  # the mean absolute value of the recogniser's last feature maps


class Aligner:
    """A recogniser trained on two thirds of `people`, with its `figures` on the rest."""

    def __init__(
        self,
        people: People,
        recipe: Recipe,
        steps: int = STEPS,
        seed: int = 0,
        progress: Progress | None = None,
    ) -> None:
        self.recipe, self._steps, self._progress = recipe, steps, progress
        training, test = map(people.subset, split_by_person(people.require(6).labels, (2, 1), seed))
        self._random = torch.Generator().manual_seed(seed)
        with torch.random.fork_rng(devices=[]):
            torch.manual_seed(seed)
            self.localiser, self.recogniser = Localiser(recipe.fit or "similarity"), Recogniser()
            self._train(Examples.of(training.portraits), torch.tensor(training.labels))
        self.figures = self._judge(test)

    @torch.no_grad()
    def view(self, portrait: Portrait) -> View:
        example, crop = Examples.of([portrait]), LOOSE_CROP(portrait).picture
        transform = self._transforms(example)
        activity = self.recogniser.features(sample(example.pictures, transform, OUTPUT_SIDE)).abs().mean(1)
        aligned = sample(torch.tensor(crop).permute(2, 0, 1)[None].float(), transform, SIDE)
        steps = np.linspace(-1, 1, GRID_LINES)
        grid = follow(TO_PIXELS @ transform[0].numpy(), np.dstack(np.meshgrid(steps, steps)).reshape(-1, 2))
        picture = aligned[0].permute(1, 2, 0).byte().contiguous().numpy()
        return View(crop, grid.reshape(GRID_LINES, GRID_LINES, 2), picture, activity[0].numpy())

    def _transforms(self, batch: Examples) -> Tensor:
        return batch.targets if self.recipe.landmarks else self.localiser(batch.pictures)

    def _train(self, examples: Examples, labels: Tensor) -> None:
        centres = nn.Parameter(0.1 * torch.randn(int(labels.max()) + 1, EMBEDDING))

        def landmark_loss(batch: Examples, _indices: Tensor) -> Tensor:
            return functional.l1_loss(self.localiser(batch.pictures), batch.targets)

        def identity_loss(batch: Examples, indices: Tensor) -> Tensor:
            with torch.set_grad_enabled(self.recipe.end_to_end):
                faces = sample(batch.pictures, self._transforms(batch), OUTPUT_SIDE)
            cosines = self.recogniser(faces) @ functional.normalize(centres).T
            return functional.cross_entropy(10 * cosines, labels[indices])

        if self.recipe.pretrained:
            self._descend(examples, landmark_loss, self.localiser.parameters())
        self.localiser.train(self.recipe.end_to_end)
        self._descend(
            examples, identity_loss, [centres, *self.recogniser.parameters(), *self.localiser.parameters()]
        )
        self.localiser.eval()
        self.recogniser.eval()

    def _descend(
        self,
        examples: Examples,
        loss: Callable[[Examples, Tensor], Tensor],
        parameters: Iterable[nn.Parameter],
    ) -> None:
        optimiser = torch.optim.AdamW(parameters, 3e-3, fused=True)
        schedule = torch.optim.lr_scheduler.CosineAnnealingLR(optimiser, self._steps)
        for step in range(1, self._steps + 1):
            indices = torch.randint(len(examples.pictures), (BATCH,), generator=self._random)
            optimiser.zero_grad()
            loss(examples.disturbed(indices, self._random), indices).backward()
            optimiser.step()
            schedule.step()
            if self._progress:
                self._progress(step, self._steps)

    @torch.no_grad()
    def _judge(self, test: People) -> Figures:
        """The EER, and how far four points round the eyes and mouth scatter, as a share of their width."""
        batch = Examples.of(test.portraits).disturbed(
            torch.arange(len(test)), torch.Generator().manual_seed(0)
        )
        transforms = self._transforms(batch)
        embeddings = self.recogniser(sample(batch.pictures, transforms, OUTPUT_SIDE))
        corners = torch.tensor([[-0.5, 0.5, 0.5, -0.5], [-0.3, -0.3, 0.7, 0.7], [1, 1, 1, 1]])
        landed = (transforms.inverse() @ batch.targets @ corners)[:, :2]
        middle = landed.mean(0)
        scatter = (landed - middle).norm(dim=1).mean() / (middle[:, 1] - middle[:, 0]).norm()
        return {"eer": descriptor_scores(embeddings.numpy(), test.labels).eer, "scatter": float(scatter)}


def compare_transformers(people: People, steps: int = STEPS, seeds: Iterable[int] = range(3)) -> Figures:
    """Each recipe's mean over the seeds, which set both the split and the starting weights."""
    runs = [
        {key: Aligner(people, recipe, steps, seed).figures for key, recipe in RECIPES.items()}
        for seed in seeds
    ]
    figures: Figures = {}
    for key in RECIPES:
        eers, scatters = ([run[key][name] for run in runs] for name in ("eer", "scatter"))
        figures |= {
            f"{key}_eer": np.mean(eers),
            f"{key}_eer_sd": np.std(eers),
            f"{key}_scatter": np.mean(scatters),
        }
    return {name: float(value) for name, value in figures.items()}
