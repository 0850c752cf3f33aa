"""cuDNN's classic API against PyTorch's operators for the CPU."""

import ctypes

import torch
from dnn import (
    TYPES,
    Blend,
    agree,
    asked,
    both,
    call,
    create,
    described,
    double,
    on_gpu,
    reference,
    shape,
    size_t,
    space,
    type_of,
    values,
    wide,
)
from seeded import run
from torch.nn import functional

handle = create("")
FMA_MATH = 3


def images(case, count=1, rank=None):
    """Tensors of one random shape and layout."""
    sizes = [
        case.randint(2, 4),
        case.randint(1, 40),
        *(case.randint(3, 7) for _ in range(rank or case.choice([2, 2, 3]))),
    ]
    channels_last = case.random() < 0.5
    return [values(case, sizes, type_of(case), channels_last) for _ in range(count)]


def convolution(case):
    type, rank, channels_last = type_of(case), case.choice([2, 2, 3]), case.random() < 0.5
    groups = case.choice([1, 1, 2, 5])
    inputs, outputs = (
        case.choice([1, 2, 3, 8, 16, 21, *[136] * (groups == 1 and rank == 2)]) for _ in range(2)
    )
    window, strides, dilations = ([case.randint(1, most) for _ in range(rank)] for most in (3, 3, 2))
    paddings = [case.randint(0, 2) for _ in range(rank)]
    sizes = [
        (taps - 1) * apart + case.randint(1, 12 if rank == 2 else 4)
        for taps, apart in zip(window, dilations, strict=True)
    ]
    x = values(case, [case.randint(1, 4), groups * inputs, *sizes], type, channels_last)
    w = values(case, [groups * outputs, inputs, *window], type, channels_last)
    flips = case.random() < 0.2
    x_cpu, w_cpu = reference(x), reference(w)
    filters = w_cpu.flip(list(range(2, 2 + rank))) if flips else w_cpu
    y_cpu = getattr(functional, f"conv{rank}d")(x_cpu, filters, None, strides, paddings, dilations, groups)
    y, dy = (values(case, y_cpu.shape, type, channels_last) for _ in range(2))
    y_cpu.backward(dy.double())

    settings = rank, paddings, strides, dilations, int(not flips), TYPES[wide(type)]
    how = described("Convolution", *settings, setter="ConvolutionNdDescriptor")
    call("SetConvolutionGroupCount", how, groups)
    call("SetConvolutionMathType", how, FMA_MATH if type == torch.float32 else 0)
    filter = described(
        "Filter", TYPES[type], int(channels_last), w.dim(), w.shape, setter="FilterNdDescriptor"
    )
    dx, dw = on_gpu(x), on_gpu(w)
    for kind, first, second, result, wanted in [
        ("Forward", both(x), [filter, w], both(y), y_cpu),
        ("BackwardData", [filter, w], both(dy), both(dx), x_cpu.grad),
        ("BackwardFilter", both(x), both(dy), [filter, dw], w_cpu.grad),
    ]:
        size = asked(f"GetConvolution{kind}WorkspaceSize", handle, first[0], second[0], how, result[0], 1)
        blend = Blend(case, result[1])
        call(
            f"Convolution{kind}",
            handle,
            blend.alpha,
            *first,
            *second,
            how,
            1,
            space(size.value),
            size,
            blend.beta,
            *result,
        )
        blend.agree(wanted)

    bias, one = values(case, [1, y.shape[1], *[1] * rank], type), torch.ones((), dtype=wide(type))
    blend = Blend(case, bias)
    call("ConvolutionBackwardBias", handle, blend.alpha, *both(dy), blend.beta, *both(bias))
    blend.agree(dy.double().sum([0, *range(2, 2 + rank)], keepdim=True))
    size = asked("GetConvolutionForwardWorkspaceSize", handle, shape(x), filter, how, shape(y), 1)
    relu = described("Activation", 1, 0, double(0))
    call(
        "ConvolutionBiasActivationForward",
        handle,
        one,
        *both(x),
        filter,
        w,
        how,
        1,
        space(size.value),
        size,
        one,
        *both(dy, bias),
        relu,
        *both(y),
    )
    agree(y, (y_cpu + dy + bias).relu())


def layer(case, name, settings, x, model, takes_x=True):
    """A layer without parameters, forward and backward."""
    x_cpu, channels_last = reference(x), x.stride(1) == 1
    y_cpu = model(x_cpu)
    y, dy = (values(case, y_cpu.shape, x.dtype, channels_last) for _ in range(2))
    y_cpu.backward(dy.double())
    blend = Blend(case, y)
    call(f"{name}Forward", handle, *settings, blend.alpha, *both(x), blend.beta, *both(y))
    blend.agree(y_cpu)
    y.copy_(y_cpu.detach())
    blend = Blend(case, on_gpu(x))
    call(
        f"{name}Backward",
        handle,
        *settings,
        blend.alpha,
        *both(y, dy, *[x] * takes_x),
        blend.beta,
        *both(blend.result),
    )
    blend.agree(x_cpu.grad)


def activation(case):
    models = {
        0: torch.sigmoid,
        1: torch.relu,
        2: torch.tanh,
        3: lambda x: functional.hardtanh(x, 0, 0.625),
        4: lambda x: functional.elu(x, 0.625),
        6: functional.silu,
    }
    mode = case.choice(list(models))
    settings = described("Activation", mode, 1, double(0.625))
    call("SetActivationDescriptorSwishBeta", settings, double(1))
    layer(case, "Activation", [settings], *images(case), models[mode])


def pooling(case):
    [x], mode = images(case), case.randrange(4)
    rank = x.dim() - 2
    window, strides = ([case.randint(1, 3) for _ in range(rank)] for _ in range(2))
    paddings = [case.randint(0, size // 2) for size in window]

    def model(x):
        if mode in (1, 2):
            return getattr(functional, f"avg_pool{rank}d")(
                x, window, strides, paddings, count_include_pad=mode == 1
            )
        return getattr(functional, f"max_pool{rank}d")(x, window, strides, paddings)

    layer(
        case,
        "Pooling",
        [described("Pooling", mode, 1, rank, window, paddings, strides, setter="PoolingNdDescriptor")],
        x,
        model,
    )


def softmax(case):
    algorithm, by_channel = case.randrange(3), case.randrange(2)
    model = torch.log_softmax if algorithm == 2 else torch.softmax
    layer(
        case,
        "Softmax",
        [algorithm, by_channel],
        *images(case),
        lambda x: model(x, 1) if by_channel else model(x.flatten(1), 1).view(x.shape),
        takes_x=False,
    )


def local_response(case):
    size = case.randint(1, 7)
    settings = described("LRN", size, double(0.5), double(0.75), double(2))
    # An even window has its extra channel above for cuDNN, and below for PyTorch.
    layer(
        case,
        "LRNCrossChannel",
        [settings, 0],
        *images(case, rank=2),
        lambda x: functional.local_response_norm(x.flip(1), size, 0.5, 0.75, 2).flip(1),
    )


def batch_norm(case):
    (x, y, dy, dx), is_spatial = images(case, 4), case.random() < 0.7
    sizes = [1, x.shape[1], *(1 if is_spatial else size for size in x.shape[2:])]
    scale, bias, mean, variance, saved_mean, saved_inverse, dscale, dbias = (
        values(case, sizes, wide(x.dtype)) for _ in range(8)
    )
    variance.abs_()
    x_cpu, scale_cpu, bias_cpu = map(reference, (x, scale, bias))
    running = [each.double().flatten().clone() for each in (mean, variance)]

    def model(is_training):
        parameters = *running, scale_cpu.flatten(), bias_cpu.flatten()
        return functional.batch_norm(
            x_cpu if is_spatial else x_cpu.flatten(1), *parameters, is_training, 0.25, 0.01
        ).view(x.shape)

    start, epsilon = (handle, int(is_spatial)), double(0.01)
    blend, wanted = Blend(case, y), model(True)
    call(
        "BatchNormalizationForwardTraining",
        *start,
        blend.alpha,
        blend.beta,
        *both(x, y, scale),
        bias,
        double(0.25),
        mean,
        variance,
        epsilon,
        saved_mean,
        saved_inverse,
    )
    blend.agree(wanted)
    agree(torch.cat([mean.flatten(), variance.flatten()]), torch.cat(running))
    wanted.backward(dy.double())
    blend, of_scale = Blend(case, dx), Blend(case, dscale)
    dbias.zero_()
    saved = case.choice([(saved_mean, saved_inverse), (None, None)])
    call(
        "BatchNormalizationBackward",
        *start,
        blend.alpha,
        blend.beta,
        of_scale.alpha,
        of_scale.beta,
        *both(x, dy, dx, scale),
        dscale,
        dbias,
        epsilon,
        *saved,
    )
    blend.agree(x_cpu.grad)
    of_scale.agree(scale_cpu.grad)
    agree(dbias, of_scale.alpha * bias_cpu.grad)
    blend = Blend(case, y)
    call(
        "BatchNormalizationForwardInference",
        *start,
        blend.alpha,
        blend.beta,
        *both(x, y, scale),
        bias,
        mean,
        variance,
        epsilon,
    )
    blend.agree(model(False))


def tensor_operations(case):
    a, c = images(case, 2)
    type = a.dtype
    b = values(case, [case.choice([1, size]) for size in a.shape], type)
    two = torch.tensor(2, dtype=wide(type))
    operation = case.randrange(6)
    if operation == 4:
        a.abs_()
    first, second = 2 * a.double(), 2 * b.double()
    wanted = [
        first + second,
        first * second,
        first.minimum(second),
        first.maximum(second),
        first.sqrt(),
        1 - first,
    ]
    blend, one = Blend(case, c), torch.ones_like(two)
    call(
        "OpTensor",
        handle,
        described("OpTensor", operation, TYPES[wide(type)], 1),
        two,
        *both(a),
        two,
        *both(b),
        blend.beta,
        *both(c),
    )
    agree(c, wanted[operation] + blend.kept)
    blend = Blend(case, values(case, a.shape, type, case.random() < 0.5))
    call("TransformTensor", handle, blend.alpha, *both(a), blend.beta, *both(blend.result))
    blend.agree(a.double())
    call("SetTensor", handle, *both(c), one.to(type))
    call("ScaleTensor", handle, *both(c), two)
    bias = values(case, [1, a.shape[1], *[1] * (a.dim() - 2)], type)
    call("AddTensor", handle, two, *both(bias), one, *both(c))
    agree(c, (2 + 2 * bias.double()).expand(c.shape))


def reduction(case):
    [a], operation = images(case), case.choice([0, 2, 3, 4, 5, 6, 7])
    axes = sorted(case.sample(range(a.dim()), case.randint(1, a.dim())))
    rows = a.double().movedim(axes, list(range(-len(axes), 0))).flatten(-len(axes))
    wanted = {
        0: rows.sum(-1),
        2: rows.amin(-1),
        3: rows.amax(-1),
        4: rows.abs().amax(-1),
        5: rows.mean(-1),
        6: rows.abs().sum(-1),
        7: rows.norm(dim=-1),
    }[operation]
    c = values(case, [1 if axis in axes else size for axis, size in enumerate(a.shape)], a.dtype)
    has_indices = operation in (2, 3)
    settings = described("ReduceTensor", operation, TYPES[wide(a.dtype)], 1, int(has_indices), 0)
    sizes = [
        asked(f"GetReduction{what}Size", handle, settings, shape(a), shape(c))
        for what in ("Indices", "Workspace")
    ]
    indices, work = (space(size.value) for size in sizes)
    blend = Blend(case, c)
    call(
        "ReduceTensor",
        handle,
        settings,
        indices,
        sizes[0],
        work,
        sizes[1],
        blend.alpha,
        *both(a),
        blend.beta,
        *both(c),
    )
    blend.agree(wanted.view(c.shape))
    if has_indices:
        places = indices.view(torch.int32)[: wanted.numel()].long().view(*wanted.shape, 1)
        assert torch.equal(rows.gather(-1, places)[..., 0], wanted), "an index is wrong"


def dropout_of(case, probability):
    size = asked("DropoutGetStatesSize", handle)
    return described(
        "Dropout",
        handle,
        ctypes.c_float(probability),
        space(size.value),
        size,
        ctypes.c_ulonglong(case.getrandbits(64)),
    )


def dropout(case):
    x, y, again, dx = (values(case, [4, 10, 10, 10], type_of(case)) for _ in range(4))
    settings, size = dropout_of(case, 0.25), asked("DropoutGetReserveSpaceSize", shape(x))
    reserve = space(size.value)
    call("DropoutForward", handle, settings, *both(x, again), reserve, size)
    call("DropoutForward", handle, settings, *both(x, y), reserve, size)
    call("DropoutBackward", handle, settings, *both(x, dx), reserve, size)
    agree(y, x.double() * (y != 0) / 0.75)
    agree(dx, y.double())
    assert abs((y == 0).double().mean() - 0.25) < 0.03, "the share that is dropped is wrong"
    assert abs(((y == 0) & (again == 0)).double().mean() - 0.0625) < 0.02, "two masks are related"


def recurrent(case):
    type, mode = type_of(case), case.randrange(4)
    layers, directions, has_bias = case.randint(1, 2), case.randint(1, 2), case.random() < 0.8
    inputs, hidden, batch, steps = (
        case.randint(1, 12),
        case.randint(2, 12),
        case.randint(1, 4),
        case.randint(1, 4),
    )
    projected = case.choice([hidden, case.randint(1, hidden - 1)]) if mode == 2 else hidden
    options = [{"nonlinearity": "relu"}, {}, {"proj_size": projected % hidden}, {}][mode]
    kind = [torch.nn.RNN, torch.nn.RNN, torch.nn.LSTM, torch.nn.GRU][mode]
    model = kind(
        inputs, hidden, layers, bias=has_bias, bidirectional=directions == 2, dtype=torch.float64, **options
    )
    settings = (
        0,
        mode,
        2 * has_bias,
        directions - 1,
        0,
        TYPES[type],
        TYPES[wide(type)],
        FMA_MATH if type == torch.float32 else 0,
    )
    network = described(
        "RNN", *settings, inputs, hidden, projected, layers, dropout_of(case, 0), 1, setter="RNNDescriptor_v8"
    )

    size = asked("GetRNNWeightSpaceSize", handle, network)
    weights = values(case, [size.value // type.itemsize], type).mul_(0.5)
    gradients = on_gpu(torch.zeros_like(weights))
    gates, parts = [1, 1, 4, 3][mode], []
    for number in range(layers * directions):
        suffix = f"_l{number // directions}" + "_reverse" * (number % directions)
        for which in range(2 * gates + (projected < hidden)):
            matrix, bias = ctypes.c_void_p(), ctypes.c_void_p()
            shapes = [create("TensorDescriptor") for _ in range(2)]
            call(
                "GetRNNWeightParams",
                handle,
                network,
                number,
                size,
                weights,
                which,
                shapes[0],
                ctypes.byref(matrix),
                shapes[1],
                ctypes.byref(bias),
            )
            for name, address in (("weight", matrix.value), ("bias", bias.value)):
                if address:
                    whole = getattr(model, f"{name}_{['ih', 'hh', 'hr'][which // gates]}{suffix}")
                    rows = slice(which % gates * hidden, (which % gates + 1) * hidden)
                    start = (address - weights.data_ptr()) // type.itemsize
                    place = slice(start, start + whole[rows].numel())
                    whole.data[rows] = weights[place].view(whole[rows].shape)
                    parts.append((whole, rows, place))

    lengths = sorted([steps, *(case.randint(1, steps) for _ in range(batch - 1))], reverse=True)
    layout = case.randrange(3)
    alive = torch.arange(steps)[:, None] < torch.tensor(lengths)

    def arranged(padded):
        padded = padded * alive[..., None]
        return [padded, padded[alive], padded.transpose(0, 1)][layout].contiguous()

    x_cpu, dy_cpu = (
        reference(values(case, [steps, batch, width], type)) for width in (inputs, projected * directions)
    )
    x, dx, y, dy = (on_gpu(arranged(each.detach()).to(type)) for each in (x_cpu, x_cpu, dy_cpu, dy_cpu))
    x_shape, y_shape = (
        described(
            "RNNData", TYPES[type], layout, steps, batch, each.shape[-1], lengths, torch.zeros((), dtype=type)
        )
        for each in (x, y)
    )
    hx, hy, dhx, dhy = (values(case, [layers * directions, batch, projected], type) for _ in range(4))
    cx, cy, dcx, dcy = (values(case, [layers * directions, batch, hidden], type) for _ in range(4))
    hx_cpu, cx_cpu = reference(hx), reference(cx)
    packed, last = model(
        torch.nn.utils.rnn.pack_padded_sequence(x_cpu, lengths), (hx_cpu, cx_cpu) if mode == 2 else hx_cpu
    )
    y_cpu = torch.nn.utils.rnn.pad_packed_sequence(packed)[0]
    hy_cpu, cy_cpu = last if mode == 2 else (last, cx_cpu)
    ((y_cpu * dy_cpu).sum() + (hy_cpu * dhy).sum() + (cy_cpu * dcy).sum()).backward()

    counts = on_gpu(torch.tensor(lengths, dtype=torch.int32))
    for is_training in (0, 1):
        work_size, reserve_size = size_t(), size_t()
        call(
            "GetRNNTempSpaceSizes",
            handle,
            network,
            is_training,
            x_shape,
            ctypes.byref(work_size),
            ctypes.byref(reserve_size),
        )
        spaces = work_size, space(work_size.value), reserve_size, space(reserve_size.value)
        y.fill_(7)
        call(
            "RNNForward",
            handle,
            network,
            is_training,
            counts,
            x_shape,
            x,
            y_shape,
            y,
            *both(hx),
            hy,
            *both(cx),
            cy,
            size,
            weights,
            *spaces,
        )
        agree(y, arranged(y_cpu))
        agree(hy, hy_cpu)
    call(
        "RNNBackwardData_v8",
        handle,
        network,
        counts,
        y_shape,
        y,
        dy,
        x_shape,
        dx,
        *both(hx),
        dhy,
        dhx,
        *both(cx),
        dcy,
        dcx,
        size,
        weights,
        *spaces,
    )
    call(
        "RNNBackwardWeights_v8",
        handle,
        network,
        0,
        counts,
        x_shape,
        x,
        *both(hx),
        y_shape,
        y,
        size,
        gradients,
        *spaces,
    )
    agree(dx, arranged(x_cpu.grad))
    agree(dhx, hx_cpu.grad)
    if mode == 2:
        agree(torch.stack([cy, dcx]), torch.stack([cy_cpu, cx_cpu.grad]))
    for whole, rows, place in parts:
        agree(gradients[place], whole.grad[rows].flatten())


run(
    convolution,
    activation,
    pooling,
    softmax,
    local_response,
    batch_norm,
    tensor_operations,
    reduction,
    dropout,
    recurrent,
)
