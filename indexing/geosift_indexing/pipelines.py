"""Java calls chained into one function that runs over a whole batch inside the JVM.

A call from Python costs more than a search of a small index, and cannot use a second core. Method
handles let us compose the calls without shipping Java source. Only for use inside a JVM job.
"""

import functools
from collections.abc import Iterable, Sequence

from geosift_indexing.jvm import Java, java

_STREAM, _FUNCTION = "java.util.stream.Stream", "java.util.function.Function"


def method(owner: str, name: str, *parameter_types: str) -> Java:
    """A handle on a public method. The receiver, if it has one, is its first argument."""
    named = (each for each in _class(owner).getMethods() if each.getName() == name)
    return _handles().publicLookup().unreflect(_overload(named, parameter_types))


def constructor(owner: str, *parameter_types: str) -> Java:
    """A handle that makes a new object."""
    member = _overload(_class(owner).getConstructors(), parameter_types)
    return _handles().publicLookup().unreflectConstructor(member)


def field(owner: str, name: str) -> Java:
    """A handle that reads a public field."""
    member = _class(owner).getField(name)
    return _handles().publicLookup().unreflectGetter(member)


def bind(handle: Java, position: int, *values: Java) -> Java:
    """The handle with the arguments from `position` on fixed to `values`."""
    return _handles().insertArguments(handle, position, *values)


def supply(handle: Java, position: int, factory: Java) -> Java:
    """The handle with one argument made afresh by `factory` on every call."""
    return _handles().collectArguments(_untyped(handle), position, _untyped(factory))


def spread(handle: Java, *steps: Java) -> Java:
    """A handle that takes an array, and passes each item through its step to `handle`."""
    filtered = _handles().filterArguments(_untyped(handle), 0, *map(_untyped, steps))
    return filtered.asSpreader(_class("[Ljava.lang.Object;"), len(steps))


def splitting(separator: str, limit: int = -1) -> Java:
    """A handle from a text to the array of its parts."""
    split = method("java.lang.String", "split", "java.lang.String", "int")
    return bind(bind(split, 2, java("java.lang.Integer")(limit)), 1, separator)


def chain(*steps: Java) -> Java:
    """A handle that feeds each one-argument step's result to the next."""
    return functools.reduce(_handles().filterReturnValue, map(_untyped, steps))


def pipeline(*steps: Java, in_parallel: bool = True) -> Java:
    """What `apply` runs: a chain from one line of text to another, mapped over a stream."""
    # Stream.map wants a Function. pyjnius cannot look up the hidden class that wraps a handle as
    # one, so the wrapper is made inside the JVM, and never reaches Python.
    wrap = method(
        "java.lang.invoke.MethodHandleProxies",
        "asInterfaceInstance",
        "java.lang.Class",
        "java.lang.invoke.MethodHandle",
    )
    function = bind(wrap, 0, _class(_FUNCTION), chain(*steps))
    each = supply(method(_STREAM, "map", _FUNCTION), 1, function)
    by_line = java("java.util.stream.Collectors").joining(java("java.lang.String")("\n"))
    return chain(
        splitting("\n"),
        method("java.util.Arrays", "stream", "[Ljava.lang.Object;"),
        method(_STREAM, "parallel" if in_parallel else "sequential"),
        each,
        bind(method(_STREAM, "collect", "java.util.stream.Collector"), 1, by_line),
    )


def apply(pipeline: Java, inputs: Sequence[str]) -> list[str]:
    """The result for each line, in order. They cross into Java and back as one text."""
    if not inputs:
        return []
    arguments = java("java.util.Collections").singletonList("\n".join(inputs))
    lines: str = pipeline.invokeWithArguments(arguments)
    return lines.split("\n")


def _untyped(handle: Java) -> Java:
    """Handles fit together only if their types are the very same, so all become Object."""
    return handle.asFixedArity().asType(handle.type().generic())


def _overload(members: Iterable[Java], parameter_types: tuple[str, ...]) -> Java:
    for member in members:
        if tuple(kind.getName() for kind in member.getParameterTypes()) == parameter_types:
            return member
    raise LookupError(f"no overload takes {parameter_types}")


def _class(name: str) -> Java:
    return java("java.lang.Class").forName(name)


def _handles() -> Java:
    return java("java.lang.invoke.MethodHandles")
