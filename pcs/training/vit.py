"""Fine-tuning the ViT, with checkpoints that a stopped run resumes from."""

from pathlib import Path
from typing import NamedTuple

import numpy as np
import torch
from safetensors.torch import load_file, save_file
from torch.nn import functional
from tqdm import trange

from pcs.training import network
from pcs.training.examples import TARGETS, Examples
from pcs.training.labels import ATTRIBUTES
from pcs.vision.vit import ANGLES, DEGREES_PER_UNIT, EXPRESSIONS, FLAGS


class Round(NamedTuple):
    steps: int
    learning_rate: float
    mix: dict[str, int]  # faces from each set in a batch
    # Both keep a long run from learning the training faces by heart.
    blend: bool = False
    drop_path: float = 0


ROUNDS = (
    Round(9000, 4e-4, {"fer2013": 35, "kdef": 5, "ckplus": 4, "celeba": 11, "cew": 4, "aflw2000": 5}),
    Round(
        11000,
        3e-4,
        {"fer2013": 42, "kdef": 4, "ckplus": 3, "celeba": 8, "cew": 3, "aflw2000": 4},
        blend=True,
        drop_path=0.1,
    ),
)
WARM_UP_STEPS = 150
CHECKPOINT_STEPS = 250
AVERAGE_DECAY = 0.995


def loss(outputs: torch.Tensor, targets: torch.Tensor) -> torch.Tensor:
    """The sum over every head's known targets, per face."""
    known, targets = ~targets.isnan(), targets.nan_to_num()

    def summed(errors: torch.Tensor, names: tuple[str, ...]) -> torch.Tensor:
        columns = [TARGETS.index(name) for name in names]
        return (errors * known[:, : errors.shape[1]])[:, columns].sum()

    expression = outputs[:, : len(EXPRESSIONS)]
    # The last target, smiling, is happiness against the rest.
    others = [index for index, name in enumerate(EXPRESSIONS) if name != "happiness"]
    smiling = expression[:, EXPRESSIONS.index("happiness")] - expression[:, others].logsumexp(1)
    outputs = torch.cat([outputs, smiling[:, None]], dim=1)
    yes_or_no = functional.binary_cross_entropy_with_logits(outputs, targets.clamp(0, 1), reduction="none")
    degrees = functional.smooth_l1_loss(outputs, targets / DEGREES_PER_UNIT, reduction="none", beta=0.2)
    return (
        summed(-targets[:, : len(EXPRESSIONS)] * expression.log_softmax(1), EXPRESSIONS)
        + 0.6 * summed(yes_or_no, FLAGS)
        + 0.8 * summed(degrees, ANGLES)
        + 0.3 * summed(yes_or_no, ("smiling",))
        + 0.08 * summed(yes_or_no, ATTRIBUTES)
    ) / len(outputs)


def train(data: Path, out: Path, steps: int | None = None) -> None:
    """Each round starts from the weights that the last one ended with."""
    examples = Examples(data)
    results = [out / f"vit-round-{number + 1}.safetensors" for number in range(len(ROUNDS))]
    for recipe, start, result in zip(ROUNDS, [None, *results], results, strict=False):
        if not result.exists():
            _train_round(examples, recipe._replace(steps=steps or recipe.steps), start, result)
    network.export(network.load_trained(results[-1]), out / "vit.onnx")
    results[-1].replace(out / "vit.safetensors")
    for result in results[:-1]:
        result.unlink()


def _train_round(examples: Examples, recipe: Round, start: Path | None, result: Path) -> None:
    torch.manual_seed(0)
    model = network.build(start is None, len(ATTRIBUTES), recipe.drop_path)
    for name, weight in (load_file(start) if start else {}).items():
        model.get_parameter(name).data[: len(weight)] = weight  # the extra outputs start afresh
    average = network.build(extra_outputs=len(ATTRIBUTES))
    average.load_state_dict(model.state_dict())
    matrices = [weight for weight in model.parameters() if weight.ndim == 2]
    rest = [weight for weight in model.parameters() if weight.ndim != 2]
    groups = [{"params": matrices, "weight_decay": 0.05}, {"params": rest, "weight_decay": 0}]
    optimiser = torch.optim.AdamW(groups, betas=(0.9, 0.99), fused=True)
    checkpoint = result.with_suffix(".checkpoint")
    first = _resume(checkpoint, model, average) if checkpoint.exists() else 0
    # Without the processor's own bfloat16, half precision is far slower than full.
    half = torch.cpu._is_avx512_bf16_supported()

    steps = recipe.steps
    for step in trange(first, steps, desc="ViT", initial=first, total=steps, mininterval=5):
        # A resumed run warms up again, as the optimiser's state is not kept.
        share = min(1, (step - first + 1) / WARM_UP_STEPS) * min(1, (1 - step / steps) / 0.85)
        for group in optimiser.param_groups:
            group["lr"] = share * recipe.learning_rate
        batch = examples.batch(np.random.default_rng(step), recipe.mix, recipe.blend)
        pixels, targets = map(torch.from_numpy, batch)
        with torch.autocast("cpu", torch.bfloat16, enabled=half):
            embeddings = model.forward_features(pixels)[:, 0]
        loss(model.head(embeddings.float()), targets).backward()
        torch.nn.utils.clip_grad_norm_(model.parameters(), 2)
        optimiser.step()
        optimiser.zero_grad()
        with torch.no_grad():
            for kept, current in zip(average.parameters(), model.parameters(), strict=True):
                kept.lerp_(current, max(1 - AVERAGE_DECAY, 5 / (step + 5)))
        if (step + 1) % CHECKPOINT_STEPS == 0:
            _save(checkpoint, model, average, step + 1)

    network.save_weights(average, result)
    checkpoint.unlink(missing_ok=True)


def _save(path: Path, model: torch.nn.Module, average: torch.nn.Module, step: int) -> None:
    both = torch.nn.ModuleList([model, average])
    save_file({**both.state_dict(), "step": torch.tensor(step)}, path.with_suffix(".part"))
    path.with_suffix(".part").replace(path)


def _resume(path: Path, model: torch.nn.Module, average: torch.nn.Module) -> int:
    stored = load_file(path)
    step = int(stored.pop("step"))
    torch.nn.ModuleList([model, average]).load_state_dict(stored)
    return step
