"""A scene's tables as objects. Keys, limits, help and checks all come from the engine."""

import os
from collections.abc import Iterator, Mapping
from pathlib import Path
from types import MappingProxyType
from typing import Any, Self

from kerma import _core
from kerma._report import InputError
from kerma._table import Table

type Way = list[str | int]
type Held = dict[str, _core.InMemory]


def _toml(value: Any, held: Held) -> str:
    """Adds the values in memory that it names to `held`."""
    if isinstance(value, Section):
        value = value.to_dict()
    elif isinstance(value, Table):
        value = _core.Text("table.csv", value.to_csv())
    elif isinstance(value, _core.StructureSet) and value._file:
        value = value._file
    if isinstance(value, _core.InMemory):
        held[value._path] = value
        return _core._quoted(value._path)
    if isinstance(value, str | os.PathLike):
        return _core._quoted(os.fspath(value))
    if getattr(value, "ndim", 0) > 2:
        raise InputError("an array needs its geometry: give kerma.Volume(array, spacing_mm)")
    if hasattr(value, "tolist"):
        value = value.tolist()
    if isinstance(value, bool | int | float):
        return repr(value).lower()
    if isinstance(value, Mapping):
        given = {_core._quoted(str(key)): one for key, one in value.items() if one is not None}
        return "{" + ", ".join(f"{key} = {_toml(one, held)}" for key, one in given.items()) + "}"
    if isinstance(value, list | tuple | range | Entries):
        return "[" + ", ".join(_toml(one, held) for one in value) + "]"
    raise InputError(f"a scene cannot hold {value!r}")


def _frozen(value: Any) -> Any:
    """A change to a list or a dict would not reach the scene, so none can be made."""
    if isinstance(value, list):
        return tuple(map(_frozen, value))
    return MappingProxyType(value) if isinstance(value, dict) else value


def _plural(key: str) -> str:
    return (
        key if key.endswith("s") or key == "also" else key + ("es" if key.endswith("sh") else "s")
    )


def _setting(way: Way) -> str:
    """As `--set` names a key: source[0].tube.kvp."""
    return "".join(f"[{step}]" if isinstance(step, int) else f".{step}" for step in way)[1:]


class Section:
    """One of a scene's tables, whose keys are attributes. None is a key that is left out."""

    __slots__ = ("_parent", "_scene", "_step")
    _parent: "Section | Entries"
    _scene: "Scene"
    _step: str | int

    def __init__(self, parent: "Section | Entries", step: str | int) -> None:
        self._scene, self._parent, self._step = parent._scene, parent, step

    def _way(self) -> Way:
        parent = self._parent
        return [
            *parent._way(),
            parent._index(self._step) if isinstance(parent, Entries) else self._step,
        ]

    def _keys(self) -> Any:
        return self._scene._recall(_core._Scene.keys, self._way())

    def _key_of(self, name: str, error: type[Exception]) -> str:
        """A list also has its plural: `sources` for [[source]]."""
        keys = self._keys()
        lists = {_plural(key): key for key in keys if keys[key]["kind"] == "list"}
        if name not in keys and name not in lists:
            way = self._way()
            title = next((step for step in reversed(way) if isinstance(step, str)), "scene")
            refusal = error(self._scene._value.unknown_key(way, name, title))
            for key, one in keys.items():
                if one["kind"] == "table" and one["is_set"] and name in Section(self, key)._keys():
                    refusal.add_note(f"There is {key}.{name}.")
            raise refusal
        return name if name in keys else lists[name]

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_"):
            raise AttributeError(name)
        key = self._key_of(name, AttributeError)
        declared = self._keys()[key]
        kind, value = declared["kind"], declared["value"]
        if kind == "list":
            return Entries(self, key)
        if not declared["applies"] or not declared["is_set"]:
            return None
        if kind == "file" and value not in declared["words"]:
            return self._scene._held.get(value) or Path(value)
        return (
            Section(self, key)
            if kind == "table"
            else _frozen(dict(value) if kind == "labels" else value)
        )

    def __setattr__(self, name: str, value: Any) -> None:
        if name.startswith("_"):
            object.__setattr__(self, name, value)
        else:
            self.update(**{name: value})

    def __delattr__(self, name: str) -> None:
        self.update(**{name: None})

    def update(self, /, **keys: Any) -> None:
        """Changes several keys at once, where one alone would not give a valid scene."""
        changes = []
        for name, value in keys.items():
            key = self._key_of(name, InputError)
            if isinstance(value, _core.StructureSet) and key == "structures":
                value = {"file": value}
            is_file = isinstance(value, str | os.PathLike | _core.InMemory | Table | None)
            if self._keys()[key]["kind"] == "file" and not is_file:
                raise InputError(f"{key} takes a file's name, a kerma.Volume, a Mesh or a Table")
            changes.append(([*self._way(), key], value))
        try:
            self._scene._change(changes)
        except InputError as error:
            if "does not apply" in str(error) or " needs " in str(error):
                error.add_note("update() changes several keys at once, and None removes one.")
            raise
        if keys.get("name") and isinstance(self._step, str) and isinstance(self._parent, Entries):
            self._step = str(keys["name"])

    def to_dict(self) -> dict[str, Any]:
        """The keys that a file would state."""
        stated = {}
        for key, declared in self._keys().items():
            if declared["applies"] and declared["is_set"] and declared["is_needed"]:
                value = getattr(self, key)
                if isinstance(value, Entries):
                    value = [entry.to_dict() for entry in value]
                elif isinstance(value, Section | Mapping):
                    value = value.to_dict() if isinstance(value, Section) else dict(value)
                stated[key] = value
        return stated

    def help(self) -> Table:
        """The keys that apply, with their values, units, limits and meanings."""
        return Table.of_rows(
            {
                "key": key,
                "value": "..." if one["kind"] in ("table", "list") else str(getattr(self, key)),
                "unit": one["unit"],
                "allowed": ", ".join(one["words"])
                or ("" if one["low"] is None else f"{one['low']:g} to {one['high'] or 1e999:g}"),
                "help": one["help"],
            }
            for key, one in self._keys().items()
            if one["applies"]
        )

    def __dir__(self) -> list[str]:
        keys = self._keys().items()
        own = (
            _plural(key) if one["kind"] == "list" else key for key, one in keys if one["applies"]
        )
        return [*super().__dir__(), *own]

    def __repr__(self) -> str:
        return repr(self.to_dict())


class Entries:
    """A list of tables, such as a scene's sources. An entry is found by its name or its number."""

    __slots__ = ("_key", "_parent", "_scene")

    def __init__(self, parent: Section, key: str) -> None:
        self._scene: Scene = parent._scene
        self._parent, self._key = parent, key

    def _way(self) -> Way:
        return [*self._parent._way(), self._key]

    @property
    def names(self) -> list[str]:
        return list(self._scene._recall(_core._Scene.names, self._parent._way(), self._key))

    def _index(self, entry: str | int) -> int:
        names = self.names
        if not isinstance(entry, str):
            if not -len(names) <= entry < len(names):
                raise IndexError(f"there are {len(names)} of '{self._key}', numbered from 0")
            return range(len(names))[entry]
        if entry not in self:
            raise KeyError(f"no {self._key} is named '{entry}'; the scene has {names}")
        return [name.lower() for name in names].index(entry.lower())

    def __contains__(self, name: str) -> bool:
        return bool(name) and name.lower() in map(str.lower, self.names)

    def __len__(self) -> int:
        return len(self.names)

    def __iter__(self) -> Iterator[Section]:
        return iter([self[index] for index in range(len(self))])

    def __getitem__(self, entry: str | int) -> Section:
        index = self._index(entry)
        names = self.names
        # A name, where it tells entries apart, still holds when one before it is removed.
        is_unique = names[index] in self and self._index(names[index]) == index
        return Section(self, names[index] if is_unique else index)

    def __setitem__(self, entry: str | int, keys: Mapping[str, Any] | Section) -> None:
        """A name that is new adds an entry."""
        stated = keys.to_dict() if isinstance(keys, Section) else dict(keys)
        is_new = isinstance(entry, str) and entry not in self
        index = len(self) if is_new else self._index(entry)
        named = stated | {"name": entry} if isinstance(entry, str) else stated
        self._scene._change([([*self._way(), index], named)])

    def __delitem__(self, entry: str | int) -> None:
        self._scene._change([([*self._way(), self._index(entry)], None)])

    def append(self, keys: Mapping[str, Any] | Section) -> None:
        self._scene._change([([*self._way(), len(self)], keys)])

    def add(self, /, **keys: Any) -> Section:
        """Appends an entry, and returns it."""
        self.append(keys)
        return self[-1]

    def __repr__(self) -> str:
        return repr(list(self))


class Scene(Section):
    """What to compute. Each change is checked at once; one that is refused changes nothing."""

    __slots__ = ("_file", "_held", "_known", "_value")
    _file: Path | None
    _held: Held
    _known: dict[str, Any]
    _value: _core._Scene

    def __init__(self, **tables: Any) -> None:
        """An empty scene, or one with these tables, each a dict or a list of dicts."""
        self._step, self._file = "", None
        self._take(_core._Scene(), {})
        self.update(**tables)

    @classmethod
    def load(cls, file: str | os.PathLike[str]) -> Self:
        scene = cls()
        scene._take(_core._Scene.open(file), {})
        scene._file = Path(file).absolute()
        return scene

    @classmethod
    def example(cls, name: str) -> Self:
        """One of those that `kerma.examples()` lists."""
        return cls.load(f"example:{name}")

    def save(self, file: str | os.PathLike[str], *, overwrite: bool = False) -> None:
        """Arrays are written beside it. The file that it was loaded from keeps its comments."""
        self._value.save(file, self._file, overwrite)

    def copy(self) -> Self:
        twin = type(self)()
        twin._take(self._value, self._held)
        twin._file = self._file
        return twin

    __copy__ = copy

    def __deepcopy__(self, memo: object) -> Self:
        return self.copy()

    def __getstate__(self) -> dict[str, Any]:
        return {"tables": self.to_dict()}

    def __setstate__(self, state: dict[str, Any]) -> None:
        Scene.__init__(self, **state["tables"])

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Scene) and self._value.text() == other._value.text()

    def __repr__(self) -> str:
        return self._value.text()

    @property
    def _scene(self) -> "Scene":  # type: ignore[override]
        return self

    def _way(self) -> Way:
        return []

    def _take(self, value: _core._Scene, held: Held) -> None:
        self._value, self._known = value, {}
        self._held = {file: held[file] for file in value.files() if file in held} if held else {}

    def _recall(self, ask: Any, *place: Any) -> Any:
        question = repr(place)
        if question not in self._known:
            self._known[question] = ask(self._value, *place)
        return self._known[question]

    def _change(self, changes: list[tuple[Way, Any]]) -> None:
        held = dict(self._held)
        settings = [
            f"{_setting(way)}={'' if value is None else _toml(value, held)}"
            for way, value in changes
        ]
        if settings:
            self._take(self._value.edited(settings), held)


type SceneLike = Scene | str | os.PathLike[str]


def as_scene(scene: SceneLike) -> Scene:
    """A text is a file's name, or example:NAME."""
    return scene if isinstance(scene, Scene) else Scene.load(scene)
