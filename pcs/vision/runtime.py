"""Running our networks through ONNX Runtime."""

from functools import cache
from typing import Any

from pcs.assets import find_model


@cache
def session(model: str) -> Any:
    import onnxruntime

    onnxruntime.disable_telemetry_events()
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    options.log_severity_level = 3
    return onnxruntime.InferenceSession(
        find_model(model).read_bytes(), options, providers=["CPUExecutionProvider"]
    )
