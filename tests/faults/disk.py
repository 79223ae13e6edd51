import resource


def limit_files(process, size=resource.RLIM_INFINITY):
    """Every write past this size fails, as on a full disk. With no size, there is room again."""
    resource.prlimit(process.pid, resource.RLIMIT_FSIZE, (size, resource.RLIM_INFINITY))
