"""Small parts that several tabs share."""

import base64
import io
import threading
from collections.abc import Callable, Mapping
from typing import TYPE_CHECKING, Any, ParamSpec

import reacton.ipyvuetify as v
import solara

from elicit_weigh.model.reading.files import Upload

if TYPE_CHECKING:
    from matplotlib.figure import Figure

Props = ParamSpec("Props")

MAX_UPLOAD = 5_000_000
_DRAWING = threading.Lock()  # Matplotlib's text layout is not safe across visitors' threads


def png(draw: Callable[[], "Figure"]) -> bytes:
    with _DRAWING, io.BytesIO() as file:
        draw().savefig(file, format="png")
        return file.getvalue()


def component(draw: Callable[Props, None]) -> Callable[Props, Any]:
    """Solara's decorator, with the types that it lacks."""
    made: Callable[Props, Any] = solara.component(draw)
    return made


# The same for a component that is written in Vue, of which Python gives only the props.
vue: Callable[[str], Callable[[Callable[..., None]], Callable[..., Any]]] = solara.component_vue


@vue("copy_link.vue")
def _CopyLink(query: str, answered: int, event_request: Any) -> None: ...


@vue("address.vue")
def ReplaceAddress(query: str) -> None: ...


@vue("file_picker.vue")
def _FileInput(label: str, accept: str, held: str, most_bytes: int, event_picked: Any) -> None: ...


@component
def CopyLink(query: str) -> None:
    answered, set_answered = solara.use_state(0)
    _CopyLink(query=query, answered=answered, event_request=lambda _: set_answered(answered + 1))


@component
def FilePicker(
    label: str, accept: str, on_file: Callable[[Upload | None], None], held: str = ""
) -> None:
    """Hands over a chosen file in memory, never on disk. `held` names one chosen earlier."""

    def picked(file: Any = None) -> None:
        on_file(Upload(str(file[0]), base64.b64decode(file[1])) if file else None)

    _FileInput(label=label, accept=accept, held=held, most_bytes=MAX_UPLOAD, event_picked=picked)


@component
def Menu(label: str, names: Mapping[Any, str], value: Any, on_value: Callable[[Any], None]) -> None:
    """A choice among values, each shown by its name."""
    items = [{"value": choice, "text": name} for choice, name in names.items()]
    v.Select(
        label=label, items=items, v_model=value, on_v_model=on_value, dense=True, hide_details=True
    )


@component
def Download(label: str, filename: str, content: Callable[[], bytes]) -> None:
    with solara.FileDownload(content, filename):
        solara.Button(label, icon_name="mdi-download", outlined=True, small=True)


@component
def Problem(message: str) -> None:
    solara.Error(message, classes=["problem"])
