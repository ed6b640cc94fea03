"""Running our networks through ONNX Runtime."""

from functools import cache
from typing import Any

from pcs.assets import find_model


@cache
def session(model: str) -> Any:
    """That of a model file, by its name."""
    return start_session(find_model(model).read_bytes())


def start_session(model: bytes) -> Any:
    import onnxruntime

    onnxruntime.disable_telemetry_events()
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    options.log_severity_level = 3
    return onnxruntime.InferenceSession(model, options, providers=["CPUExecutionProvider"])
