"""The licences of the crates that are compiled in, which must go with the binaries."""

from __future__ import annotations

import json
import re
from pathlib import Path
from typing import Any

from .project import output_of

NOTICE = re.compile(r"(LICEN[CS]E|COPYING|COPYRIGHT|NOTICE|UNLICENSE).*", re.IGNORECASE)


def text() -> str:
    platform = "--filter-platform=x86_64-unknown-linux-gnu"
    metadata = json.loads(
        output_of("cargo", "metadata", "--quiet", "--format-version=1", platform)
    )
    crates = {crate["id"]: crate for crate in metadata["packages"]}
    edges = {node["id"]: node["deps"] for node in metadata["resolve"]["nodes"]}
    ours = set(metadata["workspace_members"])

    used = set()
    waiting = [it for it in ours if _is_installed(crates[it])]
    while waiting:
        for edge in edges[waiting.pop()]:
            is_linked = any(use["kind"] is None for use in edge["dep_kinds"])
            if is_linked and edge["pkg"] not in used:
                used.add(edge["pkg"])
                waiting.append(edge["pkg"])

    lines = ["wavetap is built with Rust's library (MIT OR Apache-2.0) and these:", ""]
    users: dict[str, list[str]] = {}
    others = [crates[it] for it in used - ours]
    for crate in sorted(others, key=lambda it: (it["name"], it["version"])):
        name = f"{crate['name']} {crate['version']}"
        lines.append(f"{name}: {crate['license']}")
        for file in sorted(Path(crate["manifest_path"]).parent.iterdir()):
            if NOTICE.fullmatch(file.name) and file.is_file():
                notice = file.read_text(encoding="utf-8", errors="replace").strip("\n")
                users.setdefault(notice, []).append(name)
    for notice, names in users.items():
        lines += ["", "=" * 80, *names, "=" * 80, "", notice]
    return "\n".join(lines) + "\n"


def _is_installed(crate: dict[str, Any]) -> bool:
    is_library = any("cdylib" in target["kind"] for target in crate["targets"])
    return is_library or crate["name"] == "wavetap-cli"
