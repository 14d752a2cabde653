"""The row in which an activation's formula is typed."""

from actviz.core.formulas.formula import EXAMPLE, formula
from actviz.i18n import N_
from actviz.state.network import focus
from actviz.state.schema.base import Function
from actviz.ui.kit.store import Store
from actviz.ui.network.formula_box import FormulaBox, FormulaEntry

_EXAMPLES = (
    EXAMPLE,
    "max(x, a*x/4)",
    "relu(x) + relu(-x)",
    "x + sin(a*x)^2 / a",
    "x / (1 + |x|)",
    "exp(-(x - m)^2)",
    "x if x > 0 else tanh(x)",
)


class FormulaEditor(FormulaEntry):
    """Visible while the function is a typed one."""

    def __init__(self, store: Store) -> None:
        super().__init__(store, _ActivationBox(store), _EXAMPLES)


class _ActivationBox(FormulaBox):
    def __init__(self, store: Store) -> None:
        tip = N_("Type any function of x. Each other letter becomes a slider")
        super().__init__(store, N_("Your own formula"), tip)

    def stored_text(self) -> str:
        return focus.function(self.store.scene).formula

    def place(self) -> object:
        return self.store.work.index, self.store.scene.explore.linked_layer(self.store.scene.model)

    def parse(self, text: str) -> Function:
        f, known = formula(text), self._known_parameters()
        return Function.of(f.with_parameters(**{k: v for k, v in known.items() if k in f.parameters}))

    def use(self, function: Function) -> None:
        known = self._known_parameters()
        self.store.edit(focus.pick_function(self.store.scene, function))
        self.store.amend_window(formula_parameters=known)

    def _known_parameters(self) -> dict[str, float]:
        function = focus.function(self.store.scene)
        return {**self.store.window.formula_parameters, **(function.parameters if function.formula else {})}
