"""Running ONNX models."""

from pathlib import Path
from typing import Any


def open_session(path: Path) -> Any:
    """It uses one thread a call. Callers run several calls at once, which scales better."""
    import onnxruntime

    onnxruntime.disable_telemetry_events()
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    return onnxruntime.InferenceSession(path, options, ["CPUExecutionProvider"])
