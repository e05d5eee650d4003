"""Which parts of a level stop what."""

from collections.abc import Callable, Iterable, Mapping

from enfilade._levels.labels import TRUTHS, Labels, Verdict, default_verdict, fold
from enfilade._world.shapes import Blocks, read_flags

MAX_LISTED = 40
OTHERS, DEFAULT = "others", "default"  # As an item of `blocks`, this keeps the default rules.


def listing(items: Iterable[str]) -> str:
    """Items with commas between, cut short if they would flood a message."""
    texts = list(items)
    more = f" and {len(texts) - MAX_LISTED:,} more" if len(texts) > MAX_LISTED else ""
    return ", ".join(text[:80] for text in texts[:MAX_LISTED]) + more


def counted(count: int, noun: str) -> str:
    ending = "" if count == 1 else "es" if noun.endswith("x") else "s"
    return f"{count:,} {noun}{ending}"


def parse_blocks(texts: Iterable[str] | None) -> dict[str, Blocks | str] | None:
    """The command line's ``--blocks NAME=FLAGS`` as `load_level` takes them. None if none."""
    pairs = []
    for text in texts or ():
        name, _, flags = text.rpartition("=")
        if not name.strip():
            raise ValueError(f"--blocks takes NAME=FLAGS, such as wall=all, not {text!r:.80}")
        pairs.append((name, flags))
    return _folded(pairs) or None


def _folded(pairs: Iterable[tuple[object, object]]) -> dict[str, Blocks | str]:
    table: dict[str, Blocks | str] = {}
    for name, value in pairs:
        if not isinstance(name, str) or not name.strip():
            raise ValueError(f"the keys of blocks must be names, not {name!r:.80}")
        keeps_defaults = isinstance(value, str) and (fold(name), fold(value)) == (OTHERS, DEFAULT)
        flags = DEFAULT if keeps_defaults else read_flags(value)
        if table.setdefault(fold(name), flags) != flags:
            raise ValueError(f"blocks has {name!r} twice, with different flags")
    return table


def _property_keys(name: str, value: str) -> tuple[str, ...]:
    """The keys that match some properties. A true one also matches its bare name."""
    setting = f"{fold(name)}={value}"
    return (setting, fold(name)) if TRUTHS.get(value) else (setting,)


class Rules:
    """The caller's `blocks` and, where they apply, the default rules."""

    def __init__(self, blocks: Mapping[str, object] | None, *, asker: str = "blocks") -> None:
        if not isinstance(blocks, Mapping | None):
            raise TypeError(
                f"blocks must map names to flags, as in {{'wall': Blocks.ALL}}, not {blocks!r:.80}"
            )
        given = _folded((blocks or {}).items())
        self.table = {key: flags for key, flags in given.items() if isinstance(flags, Blocks)}
        self.uses_defaults = blocks is None or given.get(OTHERS) == DEFAULT
        self.with_blocks_property: list[Labels] = []  # Those that the default rules classified.
        self._asker = asker
        self._offered: dict[str, dict[str, None]] = {}  # Ordered sets, by kind.
        self._property_keys: set[str] = set()
        self._verdicts: dict[Labels, Verdict] = {}

    def bind(
        self, everything: Iterable[Labels], is_tile_number: Callable[[str], bool] = lambda _: False
    ) -> None:
        """Learns a file's labels, before any is classified. A key that matches none is an error."""
        settings: set[str] = set()
        for labels in everything:
            self._offer(labels.kind, labels.names)
            for name, value in labels.settings():
                settings.update(key for key in _property_keys(name, value) if key in self.table)
                if labels.kind == "tiles" and name != "name":
                    self._offer("tile properties", [f"{name}={value}"])
        names = {
            fold(name)
            for kind, offered in self._offered.items()
            if kind != "tile properties"
            for name in offered
        }
        # A layer called "water" should not take in a boat that has the property water=true.
        self._property_keys = settings - names
        known = names | settings
        if unknown := [key for key in self.table if key not in known and not is_tile_number(key)]:
            raise ValueError(
                f"nothing matches {listing(map(repr, unknown))} in {self._asker}. "
                f"The file has {self.offered()}"
            )

    def _offer(self, kind: str, names: Iterable[str]) -> None:
        self._offered.setdefault(kind, {}).update((name, None) for name in names if name)

    def offered(self) -> str:
        """The names that `blocks` could use."""
        kinds = (
            f"{kind} {listing(map(repr, names))}" for kind, names in self._offered.items() if names
        )
        return "; ".join(kinds) or "no names"

    def match(self, *names: str) -> Blocks | None:
        """The caller's flags for the first of `names` that has any."""
        keys = map(fold, names) if self.table else ()
        return next((self.table[key] for key in keys if key in self.table), None)

    def classify(self, *chain: Labels) -> Verdict:
        """The verdict from something's own labels and those round it, innermost first."""
        verdict = Verdict()
        for labels in chain:
            if not (any(labels.names) or labels.properties) and labels.kind == "objects":
                continue  # Most objects are bare, and so say nothing.
            if labels not in self._verdicts:
                self._verdicts[labels] = self._classify(labels)
            verdict |= self._verdicts[labels]
        return verdict

    def _classify(self, labels: Labels) -> Verdict:
        matched = self.match(*labels.names)
        if matched is None and self._property_keys:
            keys = (key for setting in labels.settings() for key in _property_keys(*setting))
            matched = self.match(*(key for key in keys if key in self._property_keys))
        if matched is not None or not self.uses_defaults:
            return Verdict(matched)
        if labels.property("blocks") not in ("", []):
            self.with_blocks_property.append(labels)
        return default_verdict(labels)
