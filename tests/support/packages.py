"""Small Kattis packages, written on the spot."""

MODERN = "problem_format_version: 2025-09\n"
TIMED = "limits: {time_limit: 10}\n"
ECHO = "print(input())\n"


def cases(*names, data="1\n"):
    """Tests whose answer is their input. In `name=text`, the text is both."""
    files = {}
    for each in names:
        name, _, text = each.partition("=")
        files[f"data/{name}.in"] = files[f"data/{name}.ans"] = f"{text}\n" if text else data
    return files


def echo_except(*inputs):
    return f"x = input()\nprint('wrong' if x in {inputs} else x)\n"


def verdicts(result):
    return [test["verdict"] for test in result["tests"]]
