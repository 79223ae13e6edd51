"""Java calls chained into one function that runs over a whole batch inside the JVM.

A call from Python costs more than a search of a small index, and cannot use a second core. Method
handles let us compose the calls without shipping Java source. Only for use inside a JVM job.
"""

from collections.abc import Sequence

from indexing.jvm import Java, java


def method(owner: str, name: str, *parameter_types: str) -> Java:
    """A handle on a public method. The receiver, if it has one, is its first argument."""
    for candidate in java("java.lang.Class").forName(owner).getMethods():
        if candidate.getName() == name:
            types = tuple(kind.getName() for kind in candidate.getParameterTypes())
            if types == parameter_types:
                return _handles().publicLookup().unreflect(candidate)
    raise LookupError(f"{owner}.{name}{parameter_types}")


def field(owner: str, name: str) -> Java:
    """A handle that reads a public field."""
    member = java("java.lang.Class").forName(owner).getField(name)
    return _handles().publicLookup().unreflectGetter(member)


def bind(handle: Java, position: int, *values: Java) -> Java:
    """The handle with the arguments from `position` on fixed to `values`."""
    return _handles().insertArguments(handle, position, *values)


def supply(handle: Java, position: int, factory: Java) -> Java:
    """The handle with one argument made afresh by `factory` on every call."""
    return _handles().collectArguments(handle, position, factory)


def chain(*steps: Java) -> Java:
    """A `java.util.function.Function` that feeds each one-argument step's result to the next."""
    untyped = java("java.lang.invoke.MethodType").genericMethodType(1)
    whole, *rest = [step.asType(untyped) for step in steps]
    for step in rest:
        whole = _handles().filterReturnValue(whole, step)
    interface = java("java.lang.Class").forName("java.util.function.Function")
    return java("java.lang.invoke.MethodHandleProxies").asInterfaceInstance(interface, whole)


def apply(function: Java, inputs: Sequence[str]) -> list[str]:
    """Run a function that returns one line of text over all inputs, on every core, in order."""
    if not inputs:
        return []
    stream = java("java.util.Arrays").asList(*inputs).parallelStream().map(function)
    by_line = java("java.util.stream.Collectors").joining(java("java.lang.String")("\n"))
    lines: str = stream.collect(by_line)
    return lines.split("\n")


def _handles() -> Java:
    return java("java.lang.invoke.MethodHandles")
