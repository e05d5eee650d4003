"""Calls the shared library from Python, through nothing but its header."""

import numpy as np
from tools import c_library

ffi = c_library.declarations()
NULL = ffi.NULL
SHAPES = {"box": 0, "circle": 1, "wall": 2, "polygon": 3}


class Failure(Exception):
    def __init__(self, status, message):
        super().__init__(message)
        self.status = status


def pointer(values, type, dtype=float):
    return ffi.from_buffer(f"{type}[]", np.ascontiguousarray(values, dtype))


def points(values):
    return pointer(values, "enf_vec2")


def indices(values):
    return pointer(values, "int32_t", np.int32), len(values)


def side_by_side(structs):
    """An array of copies, which keeps the originals and so all that they point at."""
    array = ffi.new(ffi.getctype(ffi.typeof(structs[0][0]), "[]"), [own[0] for own in structs])
    return ffi.gc(array + 0, lambda _, kept=(array, structs): None)


def plain(value):
    """A member of a struct as Python's numbers, lists and strings."""
    if not isinstance(value, ffi.CData):
        return value
    type = ffi.typeof(value)
    if type.kind == "struct":
        return [plain(getattr(value, name)) for name, _ in type.fields]
    if type.kind == "array":
        return list(map(plain, value))
    return ffi.string(value).decode() if type.cname == "char *" else value


def column(structs, member):
    return np.array([plain(getattr(each, member)) for each in structs])


class Library:
    """`c.world_create(...)` calls enf_world_create, and raises unless it gives ENF_OK."""

    def __init__(self, path):
        self.raw = ffi.dlopen(str(path))
        self.spy = None  # If set, it is told of each call before that is made.

    def __getattr__(self, name):
        if name.isupper():
            return getattr(self.raw, f"ENF_{name}")

        def call(*arguments):
            if self.spy:
                self.spy(name, arguments)
            if status := getattr(self.raw, f"enf_{name}")(*arguments):
                raise Failure(status, ffi.string(self.raw.enf_last_error()).decode())

        return call

    def default(self, name, /, **members):
        own = ffi.new(f"enf_{name} *")
        getattr(self, f"default_{name}")(own, ffi.sizeof(own[0]))
        for member, value in members.items():
            setattr(own, member, value)
        return ffi.gc(own, lambda _, kept=members: None)  # It keeps what its pointers point at.

    def make(self, type, function, *arguments):
        """The handle that a function gives last."""
        handle = ffi.new(f"enf_{type} **")
        getattr(self, function)(*arguments, handle)
        return ffi.gc(handle[0], getattr(self.raw, f"enf_{type}_destroy"))

    def structs(self, type, count, function, *arguments):
        """The results of a query that ends with an array and its stride."""
        results = ffi.new(f"enf_{type}[]", count)
        getattr(self, function)(*arguments, results, ffi.sizeof(f"enf_{type}"))
        return results

    def listed(self, type, function, *arguments):
        """Asks for the count of a list, and then for the list."""
        count = ffi.new("size_t *")
        stride = () if type in ("char", "enf_vec2", "enf_vec3") else (ffi.sizeof(type),)
        getattr(self, function)(*arguments, NULL, 0, *stride, count)
        items = ffi.new(f"{type}[]", count[0])
        getattr(self, function)(*arguments, items, len(items), *stride, count)
        return items

    def world_of(self, world):
        rows, kept = [], []
        flags = iter((world.blocks + 8 * world.changeable).tolist())
        for shapes in world.obstacles:
            for v in [None] if shapes.kind == "polygon" else shapes.values.tolist():
                row = {"shape": SHAPES[shapes.kind], "blocks": next(flags)}
                if shapes.kind == "polygon":
                    kept += points(shapes.values), pointer(shapes.ring_sizes, "int64_t", np.int64)
                    row |= {"vertices": kept[-2], "vertex_count": len(kept[-2])}
                    row |= {"ring_sizes": kept[-1], "ring_count": len(kept[-1])}
                elif shapes.kind == "circle":
                    row |= {"center": v[:2], "radius": v[2]}
                else:
                    names = (
                        ("center", "size", "angle")
                        if shapes.kind == "box"
                        else ("start", "end", "thickness")
                    )
                    row |= dict(zip(names, (v[:2], v[2:4], v[4]), strict=True))
                rows.append(row)
        obstacles = ffi.new("enf_obstacle[]", rows)
        bounds = pointer(world.bounds, "enf_bounds") if world.bounds else NULL
        return self.make(
            "world", "world_create", obstacles, len(rows), ffi.sizeof("enf_obstacle"), bounds
        )

    def load(self, saved):
        return self.make("fight", "fight_load", ffi.from_buffer(saved), len(saved))

    def save(self, fight):
        return bytes(ffi.buffer(self.listed("char", "fight_save", fight)))

    def hash(self, fight):
        digest = ffi.new("uint64_t *")
        self.fight_hash(fight, digest)
        return digest[0]
