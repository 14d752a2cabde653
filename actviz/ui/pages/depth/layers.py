"""The view of many layers: its controls, the distributions, the chart and one layer's figures."""

from functools import partial

from actviz.core.initialisation import INITIALISATIONS, Initialisation
from actviz.i18n import N_, _
from actviz.state import numbers
from actviz.state.schema.base import Function, next_seed
from actviz.state.schema.depth import MAX_COMPARED, MAX_GAIN, MAX_LAYERS, MAX_WIDTH, Measure
from actviz.ui.kit.controls import Button, Label, MenuButton, choice
from actviz.ui.kit.fields import Field
from actviz.ui.kit.layout import GUTTER, Bar, Card, Column, Row
from actviz.ui.kit.menu import Menu
from actviz.ui.kit.store import Store
from actviz.ui.network.function_menu import list_functions
from actviz.ui.pages.depth.chart import Chart
from actviz.ui.pages.depth.distributions import Distributions
from actviz.ui.pages.depth.layer_figures import LayerFigures
from actviz.ui.pages.depth.stats_worker import StatsWorker
from actviz.ui.pages.depth.views import view_buttons

_MEANINGS: dict[Measure, str] = {
    "gradient": N_("Gradient size (root mean square of δ)"),
    "mean": N_("Mean output"),
    "spread": N_("Standard deviation of the outputs"),
    "zeros": N_("Outputs that are exactly 0 (%)"),
    "saturated": N_("Saturated outputs (%)"),
}
_SCHEME_NOTES: dict[Initialisation, str] = {
    "zeros": N_("Zeros: every weight starts at 0."),
    "uniform": N_("Uniform: random weights between −0.5 and 0.5."),
    "xavier": N_("Xavier: random weights of variance 2 / (inputs + units), which suits tanh."),
    "he": N_("He (named after Kaiming He): random weights of variance 2 / inputs, which suits ReLU."),
}


class LayersView(Column):
    def __init__(self, store: Store) -> None:
        self._worker = worker = StatsWorker(store)

        def heading() -> str:
            return _("Computing…") if worker.slow else _("Outputs of each layer")

        def weights() -> str:
            stack = worker.stats.stack
            gain = f" × {numbers.trimmed(stack.gain)}" * (stack.gain != 1)
            return _weights(stack.initialisation) + gain + f" · {_('normalised')}" * stack.normalised

        settings = Label(store, weights).when(lambda: not store.look.editing)  # the controls say the same
        title = Row(store, Label(store, heading, "ink", 1.1, bold=True), None, settings)
        note = Label(
            store,
            N_("Each shape is widest, or its colour strongest, at the commonest outputs."),
            size=0.9,
            wraps=True,
        )
        outputs = Card(
            store,
            N_("Outputs of each layer"),
            title,
            note.editor_only(),
            (Distributions(store, worker), 1),
            gap=0,
        )
        measure = Field(store, "depth", "measure")
        measures = choice(
            store, "", _MEANINGS, measure.get, lambda new: store.amend_view("depth", measure=new)
        )
        meaning = Label(store, lambda: _(_MEANINGS[measure.get()]), "ink", 1.1, bold=True)
        chart = Card(
            store,
            N_("Layer by layer"),
            Bar(store, measures).editor_only(),
            meaning.when(lambda: not store.look.editing),
            (Chart(store, worker), 1),
        )
        super().__init__(
            store,
            Card(store, "", _choices(store).editor_only(), _sliders(store)).hide_in_figures(),
            (Row(store, (outputs, 1), (chart, 1), gap=GUTTER), 1),
            Card(store, N_("One layer’s figures"), LayerFigures(store, worker)),
            gap=GUTTER,
        )
        worker.setParent(self)
        worker.follow()
        worker.progressed.connect(store.announce)
        self.hidden.connect(worker.stop)

    def ready(self) -> bool:
        return self._worker.ready

    def sync(self) -> None:
        self._worker.follow()


def _weights(scheme: Initialisation) -> str:
    return _("Weights: {scheme}").format(scheme=_(INITIALISATIONS[scheme]))


def _compares(store: Store, index: int) -> bool:
    return index < len(store.scene.depth.functions)


def _choices(store: Store) -> Bar:
    def put(index: int, *new: Function) -> None:
        functions = store.scene.depth.functions
        store.amend("depth", functions=(*functions[:index], *new, *functions[index + 1 :]))

    def name(index: int) -> str:
        return "".join(each.label() for each in store.scene.depth.functions[index : index + 1])

    def fill(index: int, menu: Menu) -> None:
        functions = store.scene.depth.functions
        list_functions(
            store, menu, functions[index] if _compares(store, index) else None, partial(put, index)
        )
        if _compares(store, index):
            menu.addSeparator()
            menu.add(_("Stop comparing it"), partial(put, index), enabled=len(functions) > 1)

    scheme = Field(store, "depth", "initialisation")
    functions = [
        MenuButton(store, partial(name, index), partial(fill, index)).when(partial(_compares, store, index))
        for index in range(MAX_COMPARED)
    ]
    return Bar(
        store,
        *view_buttons(store),
        None,
        *functions,
        MenuButton(store, N_("Compare another activation"), partial(fill, MAX_COMPARED), icon="plus").when(
            lambda: not _compares(store, MAX_COMPARED - 1)
        ),
        choice(
            store,
            lambda: _(_SCHEME_NOTES[scheme.get()]),
            _SCHEME_NOTES,
            scheme.get,
            scheme.set,
            lambda: _weights(scheme.get()),
        ),
        Button(
            store,
            N_("Randomise"),
            lambda: store.amend("depth", seed=next_seed(store.scene.depth.seed)),
            tip=N_("New weights from the next seed"),
        ),
    )


def _sliders(store: Store) -> Row:
    layers = Field(store, "depth", "layers").slider(N_("Layers"), 1, 1, MAX_LAYERS)
    units = Field(store, "depth", "units").slider(N_("Units"), 1, 1, MAX_WIDTH)
    gain = Field(store, "depth", "gain").slider(N_("Gain"), 0.05, 0, MAX_GAIN, (0, 4))
    gain.label.term = N_("Gain multiplies every weight.")
    switch = Field(store, "depth", "normalised").switch(
        N_("Normalise"),
        N_(
            "Batch normalisation: before f, each unit’s sums are shifted and scaled to mean 0 and variance 1."
        ),
    )
    return Row(store, (layers, 1), (units.editor_only(), 1), (gain, 1), switch, gap=1.6)
