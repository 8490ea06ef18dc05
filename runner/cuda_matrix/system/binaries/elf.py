"""An ELF file's GPU code, the libraries that it needs, and its versioned symbols.

pyelftools reads the headers. The symbol tables are unpacked here, since it takes seconds over one
of PyTorch's.
"""

import contextlib
import io
import struct
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice
from typing import TYPE_CHECKING, Any, BinaryIO

from cuda_matrix.system.binaries import fatbin
from cuda_matrix.system.binaries.model import Binary, Damaged, OtherFormat, Unit, Unreadable

if TYPE_CHECKING:
    from elftools.elf.elffile import ELFFile

MAGIC = b"\x7fELF"
# The second holds the code of objects that were compiled for separate linking.
CODE_SECTIONS = (b".nv_fatbin", b"__nv_relfatbin")
SEARCH = ("DT_RPATH", "DT_RUNPATH")
WEAK = 2
# The top bit of a symbol's version says that it is not the default one.
VERSION_INDEX = 0x7FFF


@dataclass(frozen=True, order=True)
class Import:
    soname: str
    symbol: str
    version: str


def binary(stream: BinaryIO, path: str) -> Binary:
    with _opened(stream) as elf:
        tags = list(elf.tags())
        return Binary(
            path,
            units=elf.units(),
            soname=next((name for kind, name in tags if kind == "DT_SONAME"), None),
            needed=tuple(name for kind, name in tags if kind == "DT_NEEDED"),
        )


def imports(stream: BinaryIO) -> set[Import]:
    """The versioned symbols that it cannot do without."""
    with _opened(stream) as elf:
        wanted = {
            entry["vna_other"]: (library.name, entry.name)
            for library, entries in elf.versions("SHT_GNU_verneed")
            for entry in islice(entries, VERSION_INDEX)
        }
        return {
            Import(wanted[index][0], name, wanted[index][1])
            for name, index in elf.symbols(defined=False)
            if index in wanted
        }


def exports(stream: BinaryIO) -> set[tuple[str, str | None]]:
    """Each symbol with its version, or with None if it has none."""
    with _opened(stream) as elf:
        defined = {
            version["vd_ndx"]: next(entries).name
            for version, entries in elf.versions("SHT_GNU_verdef")
            if version["vd_ndx"] > 1
        }
        return {(name, defined.get(index)) for name, index in elf.symbols(defined=True)}


def search_path(stream: BinaryIO) -> list[str]:
    with _opened(stream) as elf:
        return [path for kind, text in elf.tags() if kind in SEARCH for path in text.split(":")]


def constants(stream: BinaryIO) -> bytes:
    """Its read-only data, where its strings are."""
    with _opened(stream) as elf:
        return b"".join(map(elf.content, elf.named(b".rodata")))


@contextlib.contextmanager
def _opened(stream: BinaryIO) -> Iterator["_Elf"]:
    from elftools.elf.elffile import ELFFile

    try:
        yield _Elf(ELFFile(stream), stream)
    except Unreadable:
        raise
    # On damaged input pyelftools raises errors of nearly any kind.
    except Exception as error:
        raise Damaged("its ELF headers make no sense, or it was cut short") from error


class _Elf:
    def __init__(self, file: "ELFFile", stream: BinaryIO) -> None:
        self._file, self._stream = file, stream
        self._size = stream.seek(0, io.SEEK_END)
        if file["e_machine"] == "EM_CUDA":
            raise OtherFormat("is a bare cubin; inspect the library or object that holds it")
        if not file["e_shoff"]:
            raise OtherFormat("has no section table, without which GPU code cannot be found")
        # Not iter_sections, which also parses every hash table.
        layout = file.structs.Elf_Shdr
        table = self._bytes(file["e_shoff"], file.num_sections() * layout.sizeof())
        rows = io.BytesIO(table)
        self._sections = [layout.parse_stream(rows) for _ in range(file.num_sections())]

    def named(self, *wanted: bytes) -> list[Any]:
        names = self.content(self._sections[self._file.get_shstrndx()])
        # A file of debugging symbols keeps the sections' headers, and none of their content.
        present = (section for section in self._sections if section.sh_type != "SHT_NOBITS")
        return [section for section in present if _text(names, section.sh_name) in wanted]

    def units(self) -> Counter[Unit]:
        found: Counter[Unit] = Counter()
        for section in self.named(*CODE_SECTIONS):
            self._check(section.sh_offset, section.sh_size)
            found.update(fatbin.units(self._stream, section.sh_offset, section.sh_size))
        return found

    def tags(self) -> Iterator[tuple[str, str]]:
        for section in self._of_type("SHT_DYNAMIC"):
            strings = self.content(self._sections[section.sh_link])
            rows, layout = io.BytesIO(self.content(section)), self._file.structs.Elf_Dyn
            while (tag := layout.parse_stream(rows)).d_tag != "DT_NULL":
                if tag.d_tag in ("DT_NEEDED", "DT_SONAME", *SEARCH):
                    yield tag.d_tag, _text(strings, tag.d_val).decode(errors="replace")

    def versions(self, kind: str) -> Iterator[Any]:
        for index, section in enumerate(self._sections):
            if section.sh_type == kind:
                table: Any = self._file.get_section(index)
                # Each takes some bytes, whatever a damaged count says.
                yield from islice(table.iter_versions(), min(section.sh_size, self._size) // 16)

    def symbols(self, defined: bool) -> Iterator[tuple[str, int]]:
        """The dynamic symbols that it defines, or that it needs, with their version's index."""
        order = "<" if self._file.little_endian else ">"
        # The name, the binding and type, and the section.
        layout = order + ("IBxH16x" if self._file.elfclass == 64 else "I8xBxH")
        for section in self._of_type("SHT_DYNSYM"):
            strings = self.content(self._sections[section.sh_link])
            packed = b"".join(map(self.content, self._of_type("SHT_GNU_versym")))
            indexes = struct.iter_unpack(f"{order}H", packed)
            for name, info, home in struct.iter_unpack(layout, self.content(section)):
                (index,) = next(indexes, (0,))
                if bool(home) == defined and (defined or info >> 4 != WEAK):
                    yield _text(strings, name).decode(errors="replace"), index & VERSION_INDEX

    def _of_type(self, kind: str) -> list[Any]:
        return [section for section in self._sections if section.sh_type == kind]

    def content(self, section: Any) -> bytes:
        return self._bytes(section.sh_offset, section.sh_size)

    def _bytes(self, start: int, size: int) -> bytes:
        self._check(start, size)
        self._stream.seek(start)
        return self._stream.read(size)

    def _check(self, start: int, size: int) -> None:
        if start + size > self._size:
            raise Damaged(f"it ends at byte {self._size}, and its headers go on to {start + size}")


def _text(table: bytes, offset: int) -> bytes:
    return table[offset : table.index(b"\0", offset)]
