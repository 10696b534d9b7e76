"""Runs a network's linear layers on 8-bit integers, which x86 processors multiply twice as fast."""

from collections.abc import Callable

import torch
from torch import Tensor, nn

# A few channels of a transformer are far larger than the rest. This much of their size is moved
# into the weights, so that rounding does not wipe out the others (SmoothQuant).
_SMOOTHING = 0.6
_MOST_WEIGHT = 63  # of 7 bits, since AVX2 adds two products in 16
_MOST_INPUT, _ZERO = 127, 128


def is_faster() -> bool:
    return torch.backends.mkldnn.is_available() and bool(
        torch.backends.cpu.get_cpu_capability().startswith("AVX")
    )


def quantise(network: nn.Module, run_sample: Callable[[], object]) -> None:
    """Replace the layers that `run_sample` goes through, by the sizes of their inputs there."""
    sizes: dict[nn.Module, Tensor] = {}

    def note(layer: nn.Module, inputs: tuple[Tensor, ...]) -> None:
        sizes[layer] = inputs[0].abs().flatten(0, -2).amax(0)

    layers = {name: each for name, each in network.named_modules() if isinstance(each, nn.Linear)}
    hooks = [layer.register_forward_pre_hook(note) for layer in layers.values()]
    run_sample()
    for hook in hooks:
        hook.remove()
    for name, layer in layers.items():
        if layer in sizes:
            network.set_submodule(name, _Linear(layer, sizes[layer].clamp(min=0.01) ** _SMOOTHING))


class _Linear(nn.Module):  # type: ignore[misc]
    """Each token has a scale of its own, so a text's vector does not depend on its batch."""

    def __init__(self, layer: nn.Linear, smoothing: Tensor) -> None:
        super().__init__()
        weights = layer.weight.detach() * smoothing
        self._scales = weights.abs().amax(1).clamp(min=1e-12) / _MOST_WEIGHT
        whole = (weights / self._scales[:, None]).round().to(torch.int8)
        self._packed = torch.ops.onednn.qlinear_prepack(whole, None)
        self._zeros = torch.zeros(len(weights), dtype=torch.int64)
        self._shrinking = 1 / smoothing
        self._bias = torch.zeros(len(weights)) if layer.bias is None else layer.bias.detach()

    def forward(self, inputs: Tensor) -> Tensor:
        rows = inputs * self._shrinking
        largest = torch.maximum(rows.amax(-1, keepdim=True), -rows.amin(-1, keepdim=True))
        scales = largest.clamp_(min=1e-12) / _MOST_INPUT
        # The cast cuts off the fraction, so the half makes it round.
        whole = rows.mul_(1 / scales).add_(_ZERO + 0.5).to(torch.uint8)
        products: Tensor = torch.ops.onednn.qlinear_pointwise(
            qx=whole,
            x_scale=1.0,
            x_zero_point=_ZERO,
            qw=self._packed,
            w_scale=self._scales,
            w_zero_point=self._zeros,
            bias=None,
            output_scale=1.0,
            output_zero_point=0,
            output_dtype=torch.float32,
            post_op_name="none",
            post_op_args=[],
            post_op_algorithm="",
        )
        return torch.addcmul(self._bias, products, scales, out=products)
