"""Practice and the export previews take the scene's place until Esc, Close or any change to the work."""

from actviz.i18n import N_
from actviz.ui.kit.controls import Button
from actviz.ui.kit.store import Store


def open_practice(store: Store) -> None:
    """Open Practice on the present network. An exercise that was left half done goes on."""
    from actviz.state.practice.attempt import resume_attempt
    from actviz.state.practice.exercise import make_exercise

    with store.report_errors():
        scene, earlier = store.scene, store.window.attempt
        seed, number = (earlier.exercise.seed, earlier.exercise.number) if earlier else (1, 1)
        backward = scene.explore.backward or bool(earlier and earlier.exercise.backward)
        attempt = resume_attempt(earlier, make_exercise(scene, seed, number, backward))
        store.amend_window(temporary_page="practice", attempt=attempt)


def close_button(store: Store) -> Button:
    return Button(store, N_("Close"), store.close_temporary_page, icon="close")
