"""The choices of a training run."""

from dataclasses import dataclass

BACKBONES = {
    "inception_v3": "inception_v3.tv_in1k",
    "resnet50": "resnet50.a1_in1k",
    "vgg16": "vgg16.tv_in1k",
}


@dataclass(frozen=True)
class Recipe:
    backbone: str = "inception_v3"
    frozen: bool = False  # train only the last layer
    epochs: int = 3
    seed: int = 0

    @property
    def timm_name(self) -> str:
        return BACKBONES[self.backbone]

    @property
    def name(self) -> str:
        return f"{self.backbone}-{'frozen' if self.frozen else 'tuned'}"
