"""Who runs in a race: the entrants' colours and names, and the menus that choose them."""

from collections.abc import Callable, Sequence
from functools import partial

from actviz.core.initialisation import INITIALISATIONS
from actviz.core.network import Network
from actviz.core.optimisers import OPTIMISERS
from actviz.i18n import N_, _
from actviz.state.questions import USUAL_RATES
from actviz.state.schema.base import Function
from actviz.state.schema.model import Model
from actviz.state.schema.scene import Scene
from actviz.state.schema.train import Rival
from actviz.state.training.edits import own_setting
from actviz.state.training.rivals import RaceKind, kind_of, race_kind, rival_name, rival_network
from actviz.state.training.run import learner_of, networks, run_of
from actviz.ui.kit.controls import add_choices
from actviz.ui.kit.menu import Menu
from actviz.ui.kit.store import Store
from actviz.ui.kit.theme import function_tones
from actviz.ui.network.function_menu import list_functions

_SETTING_TONES = ("positive", "negative", "series0", "series2")
RACE_TITLES: dict[RaceKind, str] = {
    "activation": N_("Race: activations"),
    "rate": N_("Race: learning rates"),
    "optimiser": N_("Race: optimisers"),
    "initialisation": N_("Race: initialisations"),
}


def entrant_tones(model: Model, rivals: Sequence[Rival]) -> list[str]:
    """The model's, then each rival's. Activations have the colours that they have on every page."""
    functions = [each for each in (model.layers[0].function, *rivals) if isinstance(each, Function)]
    if rivals and len(functions) > len(rivals):
        return function_tones([each.name for each in functions])
    return list(_SETTING_TONES[: 1 + len(rivals)])


def entrant_tone(scene: Scene, entrant: int) -> str:
    return entrant_tones(scene.model, scene.train.rivals)[min(entrant, len(scene.train.rivals))]


def entrant_names(scene: Scene, settings: bool = False) -> list[str]:
    """Of the model and its rivals on Train: what they differ in."""
    train, run, kind = scene.train, run_of(scene), race_kind(scene.train.rivals) or "activation"
    pairs = zip((own_setting(scene, kind), *train.rivals), networks(scene), strict=True)
    names = [
        entrant_name(network, settings) if isinstance(setting, Function) else rival_name(setting)
        for setting, network in pairs
    ]
    if kind == "initialisation":
        first = (
            run.checkpoints[0].learners[0]
            if run and run.now.place != (0, 0)
            else learner_of(scene.model.network)
        )
        drawn = learner_of(rival_network(scene.model.network, train.initialisation, train.seed))
        if first.values != drawn.values:
            names[0] = _("Own weights")
    return names


def entrant_name(network: Network, settings: bool = False) -> str:
    hidden = [Function.of(layer.activation) for layer in network.layers[:-1]]
    if len({function.title for function in hidden}) != 1:
        return _("Mixed") if hidden else _("No hidden layer")
    return hidden[0].label() if settings else hidden[0].title


def race_title(rivals: Sequence[Rival]) -> str:
    kind = race_kind(rivals)
    return _(RACE_TITLES[kind]) if kind else _("Race")


def list_races(
    store: Store, menu: Menu, rivals: Sequence[Rival], start: Callable[[RaceKind], object]
) -> None:
    for kind, title in RACE_TITLES.items():
        possible = kind != "activation" or len(store.scene.model.layers) > 1
        menu.add(_(title), partial(start, kind), kind == race_kind(rivals), possible)


def list_settings(store: Store, menu: Menu, current: Rival, choose: Callable[[Rival], object]) -> None:
    """What an entrant could have in place of `current`."""
    if isinstance(current, Function):
        list_functions(store, menu, current, choose)
        return
    usual: dict[RaceKind, Sequence[Rival]] = {
        "rate": USUAL_RATES,
        "optimiser": [*OPTIMISERS],
        "initialisation": [*INITIALISATIONS],
    }
    add_choices(menu, ((each, rival_name(each)) for each in usual[kind_of(current)]), current, choose)
