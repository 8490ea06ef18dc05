"""The errors that ended a program, out of all that it printed."""

import re

TRACEBACK = re.compile(r'(?m)^  File ".*", line \d+')
PYTEST_SECTION = re.compile(r"(?m)^_+ .+ _+$")
PYTEST_ERROR = re.compile(r"(?m)^[>E] .*")
COMPLAINT = re.compile(r"(?i)error|fail|fatal|assert|abort|cannot|unable|\bno\b|\bnot\b|out of")


def of(output: str) -> list[str]:
    """One for each test that pytest reports. Else the last exception, or the last complaint."""
    sections = map(PYTEST_ERROR.findall, PYTEST_SECTION.split(output))
    if tests := ["\n".join(lines) for lines in sections if any(x[0] == "E" for x in lines)]:
        return tests
    frames = list(TRACEBACK.finditer(output))
    after = output[frames[-1].end() :] if frames else output
    # What a shell says comes after any exception that its script outlived.
    if frames and not re.search(r"(?m)^(/bin/)?(ba)?sh: ", after):
        return [after]
    lines = [line for line in after.splitlines() if line.strip()]
    return [next(filter(COMPLAINT.search, reversed(lines)), "".join(lines[-1:]))]
