"""The one way in which pages are filled in, so that users' text is always escaped."""

from jinja2 import Environment, PackageLoader, StrictUndefined


def render(folder: str, name: str, /, **values: object) -> str:
    """A template from one of the package's folders, such as "jobs/play/assets"."""
    templates = Environment(
        loader=PackageLoader("boxsolve", folder),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    templates.policies["json.dumps_kwargs"] = {"separators": (",", ":")}
    return templates.get_template(name).render(values)
