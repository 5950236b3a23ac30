"""Joins the page's files and its data into one HTML document. There is no build step."""

import base64
import hashlib
import html
import json
from importlib.resources import files
from string import Template
from typing import Literal

from cli.web.position import Data

_SCRIPTS = {"replay": ("review.js", "replay.js"), "live": ("live.js",)}
_SHARED_SCRIPTS = ("cards.js", "table.js", "motion.js")


def document(kind: Literal["replay", "live"], title: str, data: Data, still: str, log: str = "") -> bytes:
    """`still` is the markup that shows where scripts do not run, and `log` the element that carries a log."""
    style = _file("page.css") + _file(f"{kind}.css")
    script = "\n".join(map(_file, (*_SHARED_SCRIPTS, *_SCRIPTS[kind])))
    # The browser runs this script and nothing else, whatever a name may hold. Only a live page may fetch.
    policy = f"default-src 'none'; style-src {_source(style)}; script-src {_source(script)}"
    if kind == "live":
        policy += "; connect-src 'self'"
    page = Template(_file("page.html")).substitute(
        title=html.escape(title),
        policy=policy,
        style=style,
        still=still,
        frame=_file(f"{kind}.html"),
        script=script,
        # Inside a script element, only "<" can begin markup.
        data=as_json(data).replace("<", "\\u003c"),
        log=log,
    )
    return page.encode()


def as_json(data: Data) -> str:
    return json.dumps(data, separators=(",", ":"))


def _file(name: str) -> str:
    return (files("cli.web") / name).read_text(encoding="utf-8")


def _source(text: str) -> str:
    """How a Content Security Policy names an inline script or style sheet."""
    return f"'sha256-{base64.b64encode(hashlib.sha256(text.encode()).digest()).decode()}'"
