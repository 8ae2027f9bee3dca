"""Shards on disk: Parquet tables with a label that says what made them, and a checksum of the whole file."""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from hashlib import sha256
from io import BytesIO
from pathlib import Path
from typing import Any

import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq

from regretlab.files import replacing
from regretlab.inputs import InputError
from regretlab.pipeline.origin import here
from regretlab.pipeline.tasks import Task

FORMAT_VERSION = 2  # format 1 has no `origin`, and checksums only for its pages
METADATA_KEY, CHECKSUM_KEY = b"regretlab", b"regretlab.sha256"
BLANK = b"regretlab.sha256".ljust(64, b"-")  # stands for the checksum while that is computed


def write(result: pd.DataFrame, task: Task, seed: int, file: Path) -> None:
    """Store a task's table, atomically."""
    file.parent.mkdir(parents=True, exist_ok=True)
    table = pa.Table.from_pandas(result, preserve_index=False)
    label = {"format": FORMAT_VERSION, "name": file.stem, "seed": seed, "origin": here()._asdict()}
    label |= json.loads(task.to_json())
    table = table.replace_schema_metadata({**table.schema.metadata, METADATA_KEY: json.dumps(label)})
    with pq.ParquetWriter(buffer := BytesIO(), table.schema, write_page_checksum=True) as writer:
        writer.write_table(table)
        writer.add_key_value_metadata({CHECKSUM_KEY: BLANK})
    stored = buffer.getvalue()
    with replacing(file) as scratch:
        scratch.write_bytes(stored.replace(BLANK, _checksum(stored)))


def read(file: Path) -> pd.DataFrame:
    """The shard's table, unless it is damaged, or is not the shard that its name promises."""
    with _opened(file) as (parquet, _):
        return parquet.read().to_pandas()


def label(file: Path) -> dict[str, Any]:
    with _opened(file) as (_, found):
        return found


@contextmanager
def _opened(file: Path) -> Iterator[tuple[pq.ParquetFile, dict[str, Any]]]:
    stored = file.read_bytes()
    try:
        parquet = pq.ParquetFile(pa.BufferReader(stored), page_checksum_verification=True)
        label = json.loads(parquet.metadata.metadata[METADATA_KEY])
        checksum = parquet.metadata.metadata.get(CHECKSUM_KEY)
        if checksum and checksum != _checksum(stored.replace(checksum, BLANK)):
            raise ValueError("its checksum is wrong")
        if label["format"] > FORMAT_VERSION:
            raise InputError(f"the shard {file} has format {label['format']}: upgrade regretlab to read it")
        if label["format"] > 1 and not checksum:
            raise ValueError("its checksum is missing")
        if label["name"] != file.stem:
            raise InputError(f"the shard {file} is a copy of {label['name']}: delete it and run again")
        yield parquet, label
    except InputError:
        raise
    except Exception as error:  # a damaged footer can raise any kind
        raise InputError(f"the shard {file} is damaged: delete it and run again ({error})") from None


def _checksum(stored: bytes) -> bytes:
    return sha256(stored).hexdigest().encode()
