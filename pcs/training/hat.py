"""The hat network: MobileNetV3, fine-tuned on CelebA's few hats."""

import warnings
from pathlib import Path

import cv2
import numpy as np
import timm
import torch
from numpy.random import Generator
from tqdm import trange

from pcs.arrays import Array, Points, Rgb
from pcs.geometry import compose, invert, transform
from pcs.training import datasets, degrade
from pcs.vision.align import face_frame
from pcs.vision.hat import SIDE, TO_VIEW, head_view, preprocess

BACKBONE = "mobilenetv3_large_100.ra_in1k"
STAGES, CHANNELS = 5, 112  # the later stages hold most of the weights, and find no more hats
STEPS = 600
LEARNING_RATE = 8e-4
HATS, BARE = 12, 36  # in a batch

Head = tuple[Rgb, Points]


def train(data: Path, out: Path) -> None:
    faces = list(datasets.load(data, "celeba").where("split == 'train'"))
    hats, bare = ([face[1:] for face in faces if face[0].Wearing_Hat == worn] for worn in (1, 0))
    _export(fit(hats, bare), out / "hat.onnx")


def fit(hats: list[Head], bare: list[Head]) -> torch.nn.Module:
    torch.manual_seed(0)
    rng = np.random.default_rng(0)
    model = _network()
    optimiser = torch.optim.AdamW(model.parameters(), LEARNING_RATE, weight_decay=0.05, fused=True)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, LEARNING_RATE, STEPS, pct_start=0.1)
    targets = torch.tensor([0.98] * HATS + [0.01] * BARE)
    for _ in trange(STEPS, desc="Hats", mininterval=5):
        heads = [hats[index] for index in rng.integers(len(hats), size=HATS)]
        heads += [bare[index] for index in rng.integers(len(bare), size=BARE)]
        faces = [bare[index] for index in rng.integers(len(bare), size=len(heads))]
        pixels = np.stack([_example(*pair, rng) for pair in zip(heads, faces, strict=True)])
        logits = model(torch.from_numpy(pixels).contiguous(memory_format=torch.channels_last))[:, 0]
        torch.nn.functional.binary_cross_entropy_with_logits(logits, targets).backward()
        optimiser.step()
        optimiser.zero_grad()
        schedule.step()
    return model.eval()


def _network() -> torch.nn.Module:
    model = timm.create_model(BACKBONE, pretrained=True, num_classes=1, drop_rate=0.2)
    model.blocks = model.blocks[:STAGES]
    model.conv_head = model.act2 = torch.nn.Identity()
    model.classifier = torch.nn.Linear(CHANNELS, 1)
    torch.nn.init.zeros_(model.classifier.weight)
    return model


def _example(head: Head, other: Head, rng: Generator) -> Array:
    jitter = cv2.getRotationMatrix2D((0, 0), rng.normal(0, 6), rng.lognormal(0, 0.08))
    jitter[:, 2] += rng.normal(0, 0.1, 2)
    frame = compose(face_frame(head[1]), jitter)
    view = head_view(head[0], frame)
    landmarks = transform(compose(TO_VIEW, invert(frame)), head[1])
    if rng.random() < 0.5:
        # Another face from the eyes down, so that the few wearers cannot be learnt by heart.
        lower = np.clip((np.arange(SIDE) - landmarks[27, 1] + 6) / 8, 0, 1)[:, None, None]
        face = head_view(other[0], compose(face_frame(other[1]), jitter))
        view = (view + lower * (face - view.astype(np.float32))).astype(np.uint8)
    if rng.random() < 0.15:
        view = cv2.cvtColor(cv2.cvtColor(view, cv2.COLOR_RGB2GRAY), cv2.COLOR_GRAY2RGB)
    if rng.random() < 0.5:
        view = cv2.flip(view, 1)
    return preprocess(degrade.webcam(view, landmarks, rng))


def _export(model: torch.nn.Module, path: Path) -> None:
    """An ONNX file that takes a view and its mirror image."""
    with warnings.catch_warnings(action="ignore"):
        example = (torch.zeros(2, 3, SIDE, SIDE),)
        torch.onnx.export(model, example, path, input_names=["pixels"], opset_version=20, dynamo=False)
