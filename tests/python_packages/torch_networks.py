"""Networks that a CUDA build of PyTorch runs through cuDNN, against its CPU."""

import copy
import sys

import torch
from torch import nn
from torch.nn import functional


def convolution(inputs, outputs, taps, stride=1, groups=1):
    layer = nn.Conv2d(inputs, outputs, taps, stride, taps // 2, groups=groups, bias=False)
    return nn.Sequential(layer, nn.BatchNorm2d(outputs))


class Bottleneck(nn.Module):
    def __init__(self, inputs, width, stride):
        super().__init__()
        self.branch = nn.Sequential(
            convolution(inputs, width, 1),
            nn.ReLU(),
            convolution(width, width, 3, stride),
            nn.ReLU(),
            convolution(width, 4 * width, 1),
        )
        self.shortcut = nn.Identity() if inputs == 4 * width else convolution(inputs, 4 * width, 1, stride)

    def forward(self, x):
        return functional.relu(self.branch(x) + self.shortcut(x))


def classifier(features, classes):
    return [nn.AdaptiveAvgPool2d(1), nn.Flatten(), nn.Linear(features, classes)]


def on_gpu_by_cudnn(model):
    def check(layer, inputs):
        assert torch.backends.cudnn.is_acceptable(inputs[0]), f"{layer} would not use cuDNN"

    model = copy.deepcopy(model).cuda()
    for layer in model.modules():
        if isinstance(layer, nn.Conv2d | nn.BatchNorm2d):
            layer.register_forward_pre_hook(check)
    return model


def agree(name, pairs):
    error = max(float((found.cpu() - wanted).abs().max() / wanted.abs().max()) for found, wanted in pairs)
    print(f"{name}: the largest relative error is {error:.1e}", file=sys.stderr)
    assert error < 1e-3


@torch.no_grad()
def resnet50():
    layers, inputs = [convolution(3, 64, 7, 2), nn.ReLU(), nn.MaxPool2d(3, 2, 1)], 64
    for width, count in [(64, 3), (128, 4), (256, 6), (512, 3)]:
        for number in range(count):
            layers.append(Bottleneck(inputs, width, 2 if number == 0 and width > 64 else 1))
            inputs = 4 * width
    model, image = nn.Sequential(*layers, *classifier(inputs, 1000)), torch.randn(1, 3, 64, 64)
    assert sum(each.numel() for each in model.parameters()) == 25_557_032
    # Without true statistics the signal would fade, and the answer would hardly depend on the image.
    for layer in model.modules():
        if isinstance(layer, nn.BatchNorm2d):
            layer.momentum = 1
    model(torch.randn(4, 3, 64, 64))
    model.eval()
    agree("ResNet-50", [(on_gpu_by_cudnn(model)(image.cuda()), model(image))])


def training():
    layers = [convolution(3, 16, 3), nn.ReLU(), nn.MaxPool2d(2), convolution(16, 32, 3, 2, groups=2)]
    model = nn.Sequential(*layers, nn.ReLU(), Bottleneck(32, 8, 1), *classifier(32, 10))
    images, labels = torch.randn(4, 3, 16, 16), torch.randint(10, [4])

    def step(model, device):
        loss = functional.cross_entropy(model(images.to(device)), labels.to(device))
        loss.backward()
        torch.optim.SGD(model.parameters(), 0.1).step()
        gradients = [each.grad for each in model.parameters()]
        return [loss.detach(), *gradients, *model.state_dict().values()]

    agree("A training step", zip(step(on_gpu_by_cudnn(model), "cuda"), step(model, "cpu"), strict=True))


torch.manual_seed(0)
torch.set_num_threads(1)
torch.backends.cudnn.allow_tf32 = False
training()
resnet50()
print("done")
