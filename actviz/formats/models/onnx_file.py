"""Reads an ONNX file and its numbers, within limits and without leaving the file's folder."""

import math
import os
from pathlib import Path
from typing import Any

import numpy as np
import onnx
from numpy.typing import NDArray
from onnx import external_data_helper, numpy_helper

from actviz.formats.models.operations import ModelError
from actviz.formats.text import one_line
from actviz.i18n import _

MAX_BYTES = 20_000_000
"""Of the file and its side files together."""
MAX_NODES = 1000
MAX_NUMBERS = 20_000_000
"""Read, and computed in one run."""

Tensor = NDArray[Any]


class OnnxFile:
    def __init__(self, path: Path) -> None:
        self._folder = Path(os.path.realpath(path.parent))
        self._bytes = self._numbers = 0
        self._count_bytes(path.stat().st_size)
        if not path.is_file():  # reading a pipe would never end
            raise ModelError(_("it is not a file"))
        model = onnx.load_model_from_string(path.read_bytes())
        self.graph = model.graph
        self.opsets = {each.domain.removesuffix("ai.onnx"): each.version for each in model.opset_import}
        if not self.graph.output:
            raise damaged()
        lists = (self.graph.node, self.graph.initializer, self.graph.input, self.graph.output)
        if max(map(len, lists)) > MAX_NODES:
            raise ModelError(_("it has more than {count} nodes").format(count=f"{MAX_NODES:,}"))

    def read_tensor(self, tensor: onnx.TensorProto) -> Tensor:
        if min(tensor.dims, default=0) < 0:
            raise damaged()
        self.count_numbers(math.prod(tensor.dims))
        if external_data_helper.uses_external_data(tensor):
            self._load_side_file(tensor)
        return widen(numpy_helper.to_array(tensor))

    def count_numbers(self, count: int) -> None:
        """Call it before the numbers are made."""
        self._numbers += count
        if self._numbers > MAX_NUMBERS:
            raise ModelError(_("it needs more than {count} numbers").format(count=f"{MAX_NUMBERS:,}"))

    def _count_bytes(self, count: int) -> None:
        self._bytes += count
        if self._bytes > MAX_BYTES:
            raise ModelError(_("it is larger than {size} MB").format(size=MAX_BYTES // 1_000_000))

    def _load_side_file(self, tensor: onnx.TensorProto) -> None:
        entries = {entry.key: entry.value for entry in tensor.external_data}
        name = entries["location"].removeprefix("./")
        path, shown = self._folder / name, one_line(name)[:100]
        # The name is judged first: on Windows, even a look at \\host\file would use the network.
        if Path(name).name != name or name == ".." or path.is_symlink():
            raise ModelError(
                _("its weights are in {name}, which is outside its folder or a link").format(name=shown)
            )
        if not path.is_file():
            raise ModelError(
                _("its weights are in {name}, which is missing from its folder").format(name=shown)
            )
        offset = int(entries.get("offset", 0))
        length = int(entries.get("length", path.stat().st_size - offset))
        if length < 0:
            raise damaged()
        self._count_bytes(length)
        with path.open("rb") as file:
            file.seek(offset)
            tensor.raw_data = file.read(length)
        tensor.data_location = onnx.TensorProto.DEFAULT


def widen(values: Tensor) -> Tensor:
    """Real numbers of every precision become doubles."""
    return values.astype(np.float64) if "float" in values.dtype.name else values


def damaged() -> ModelError:
    return ModelError(_("it is damaged, or not an ONNX file"))
