"""Limits nesting depth. The HTML algorithm searches its open elements at each tag, so deep pages take quadratic time."""

import re
from collections import Counter


def tag_set(names: str) -> frozenset[str]:
    return frozenset(names.split())


MAX_DEPTH = 400
MAX_UNCLOSED_FORMATTING = 12
MAX_ATTRIBUTES = 200
MAX_TAGS = 600_000

TAG = re.compile(
    r"<!--.*?(?:-->|\Z)|<(script|style|textarea|title)\b.*?(?:</\1|\Z)"
    r"""|<(/?)([a-z][^\s/>]*+)((?:[^>=]++|=\s*+"[^"]*+"|=\s*+'[^']*+'|=)*+)>?""",
    re.IGNORECASE | re.DOTALL,
)
ATTRIBUTE = re.compile(r"""[^\s=/]++(?:\s*+=\s*+(?:"[^"]*+"|'[^']*+'|\S*+))?""")
# Void elements, and those that the next of their kind closes.
NEVER_NEST = tag_set(
    "area base br col embed hr img input link meta param source track wbr "
    "html head body p li dt dd option tr td th tbody thead tfoot colgroup"
)
# Left open, these are copied into every later paragraph.
FORMATTING = tag_set("b big code em font i nobr s small strike strong tt u")
# Their end tags also close whatever was left open inside.
CONTAINERS = tag_set(
    "article aside button div dl figure footer header main nav ol section select svg table ul"
)


def tamed(html: str) -> str:
    """The same page, with elements closed early where it nests deeper than any real one does."""
    stack: list[str] = []
    open_now: Counter[str] = Counter()
    formatting: list[str] = []
    pieces, copied = [], 0
    for count, tag in enumerate(TAG.finditer(html)):
        if count == MAX_TAGS:
            html = html[: tag.start()]
            break
        _, is_end, name, attributes = tag.groups()
        if name is None:
            continue
        name, closing = name.lower(), []
        if name in NEVER_NEST:
            pass
        elif name in FORMATTING:
            if not is_end:
                formatting.append(name)
                if len(formatting) > MAX_UNCLOSED_FORMATTING:
                    closing = [formatting.pop(-2)]
            elif name in formatting:
                formatting.remove(name)
        elif is_end:
            if open_now[name] and (name in CONTAINERS or stack[-1] == name):
                while (closed := stack.pop()) != name:
                    open_now[closed] -= 1
                open_now[name] -= 1
        elif not (open_now["svg"] and attributes.endswith("/")):
            if len(stack) == MAX_DEPTH:
                closing = [stack.pop() for _ in range(MAX_DEPTH // 2)]
                open_now.subtract(closing)
            stack.append(name)
            open_now[name] += 1
        kept = ATTRIBUTE.findall(attributes) if len(attributes) > 10 * MAX_ATTRIBUTES else []
        if closing or len(kept) > MAX_ATTRIBUTES:
            shortened = f"<{is_end}{name} {' '.join(kept[:MAX_ATTRIBUTES])}>" if kept else tag[0]
            pieces += [html[copied : tag.start()], *(f"</{name}>" for name in closing), shortened]
            copied = tag.end()
    return "".join([*pieces, html[copied:]])
