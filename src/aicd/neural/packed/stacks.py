"""BERT, T5 and ModernBERT over packed tokens. They call the Transformers model's own modules and weights."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from typing import Any, cast

import torch
from torch import Tensor, nn

from aicd.neural.devices import working_dtype
from aicd.neural.packed.layout import Layout, Rules
from aicd.neural.packed.linears import Linears

_KNOWN_LIBRARIES = ("torch.", "transformers.", "peft.")


class Stack(ABC):
    """A packed form of an encoder's embeddings and layers. Its states are tokens x width."""

    has_bias = False
    """Whether its attention adds a learned bias to the scores."""

    probe_length = 0
    """The length of row needed to check that the stack's attention window matches the model's."""

    def __init__(self, model: Any) -> None:
        self.model, config = model, model.config
        self.head_size: int = getattr(config, "d_kv", config.hidden_size // config.num_attention_heads)

    def __call__(
        self, layout: Layout, linear: Linears, *, first_only: bool, layer: Callable[..., Tensor] | None = None
    ) -> Tensor:
        """Return the state of each token or, with `first_only`, of each row's first. `layer` replaces `self.layer`."""
        states = self.embed(layout)
        layers = self.layers(layout, states)
        for number, arguments in enumerate(layers, start=1):
            firsts = layout.starts if first_only and number == len(layers) else None
            states = (layer or self.layer)(states, linear, firsts, *arguments)
        return self.finish(states)

    @abstractmethod
    def embed(self, layout: Layout) -> Tensor:
        """Return the states that enter the first layer."""

    @abstractmethod
    def layers(self, layout: Layout, states: Tensor) -> Sequence[tuple[Any, ...]]:
        """Return the last arguments of `layer` for each layer: its module, its attention function and any extras."""

    @staticmethod
    @abstractmethod
    def layer(states: Tensor, linear: Linears, firsts: Tensor | None, module: Any, attend: Any, *more: Any) -> Tensor:
        """Return the states after one layer. With `firsts`, only those tokens' states are computed."""

    def finish(self, states: Tensor) -> Tensor:
        return states


class Bert(Stack):
    """BERT and RoBERTa, and so CodeBERT and UniXcoder."""

    def embed(self, layout: Layout) -> Tensor:
        embeddings, ids = self.model.embeddings, layout.ids[None]
        # RoBERTa's positions start after its padding id.
        positions = layout.positions[None] + getattr(embeddings, "padding_idx", -1) + 1
        return cast(Tensor, embeddings(input_ids=ids, token_type_ids=torch.zeros_like(ids), position_ids=positions)[0])

    def layers(self, layout: Layout, states: Tensor) -> Sequence[tuple[Any, ...]]:
        modules = self.model.encoder.layer
        heads = modules[0].attention.self
        attend = layout.attention(Rules(scale=heads.scaling, dropout=heads.dropout.p * heads.training), states)
        return [(module, attend) for module in modules]

    @staticmethod
    def layer(states: Tensor, linear: Linears, firsts: Tensor | None, module: Any, attend: Any, *more: Any) -> Tensor:
        heads, mixer, output = module.attention.self, module.attention.output, module.output
        projected = _by_head(linear(states, heads.query, heads.key, heads.value), heads.num_attention_heads)
        attended = attend(*projected.unbind(1), firsts).flatten(1)
        states = mixer.LayerNorm(_kept(states, firsts) + mixer.dropout(linear(attended, mixer.dense)))
        inner = linear(states, module.intermediate.dense, then=module.intermediate.intermediate_act_fn)
        return cast(Tensor, output.LayerNorm(states + output.dropout(linear(inner, output.dense))))


class T5(Stack):
    """T5's encoder, and so CodeT5's."""

    has_bias = True

    def __init__(self, model: Any) -> None:
        super().__init__(getattr(model, "encoder", model))

    def embed(self, layout: Layout) -> Tensor:
        return cast(Tensor, self.model.dropout(self.model.embed_tokens(layout.ids)))

    def layers(self, layout: Layout, states: Tensor) -> Sequence[tuple[Any, ...]]:
        heads, width = self.model.block[0].layer[0].SelfAttention, layout.width
        # The bias depends on the distance alone, so it is looked up once for each distance.
        before, after = heads.compute_bias(width, 1)[0, :, 1:, 0], heads.compute_bias(1, width)[0, :, 0]
        places = torch.arange(width, device=states.device)
        distances = (places - places[:, None] + width - 1).flatten()
        bias = torch.cat([before.flip(1), after], dim=1).index_select(1, distances).unflatten(1, (width, width))
        attend = layout.attention(Rules(scale=1.0, dropout=heads.dropout * heads.training, bias=bias), states)
        return [(module, attend) for module in self.model.block]

    @staticmethod
    def layer(states: Tensor, linear: Linears, firsts: Tensor | None, module: Any, attend: Any, *more: Any) -> Tensor:
        mixer, feed = module.layer
        heads, dense = mixer.SelfAttention, feed.DenseReluDense
        projected = _by_head(linear(mixer.layer_norm(states), heads.q, heads.k, heads.v), heads.n_heads)
        attended = attend(*projected.unbind(1), firsts).flatten(1)
        states = _kept(states, firsts) + mixer.dropout(linear(attended, heads.o))
        if hasattr(dense, "wi"):
            inner = linear(feed.layer_norm(states), dense.wi, then=dense.act)
        else:
            inner = _gated(linear(feed.layer_norm(states), dense.wi_0, dense.wi_1), dense.act)
        return cast(Tensor, states + feed.dropout(linear(dense.dropout(inner), dense.wo)))

    def finish(self, states: Tensor) -> Tensor:
        return cast(Tensor, self.model.dropout(self.model.final_layer_norm(states)))


class ModernBert(Stack):
    def __init__(self, model: Any) -> None:
        super().__init__(model)
        self.probe_length = model.config.local_attention + 2

    def embed(self, layout: Layout) -> Tensor:
        return cast(Tensor, self.model.embeddings(input_ids=layout.ids))

    def layers(self, layout: Layout, states: Tensor) -> Sequence[tuple[Any, ...]]:
        config, rotary, heads, kinds = self.model.config, self.model.rotary_emb, self.model.layers[0].attn, {}
        for kind in dict.fromkeys(config.layer_types):
            window = config.sliding_window if kind == "sliding_attention" else None
            rules = Rules(scale=heads.head_dim**-0.5, dropout=heads.attention_dropout * heads.training, window=window)
            cos, sin = (
                it.view(-1, 1, 1, 2, self.head_size // 2) for it in rotary(states, layout.positions[None], kind)
            )
            sin = torch.cat([-sin[..., :1, :], sin[..., 1:, :]], dim=-2)
            kinds[kind] = layout.attention(rules, states), cos.to(working_dtype(states)), sin.to(working_dtype(states))
        return [(module, *kinds[module.attention_type]) for module in self.model.layers]

    @staticmethod
    def layer(states: Tensor, linear: Linears, firsts: Tensor | None, module: Any, attend: Any, *more: Any) -> Tensor:
        heads, feed = module.attn, module.mlp
        projected = _by_head(linear(module.attn_norm(states), heads.Wqkv), heads.config.num_attention_heads)
        query_and_key, value = projected.split([2, 1], dim=1)
        attended = attend(*_rotated(query_and_key, *more).unbind(1), value.squeeze(1), firsts).flatten(1)
        states = _kept(states, firsts) + heads.out_drop(linear(attended, heads.Wo))
        inner = _gated(linear(module.mlp_norm(states), feed.Wi), feed.act)
        return torch.add(states, linear(feed.drop(inner), feed.Wo))

    def finish(self, states: Tensor) -> Tensor:
        return cast(Tensor, self.model.final_norm(states))


_STACKS: dict[str, type[Stack]] = {
    "BertModel": Bert,
    "RobertaModel": Bert,
    "XLMRobertaModel": Bert,
    "T5EncoderModel": T5,
    "T5Stack": T5,
    "ModernBertModel": ModernBert,
}


class Unpackable(Exception):
    """A network must run on padded rows. The message gives the reason."""


def stack_of(model: Any) -> Stack:
    """Return the stack of a Transformers model, or raise `Unpackable`."""
    stack = _STACKS.get(type(model).__name__)
    if not stack or getattr(model.config, "is_decoder", False):
        raise Unpackable("only the encoders of BERT, RoBERTa, T5 and ModernBERT can run without padding")
    if not all(map(_is_unchanged, model.modules())):
        raise Unpackable("a plugin has added modules or hooks to it")
    if any(it.dtype != torch.float32 for it in model.parameters()):
        raise Unpackable("its weights are not stored in fp32")
    return stack(model)


def _is_unchanged(module: nn.Module) -> bool:
    hooks = module._forward_hooks, module._forward_pre_hooks, module._backward_hooks, module._backward_pre_hooks
    return type(module).__module__.startswith(_KNOWN_LIBRARIES) and not (any(hooks) or "forward" in vars(module))


def _by_head(projected: Tensor, heads: int) -> Tensor:
    """Reshape the projected queries, keys and values to tokens x 3 x heads x size."""
    return projected.view(projected.shape[0], 3, heads, -1)


def _kept(states: Tensor, firsts: Tensor | None) -> Tensor:
    return states if firsts is None else states.index_select(0, firsts)


def _gated(both: Tensor, activation: Callable[[Tensor], Tensor]) -> Tensor:
    inner, gate = both.chunk(2, dim=-1)
    return activation(inner) * gate


def _rotated(vectors: Tensor, cos: Tensor, sin: Tensor) -> Tensor:
    """Apply the rotary position embedding (RoPE)."""
    halves = vectors.unflatten(-1, (2, -1))
    return torch.addcmul(halves * cos, halves.flip(-2), sin).flatten(-2)
