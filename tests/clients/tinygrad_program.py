"""Trains a small convolutional network on the device that $DEV names, and writes losses.json.

It learns whether a noisy picture has a row, a column or a diagonal drawn in it.
"""

import json
import random
from pathlib import Path

from tinygrad import Context, Device, Tensor, TinyJit, nn

SIDE, PICTURES, STEPS = 6, 24, 20
SHAPES = (lambda x, y, at: y == at, lambda x, y, at: x == at, lambda x, y, _: x == y)

generator = random.Random(1)


def picture(shape):
    at = generator.randrange(SIDE)
    return [
        shape(x, y, at) + generator.gauss(0, 0.2)
        for y in range(SIDE)
        for x in range(SIDE)
    ]


def weights(count, *shape):
    return Tensor([generator.gauss(0, 0.3) for _ in range(count)]).reshape(shape)


def main() -> None:
    kinds = [number % len(SHAPES) for number in range(PICTURES)]
    pictures = Tensor([picture(SHAPES[kind]) for kind in kinds])
    labels = Tensor(kinds)
    filters, dense = weights(36, 4, 1, 3, 3), weights(48, 16, 3)
    optimiser = nn.optim.SGD([filters, dense], lr=0.1, momentum=0.9)
    Tensor.realize(pictures, labels, filters, dense)

    @TinyJit
    def step():
        optimiser.zero_grad()
        features = pictures.reshape(-1, 1, SIDE, SIDE).conv2d(filters).relu()
        scores = features.max_pool2d().flatten(1) @ dense
        loss = scores.sparse_categorical_crossentropy(labels).backward()
        return loss.realize(*optimiser.schedule_step())

    with Context(TRAINING=1):
        losses = [step().item() for _ in range(STEPS)]
    Path("losses.json").write_text(json.dumps({Device.DEFAULT: losses}))


if __name__ == "__main__":
    main()
