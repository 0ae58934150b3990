"""Duplicating nodes, and pasting them from another model."""

from collections.abc import Sequence
from dataclasses import replace

from inference.errors import ModelError
from inference.network import commands, kinds
from inference.network.fields import LONGEST_TITLE, Position, free_name, new_id
from inference.network.network import Network
from inference.network.records import Node, Note, add_record, family_of, find_record
from inference.network.table import Table, TableKey
from inference.network.validation import validate
from inference.network.workspace import Workspace


def duplicate(workspace: Workspace, command: commands.Duplicate) -> None:
    source = validate(replace(workspace.network(), scenarios={}, checks={}))
    nodes = {workspace.node(reference).id for reference in command.nodes}
    notes = [find_record(workspace.notes, id_, "note") for id_ in dict.fromkeys(command.notes)]
    _copy(workspace, source, [node for node in source if node.id in nodes], notes, command)


def paste(workspace: Workspace, command: commands.Paste) -> None:
    source = validate(command.model.network())
    _copy(workspace, source, list(source), list(source.notes.values()), command)


def _copy(
    workspace: Workspace,
    source: Network,
    nodes: Sequence[Node],
    notes: Sequence[Note],
    command: commands.CopyCommand,
) -> None:
    chosen = {node.id for node in nodes}
    # A group comes along only whole; otherwise a duplicate joins its original's group.
    partial = {node.group for node in source if node.id not in chosen}
    groups = {id_: command.ids.get(id_) or new_id() for id_ in source.groups if id_ not in partial}
    for old, new in groups.items():
        add_record(workspace.groups, source.groups[old].model_copy(update={"id": new}))
    for note in notes:
        place = _shifted(note.position, command.offset)
        fields = {"id": command.ids.get(note.id) or new_id(), "position": place}
        add_record(workspace.notes, note.model_copy(update=fields))
    ids = {node.id: command.ids.get(node.id) or new_id() for node in nodes}
    taken, copies = set(workspace.ids_by_name), {}
    for node in nodes:
        name = free_name(node.name[:990], taken, 2) if node.name in taken else node.name
        taken.add(name)
        copies[ids[node.id]] = node.model_copy(
            update={
                "id": ids[node.id],
                "name": name,
                "title": node.title and (node.title + name.removeprefix(node.name))[:LONGEST_TITLE],
                "position": node.position and _shifted(node.position, command.offset),
                "group": groups.get(node.group or "", node.group),
                "parents": tuple(
                    arc.model_copy(update={"id": ids.get(arc.id, arc.id)}) for arc in node.parents
                ),
            }
        )
    if len(copies) < len(nodes):
        raise ModelError("Give each copy an id of its own.")
    among, added, tables = {**source.nodes, **copies}, [], dict[TableKey, Table]()
    for node, copy in zip(nodes, copies.values(), strict=True):
        family = source.family(node)
        heirs = {was.id: now for was, now in zip(family, family_of(copy, among), strict=True)}
        distribution = kinds.distribution_among(family, heirs)
        added.append(copy.model_copy(update={"distribution": distribution}))
        heir_ids = {id_: heir.id for id_, heir in heirs.items()}
        parts = kinds.handed_down(kinds.parts_of(family, source.tables), heir_ids)
        tables |= {(copy.id, part): table for part, table in parts.items()}
    workspace.add(*added)
    for key, table in tables.items():
        workspace.put_table(key, table)


def _shifted(position: Position, offset: Position) -> Position:
    x, y = (min(max(at + by, -1e8), 1e8) for at, by in zip(position, offset, strict=True))
    return x, y
