"""Has mypy check the fields given to msgspec's `replace` and to `amend`, whose stubs accept any keyword."""

from collections.abc import Callable

from mypy.nodes import ArgKind, TypeInfo
from mypy.plugin import FunctionSigContext, MethodSigContext, Plugin
from mypy.types import AnyType, CallableType, Instance, LiteralType, Type, TypeOfAny, get_proper_type

_SCENE = "actviz.state.schema.scene.Scene"
_WINDOW = "actviz.ui.kit.window_state.WindowState"


def _with_fields(context: FunctionSigContext | MethodSigContext, struct: TypeInfo) -> CallableType:
    """The signature with the struct's fields in place of **changes, unless the call passes a dict on."""
    signature = context.default_signature
    fields: dict[str, Type] = {
        field["name"]: struct[field["name"]].type or AnyType(TypeOfAny.special_form)
        for field in struct.metadata.get("dataclass", {}).get("attributes", ())
    }
    if not fields or ArgKind.ARG_STAR2 in context.context.arg_kinds:
        return signature
    return signature.copy_modified(
        arg_names=[*signature.arg_names[:-1], *fields],
        arg_types=[*signature.arg_types[:-1], *fields.values()],
        arg_kinds=[*signature.arg_kinds[:-1], *[ArgKind.ARG_NAMED_OPT] * len(fields)],
    )


def _first_argument(context: FunctionSigContext | MethodSigContext) -> Type | None:
    return get_proper_type(context.api.get_expression_type(context.args[0][0])) if context.args[0] else None


class StructPlugin(Plugin):
    def get_function_signature_hook(self, fullname: str) -> Callable | None:
        return self._check_replace if fullname == "msgspec.structs.replace" else None

    def get_method_signature_hook(self, fullname: str) -> Callable | None:
        if fullname.endswith("Store.amend_window"):
            return self._check_amend_window
        amends = fullname.startswith("actviz.") and fullname.endswith((".amend", ".amend_view"))
        return self._check_amend if amends else None

    def _check_replace(self, context: FunctionSigContext) -> CallableType:
        match _first_argument(context):
            case Instance(type=struct):
                return _with_fields(context, struct)
        return context.default_signature

    def _check_amend_window(self, context: MethodSigContext) -> CallableType:
        return _with_fields(context, self.lookup_fully_qualified(_WINDOW).node)

    def _check_amend(self, context: MethodSigContext) -> CallableType:
        match _first_argument(context):
            case Instance(last_known_value=LiteralType(value=str(part))) | LiteralType(value=str(part)):
                field = self.lookup_fully_qualified(_SCENE).node.get(part)
                if field and isinstance(struct := get_proper_type(field.type), Instance):
                    return _with_fields(context, struct.type)
        return context.default_signature


def plugin(version: str) -> type[Plugin]:
    return StructPlugin
