"""Renders a JSON list of templates with Python's Jinja2, and prints their outputs; "ERR" stands for any error."""
import datetime, itertools, json, re, sys
from decimal import Decimal
from jinja2.sandbox import SandboxedEnvironment

environment = SandboxedEnvironment(extensions=["jinja2.ext.do", "jinja2.ext.loopcontrols"])


def render(template):
    try:
        return environment.from_string(template).render(modules={"datetime": datetime, "re": re, "itertools": itertools}, decimal=Decimal)
    except Exception:
        return "ERR"


json.dump([render(template) for template in json.load(sys.stdin)], sys.stdout)
