"""The body that starts a job: its schema, made from the command's options, and what is said of a wrong one."""

from collections.abc import Mapping, Sequence
from typing import Annotated, Any

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, create_model

from wattcast.commands.options import MANY, SOURCE, Option
from wattcast.web.jobs import Job

LARGEST_ID = 2**53

_Text = Annotated[str, Field(min_length=1, max_length=2000, pattern=r"^[^\x00-\x1f]*$", coerce_numbers_to_str=True)]
_Id = Annotated[int, Field(strict=True, ge=1, le=LARGEST_ID)]
_SINGLE: dict[Any, Any] = {
    str: _Text,
    int: Annotated[int, Field(strict=True, gt=-(2**31), lt=2**31)],
    float: Annotated[float, Field(strict=True, allow_inf_nan=False)],
    bool: Annotated[bool, Field(strict=True)],
}
_ONE_OR_MORE = (Field(min_length=1, max_length=500), BeforeValidator(lambda v: v if isinstance(v, list) else [v]))


def body_of(job: Job) -> type[BaseModel]:
    fields: dict[str, Any] = {
        option.name: (
            _type(option) if option.required else _type(option) | None,
            Field(... if option.required else None, alias=name, description=_described(option)),
        )
        for name, option in job.options.items()
    }
    return create_model(job.command.title().replace(" ", ""), __config__=ConfigDict(extra="forbid"), **fields)


def help_for(option: Option) -> str:
    """The command line's help, less what only applies there."""
    if option == SOURCE:
        return "Several files are joined by time."
    return option.full_help.replace(" May be repeated.", "" if option.path else " Put commas between several.")


def complaint(errors: Sequence[Mapping[str, Any]], job: Job | None) -> str:
    """The first fault of a request, with options named as the jobs' own messages name them."""
    place, kind, cause = errors[0]["loc"], errors[0]["type"], errors[0]["msg"]
    if job is None:
        return f"{place[-1]}: {cause}."
    if len(place) < 2 or kind == "json_invalid":
        return "Send the options as one JSON object, with the header 'Content-Type: application/json'."
    if (option := job.options.get(place[1])) is None:
        return (
            f"There is no option {place[1]!a} here. The server takes no paths or addresses; "
            f"the options of {job.name} are {', '.join(job.options)}."
        )
    if kind == "missing":
        return f"{option.flag} is needed. {'Choose a file.' if option.path else option.help}"
    if option.path:
        return f"{option.flag} takes the ids of uploaded files, never a path or an address."
    return f"{option.flag} cannot be used. {'It has a control character' if 'pattern' in kind else cause}."


def _type(option: Option) -> Any:
    if option.path:
        return Annotated[(list[_Id], *_ONE_OR_MORE)]
    return Annotated[(list[_Text], *_ONE_OR_MORE)] if option.kind == MANY else _SINGLE[option.kind]


def _described(option: Option) -> str:
    if option.path:
        return f"Ids of uploaded files. {help_for(option)}"
    return help_for(option) + (f" [{option.metavar}]" if option.kind in (str, MANY) else "")
