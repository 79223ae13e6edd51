"""The one reader of map files. A file's content tells its format."""

import re
import tempfile
import zipfile
from collections.abc import Callable, Iterable, Iterator, Sequence
from pathlib import Path

from geosift.errors import InvalidInputError, TooLargeError
from geosift.files import files_under
from geosift.places.maps import layers, osm, shapes
from geosift.places.maps.columns import MapColumns
from geosift.places.maps.features import Features
from geosift.places.maps.options import MapOptions
from geosift.progress import counting
from geosift.settings import Settings
from geosift.tweets.input_files import files_at

_MAPS = re.compile(
    r"\.(shp|gpkg|pbf|osm|geojsonl?|json|csv|tsv|xlsx|parquet|gz|zip)$", re.IGNORECASE
)
_SIDECARS = re.compile(r"\.(dbf|shx|prj|cpg|sbn|sbx|qix|xml)$", re.IGNORECASE)
# GDAL opens only these, since some of its other formats can name further files and URLs.
_VECTOR_SIGNATURES = (b"\0\0\x27\x0a", b"SQLite format 3\0")
_TIGER = "US Census Bureau, TIGER/Line (public domain)"


class MapReader:
    """Adds to `into`, and tells `note` what each file gave."""

    def __init__(
        self,
        into: Features,
        options: MapOptions,
        encoding: str,
        limits: Settings,
        note: Callable[[str], None],
    ) -> None:
        self._into, self._options, self._encoding = into, options, encoding
        self._limits, self._note = limits, note

    def read(self, paths: Sequence[Path]) -> None:
        before = len(self._into)
        for path in paths:
            if not path.exists():
                raise InvalidInputError(f"{path}: No such file or directory")
            if not (
                _SIDECARS.search(path.name)
                and any(
                    each.stem == path.name.partition(".")[0]
                    for each in paths
                    if each.suffix.lower() == ".shp"
                )
            ):
                self._read(path, str(path))
        for credit in self._options.credit:
            self._into.credit(credit)
        left_out = ", ".join(f"{count:,} {why}" for why, count in (+self._into.left_out).items())
        if len(self._into) == before:
            raise InvalidInputError(
                f"the map has no street, address or named place; left out: {left_out or 'nothing'}"
            )
        if left_out:
            self._note(f"left out of the map: {left_out}")

    def _read(self, path: Path, name: str) -> None:
        if path.is_dir():
            return self._read_folder(path, name)
        with path.open("rb") as file:
            head = file.read(512)
        if head.startswith(b"PK") and path.suffix.lower() != ".xlsx":
            return self._read_zip(path, name)
        before = self._into.counts()
        try:
            how = self._read_file(path, head)
        except InvalidInputError as error:
            raise InvalidInputError(f"{name}: {str(error).removeprefix(f'{path}: ')}") from None
        gave = self._into.counts() - before
        words = {
            "streets": "pieces of street",
            "addresses": "addresses",
            "spots": "names of places",
        }
        counts = ", ".join(f"{count:,} {words[kind]}" for kind, count in gave.items())
        return self._note(f"{name} gave {counts or 'nothing'}{how and f' ({how})'}")

    def _read_folder(self, folder: Path, name: str) -> None:
        """It may hold other things too."""
        before, problems = len(self._into), []
        for path in files_under(folder, _MAPS):
            try:
                self._read(path, f"{name}/{path.relative_to(folder)}")
            except InvalidInputError as error:
                problems.append(error)
        if problems and len(self._into) == before:
            raise problems[0]
        for problem in problems:
            self._note(f"skipped {problem}")

    def _read_zip(self, path: Path, name: str) -> None:
        with tempfile.TemporaryDirectory(prefix="geosift-") as scratch:
            try:
                with zipfile.ZipFile(path) as archive:
                    members = [
                        each
                        for each in archive.infolist()
                        if not each.filename.lower().endswith(".zip")
                    ]
                    if sum(each.file_size for each in members) > self._limits.max_upload_mb * 2**20:
                        raise TooLargeError(f"{name}: unpacked, it is over GEOSIFT_MAX_UPLOAD_MB")
                    archive.extractall(scratch, members)
            except (zipfile.BadZipFile, RuntimeError, NotImplementedError) as error:
                raise InvalidInputError(f"{name}: damaged, cut short or locked ({error})") from None
            try:
                self._read_folder(Path(scratch), name)
            except InvalidInputError as error:
                raise InvalidInputError(str(error).replace(scratch, name)) from None

    def _read_file(self, path: Path, head: bytes) -> str:
        """Returns which columns it used."""
        if b"OSMHeader" in head[:20] or b"<osm" in head:
            osm.read_osm(path, "osm" if b"<osm" in head else "pbf", self._into)
            return ""
        if head.startswith(_VECTOR_SIGNATURES):
            return "; ".join(self._read_layers(shapes.vector_layers(path, self._options.crs)))
        [file] = files_at([str(path)], self._limits, self._encoding)
        return self._take(shapes.table_rows(file, self._options.chosen, self._options.crs))

    def _read_layers(self, found: Iterable[tuple[str, Iterator[layers.Rows]]]) -> Iterator[str]:
        problems, has_any = [], False
        for name, rows in found:
            try:
                yield self._take(rows)
                has_any = True
            except InvalidInputError as error:
                problems.append((name, error))
        if problems and not has_any:
            raise problems[0][1]
        yield from (f"layer {name} skipped: {error}" for name, error in problems)

    def _take(self, batches: Iterator[layers.Rows]) -> str:
        chosen = {
            field: column
            for field, column in self._options.chosen.items()
            if field not in shapes.TABLE_FIELDS
        }
        columns = None
        for rows in counting(batches, "reading the map", "batches"):
            columns = columns or MapColumns.among(list(rows.cells), chosen)
            layers.take(rows, columns, self._into)
            if "MTFCC" in rows.cells or "ROAD_MTFCC" in rows.cells:
                self._into.credit(_TIGER)
            if "osm_id" in rows.cells:
                self._into.credit(osm.CREDIT)
        return str(columns or "")
