"""What the `[lifestyles]` table of a settings file can set. See `docs/lifestyles.md`."""

from typing import Annotated, Literal, get_args

from msgspec import Meta, Struct

Network = Literal["RNN", "LSTM", "BLSTM", "CNN", "CLSTM", "CBLSTM"]
NETWORKS: tuple[Network, ...] = get_args(Network)
MOST_LIFESTYLES = 80
WEIGHT_DECAY = 0.02

_Count = Annotated[int, Meta(ge=1)]
_Lifestyles = Annotated[int, Meta(ge=2, le=MOST_LIFESTYLES)]


class LifestyleSettings(Struct, frozen=True, forbid_unknown_fields=True):
    """How lifestyles are found, and the network that names them.

    Attributes:
        count: How many lifestyles to find. By default, the index chooses between `fewest` and `most`.
        max_missing_h: A week with more hours of no record is left out.
        max_fortnights: The size of the sample that `train` takes. The study uses them all.
        likeness: How much a day's own hours count beside the days around it. The paper's method is 0.
        maps: How many maps, each of its own Trajectory2vec, vote on the lifestyles. The paper's method is 1.
        network: The one that goes into the bundle.
        units: The width of the recurrent layer, or of the CNN's dense one.
        compared: The networks in the study.
        ngram: The longest run of hours that the study's naive Bayes and SVMs count.
    """

    count: _Lifestyles | None = None
    fewest: _Lifestyles = 8
    most: _Lifestyles = 20
    max_missing_h: Annotated[int, Meta(ge=0, lt=7 * 24)] = 24
    max_fortnights: Annotated[int, Meta(ge=50)] = 1000
    likeness: Annotated[float, Meta(ge=0, le=1)] = 0.9
    maps: _Count = 6
    network: Network = "CLSTM"
    embedding: _Count = 16
    filters: _Count = 32
    kernel_size: Annotated[int, Meta(ge=1, le=24)] = 3
    pool_size: Annotated[int, Meta(ge=1, le=24)] = 2
    units: _Count = 40
    dropout: Annotated[float, Meta(ge=0, lt=1)] = 0.1
    epochs: _Count = 20
    rate: Annotated[float, Meta(gt=0, le=1)] = 0.015
    batch: Annotated[int, Meta(ge=8, multiple_of=8)] = 64
    compared: tuple[Network, ...] = NETWORKS
    ngram: Annotated[int, Meta(ge=1, le=24)] = 12
    svm_cost: Annotated[float, Meta(gt=0)] = 10.0
    hmm_states: Annotated[int, Meta(ge=1, le=100)] = 12

    def __post_init__(self) -> None:
        if self.fewest > self.most:
            raise ValueError(f"fewest, {self.fewest}, is more than most, {self.most}")
