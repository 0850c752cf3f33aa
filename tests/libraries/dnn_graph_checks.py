"""Graphs that NVIDIA's cudnn-frontend builds, against PyTorch's operators for the CPU."""

import cudnn
import torch
from calls import function
from dnn import agree, on_gpu, reference, space, values
from seeded import run
from torch.nn import functional

handle = cudnn.create_handle()
TYPES = {
    torch.float32: cudnn.data_type.FLOAT,
    torch.float16: cudnn.data_type.HALF,
    torch.bfloat16: cudnn.data_type.BFLOAT16,
    torch.int32: cudnn.data_type.INT32,
    torch.int64: cudnn.data_type.INT64,
}


def narrow(case):
    return [torch.float16, torch.bfloat16][case.number % 2]


class Graph:
    """Knows the memory of each tensor. Other methods are the frontend's."""

    def __init__(self, type):
        wide = cudnn.data_type.FLOAT
        self.graph = cudnn.pygraph(
            io_data_type=TYPES[type], intermediate_data_type=wide, compute_data_type=wide, handle=handle
        )
        self.memory = {}

    def __getattr__(self, name):
        return getattr(self.graph, name)

    def input(self, data, by_value=False):
        tensor = self.graph.tensor(
            list(data.shape), list(data.stride()), TYPES[data.dtype], is_pass_by_value=by_value
        )
        self.memory[tensor] = data
        return tensor

    def number(self, value, rank=4):
        return self.input(torch.full([1] * rank, value), by_value=True)

    def run(self, *outputs):
        """Each output is a tensor of the graph, and its memory."""
        for tensor, data in outputs:
            tensor.set_output(True).set_dim(data.shape).set_stride(data.stride()).set_data_type(
                TYPES[data.dtype]
            )
            self.memory[tensor] = data
        try:
            self.graph.build([cudnn.heur_mode.A, cudnn.heur_mode.FALLBACK])
            self.graph.execute(self.memory, space(self.graph.get_workspace_size()), handle=handle)
        except (cudnn.cudnnGraphNotSupportedError, RuntimeError) as error:
            raise AssertionError(str(error)[:200]) from error
        assert function("cudaDeviceSynchronize")() == 0


def convolution(case):
    type, size, taps = narrow(case), case.randint(4, 9), case.choice([1, 3])
    inputs, outputs = case.choice([8, 16]), case.choice([8, 24])
    settings = {"padding": [taps // 2] * 2, "stride": [case.randint(1, 2)] * 2, "dilation": [1, 1]}
    x, dx = (values(case, [2, inputs, size, size], type, True) for _ in range(2))
    w, dw = (values(case, [outputs, inputs, taps, taps], type, True) for _ in range(2))
    x_cpu, w_cpu = reference(x), reference(w)
    y_cpu = functional.conv2d(x_cpu, w_cpu, **settings)
    y, dy, bias = (
        values(case, sizes, type, True) for sizes in (y_cpu.shape, y_cpu.shape, [1, outputs, 1, 1])
    )
    y_cpu.backward(dy.double())
    graph = Graph(type)
    sums = graph.bias(graph.conv_fprop(graph.input(x), graph.input(w), **settings), graph.input(bias))
    graph.run((graph.relu(sums), y))
    agree(y, (y_cpu + bias).relu())
    graph = Graph(type)
    graph.run((graph.conv_dgrad(graph.input(dy), graph.input(w), **settings), dx))
    agree(dx, x_cpu.grad)
    graph = Graph(type)
    graph.run((graph.conv_wgrad(graph.input(x), graph.input(dy), **settings), dw))
    agree(dw, w_cpu.grad)


def pointwise(case):
    models = {
        "relu": torch.relu,
        "tanh": torch.tanh,
        "sigmoid": torch.sigmoid,
        "elu": functional.elu,
        "gelu": functional.gelu,
        "swish": functional.silu,
        "gelu_approx_tanh": lambda x: functional.gelu(x, approximate="tanh"),
    }
    type, name = narrow(case), list(models)[case.number % len(models)]
    a, b, y, dy = (
        values(case, sizes, type) for sizes in ([3, 16, 24], [3, 24, 40], [3, 16, 40], [3, 16, 40])
    )
    graph = Graph(type)
    graph.run((getattr(graph, name)(graph.matmul(graph.input(a), graph.input(b))), y))
    agree(y, models[name](a.double() @ b.double()))
    x_cpu, dx = reference(y), on_gpu(y)
    models[name](x_cpu).backward(dy.double())
    graph = Graph(type)
    graph.run((getattr(graph, f"{name}_backward")(graph.input(dy), graph.input(y)), dx))
    agree(dx, x_cpu.grad)


def normalisation(case):
    type, name = narrow(case), ["layernorm", "rmsnorm", "instancenorm", "batchnorm"][case.number // 2 % 4]
    is_spatial = name in ("instancenorm", "batchnorm")
    sizes = [case.randint(2, 5), 8 * case.randint(1, 8), *([4, 6] if is_spatial else [1, 1])]
    axes = {"instancenorm": [2, 3], "batchnorm": [0, 2, 3]}.get(name, [1])
    x, y, dy, dx = (values(case, sizes, type, True) for _ in range(4))
    scale, bias, dscale, dbias, *running = (
        values(case, [1, sizes[1], 1, 1], torch.float32, True) for _ in range(8)
    )
    mean, inverse = (
        values(case, [1 if axis in axes else size for axis, size in enumerate(sizes)], torch.float32, True)
        for _ in range(2)
    )
    x_cpu, scale_cpu, bias_cpu = map(reference, (x, scale, bias))
    centred = x_cpu if name == "rmsnorm" else x_cpu - x_cpu.mean(axes, keepdim=True)
    y_cpu = centred * (centred.square().mean(axes, keepdim=True) + 0.01).rsqrt() * scale_cpu + bias_cpu
    y_cpu.backward(dy.double())

    graph = Graph(type)
    tensors = {
        "input": graph.input(x),
        "scale": graph.input(scale),
        "bias": graph.input(bias),
        "epsilon": graph.number(0.01),
    }
    moments = [inverse] if name == "rmsnorm" else [mean, inverse]
    if name == "batchnorm":
        tensors |= {
            "in_running_mean": graph.input(running[0]),
            "in_running_var": graph.input(running[1]),
            "momentum": graph.number(0.25),
        }
        graph.run(*zip(graph.batchnorm(**tensors), [y, *moments, *running[2:]], strict=True))
        agree(running[3], 0.75 * running[1] + 0.25 * x_cpu.var(axes, keepdim=True))
    else:
        graph.run(
            *zip(
                getattr(graph, name)(norm_forward_phase=cudnn.norm_forward_phase.TRAINING, **tensors),
                [y, *moments],
                strict=True,
            )
        )
    agree(y, y_cpu)
    graph = Graph(type)
    options = {"has_dbias": True} if name == "rmsnorm" else {}
    results = getattr(graph, f"{name}_backward")(*map(graph.input, [dy, x, scale, *moments]), **options)
    graph.run(*zip(results, [dx, dscale, dbias], strict=True))
    agree(dx, x_cpu.grad)
    agree(torch.stack([dscale, dbias]), torch.stack([scale_cpu.grad, bias_cpu.grad]))


def attention(case):
    type, batch, shared_heads, width = narrow(case), 2, case.randint(1, 2), 8 * case.randint(2, 4)
    heads, is_causal, has_bias, is_padded, drops = (
        shared_heads * case.randint(1, 2),
        *(case.random() < 0.35 for _ in range(4)),
    )
    queries = case.randint(2, 40)
    keys = queries if is_causal else case.randint(2, 40)
    by_position = case.random() < 0.5

    def sequences(count, length):
        if by_position:
            return values(case, [batch, length, count, width], type).transpose(1, 2)
        return values(case, [batch, count, length, width], type)

    q, o, do, dq = (sequences(heads, queries) for _ in range(4))
    k, v, dk, dv = (sequences(shared_heads, keys) for _ in range(4))
    bias, totals = (
        values(case, [1, heads, queries, keys], type),
        values(case, [batch, heads, queries, 1], torch.float32),
    )
    lengths = [
        on_gpu(
            torch.tensor([size, case.randint(1, size) if is_padded else size], dtype=torch.int32).view(
                2, 1, 1, 1
            )
        )
        for size in (queries, keys)
    ]
    seed, offset = (on_gpu(torch.full([1] * 4, case.getrandbits(40))) for _ in range(2))
    kept = on_gpu(torch.ones(batch, heads, queries, keys))

    def options(graph):
        chosen = {"attn_scale": 0.25, "use_causal_mask": is_causal}
        if has_bias:
            chosen["bias"] = graph.input(bias)
        if is_padded:
            chosen |= {
                "use_padding_mask": True,
                "seq_len_q": graph.input(lengths[0]),
                "seq_len_kv": graph.input(lengths[1]),
            }
        if drops:
            chosen["dropout"] = 0.25, graph.input(seed), graph.input(offset)
        return chosen

    graph = Graph(type)
    dump = {"rng_dump": graph.input(kept)} if drops else {}
    results = graph.sdpa(*map(graph.input, (q, k, v)), generate_stats=True, **options(graph), **dump)
    graph.run(*zip(results, (o, totals), strict=True))
    graph = Graph(type)
    results = graph.sdpa_backward(*map(graph.input, (q, k, v, o, do, totals)), **options(graph))
    graph.run(*zip(results, (dq, dk, dv), strict=True))

    q_cpu, k_cpu, v_cpu = map(reference, (q, k, v))
    rows, columns = torch.arange(queries)[:, None], torch.arange(keys)
    scores = 0.25 * q_cpu @ k_cpu.repeat_interleave(heads // shared_heads, 1).mT + bias * has_bias
    shares = scores.masked_fill((columns >= lengths[1]) | (columns > rows) & is_causal, -torch.inf).softmax(
        -1
    )
    if drops:
        shares = shares * kept / 0.75
    o_cpu = shares @ v_cpu.repeat_interleave(heads // shared_heads, 1) * (rows < lengths[0])
    o_cpu.backward(do.double())
    agree(o, o_cpu)
    agree(dq, q_cpu.grad)
    agree(torch.stack([dk, dv]), torch.stack([k_cpu.grad, v_cpu.grad]))


run(convolution, pointwise, normalisation, attention)
