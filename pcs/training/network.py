"""The ViT in torch and timm: building it, storing its weights, and exporting it for ONNX Runtime."""

import copy
import tempfile
import warnings
from pathlib import Path

import timm
import torch
from safetensors.torch import load_file, save_file

from pcs.assets import find_model
from pcs.vision.vit import INPUT_SIDE, OUTPUTS

BACKBONE = "vit_tiny_patch16_224.augreg_in21k_ft_in1k"
# Rounding these three layers would add as much error as rounding the other 46.
KEPT_EXACT = ["/blocks/blocks.0/mlp/fc1/MatMul", "/blocks/blocks.0/mlp/fc2/MatMul", "/head/Gemm_MatMul"]


def build(pretrained: bool = False, extra_outputs: int = 0, drop_path: float = 0) -> torch.nn.Module:
    model = timm.create_model(
        BACKBONE,
        pretrained=pretrained,
        img_size=INPUT_SIDE,
        in_chans=1,
        drop_path_rate=drop_path,
        num_classes=len(OUTPUTS) + extra_outputs,
    )
    for block in model.blocks:
        block.attn.fused_attn = False  # faster at 50 tokens, and the attention can be read
    return model


def load_trained(path: Path | None = None) -> torch.nn.Module:
    """The shipped weights, or those at `path`, as a timm model."""
    model = build()
    model.load_state_dict(load_file(path or find_model("vit.safetensors")))
    return model.eval()


def save_weights(model: torch.nn.Module, path: Path) -> None:
    """In half precision, and without the outputs that only help training."""
    weights = {
        name: (tensor[: len(OUTPUTS)] if name.startswith("head.") else tensor).half().contiguous()
        for name, tensor in model.state_dict().items()
    }
    save_file(weights, path, {"version": "1"})


class WithAttention(torch.nn.Module):
    """Pixels to logits, embeddings, and the first picture's attention in every layer."""

    def __init__(self, model: torch.nn.Module) -> None:
        super().__init__()
        self.model = model

    def forward(self, pixels: torch.Tensor) -> tuple[torch.Tensor, torch.Tensor, torch.Tensor]:
        maps: list[torch.Tensor] = []
        hooks = [
            block.attn.attn_drop.register_forward_hook(lambda _module, _input, output: maps.append(output[0]))
            for block in self.model.blocks
        ]
        embeddings = self.model.forward_features(pixels)[:, 0]
        for hook in hooks:
            hook.remove()
        return self.model.head(embeddings), embeddings, torch.stack(maps)


def export(model: torch.nn.Module, path: Path) -> None:
    """An int8 ONNX file that takes one face."""
    from onnxruntime.quantization import QuantType, quantize_dynamic

    model = copy.deepcopy(model)
    # Only the class token is read, so the last MLP need not work on the others.
    model.blocks[-1].norm2.register_forward_pre_hook(lambda _module, tokens: tokens[0][:, :1])
    with tempfile.TemporaryDirectory() as scratch, warnings.catch_warnings(action="ignore"):
        exact = Path(scratch) / "float.onnx"
        torch.onnx.export(
            WithAttention(model).eval(),
            (torch.zeros(1, 1, INPUT_SIDE, INPUT_SIDE),),
            exact,
            input_names=["pixels"],
            output_names=["logits", "embeddings", "attention"],
            opset_version=20,
            dynamo=False,
        )
        quantize_dynamic(
            exact,
            path,
            op_types_to_quantize=["MatMul"],
            nodes_to_exclude=KEPT_EXACT,
            per_channel=True,
            # Signed weights are the fast ones with AVX2, whose sums overflow unless they keep to 7 bits.
            weight_type=QuantType.QInt8,
            reduce_range=True,
        )
