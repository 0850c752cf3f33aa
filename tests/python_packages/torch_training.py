"""PyTorch on the GPU against the CPU: tensors, gradients, and a PPO agent that learns a corridor."""

import torch
from torch import nn

STATES, WALKERS, STEPS, UPDATES, EPOCHS = 6, 8, 8, 3, 2


def arithmetic(device):
    x = torch.linspace(-2, 2, 48).reshape(6, 8).to(device)
    return (x + x) * 3 - x.exp()


def matmul(device):
    x = torch.linspace(-2, 2, 48).reshape(6, 8).to(device)
    return x @ x.T


def autograd(device):
    x = torch.linspace(-2, 2, 48).reshape(6, 8).to(device).requires_grad_()
    (x @ x.T).tanh().sum().backward()
    return x.grad


def optimiser_step(device):
    x = torch.linspace(-2, 2, 48).to(device).requires_grad_()
    optimiser = torch.optim.SGD([x], lr=0.1)
    (x * x).sum().backward()
    optimiser.step()
    return x.detach()


def rollout(agent, device):
    """The corridor and the dice stay on the CPU, so both runs see the same ones."""
    places, steps = torch.zeros(WALKERS, dtype=torch.long), []
    for _ in range(STEPS):
        seen = torch.eye(STATES)[places]
        with torch.no_grad():
            outputs = agent(seen.to(device))
            logs, values = outputs[:, :2].log_softmax(1).cpu(), outputs[:, 2].cpu()
        actions = (torch.rand(WALKERS) < logs[:, 1].exp()).long()
        places = (places + 2 * actions - 1).clamp(0, STATES - 1)
        steps.append([seen, torch.eye(2)[actions], logs[range(WALKERS), actions], values, places / STATES])
    for step, following in zip(steps[-2::-1], steps[:0:-1], strict=True):
        step[-1] = step[-1] + 0.9 * following[-1]
    return [torch.cat(column).to(device) for column in zip(*steps, strict=True)]


def ppo(device):
    torch.manual_seed(1)
    agent = nn.Sequential(nn.Linear(STATES, 16), nn.Tanh(), nn.Linear(16, 3)).to(device)
    optimiser, losses = torch.optim.Adam(agent.parameters(), lr=0.02), []
    for _ in range(UPDATES):
        seen, chosen, old_logs, old_values, returns = rollout(agent, device)
        advantages = returns - old_values
        for _ in range(EPOCHS):
            outputs = agent(seen)
            logs = outputs[:, :2].log_softmax(1)
            ratios = ((logs * chosen).sum(1) - old_logs).exp()
            gain = torch.minimum(ratios * advantages, ratios.clamp(0.8, 1.2) * advantages).mean()
            entropy = -(logs.exp() * logs).sum(1).mean()
            loss = nn.functional.mse_loss(outputs[:, 2], returns) / 2 - gain - entropy / 100
            optimiser.zero_grad()
            loss.backward()
            optimiser.step()
            losses.append(loss.item())
    return torch.tensor(losses)


for compute in (arithmetic, matmul, autograd, optimiser_step, ppo):
    print(compute.__name__, torch.allclose(compute("cuda").cpu(), compute("cpu"), 1e-4, 1e-5), flush=True)
