"""The serve command."""

from wattcast.commands.options import MANY, Command, Option

_SERVE = (
    Option("port", "N", "The port to listen on; 0 picks a free one. Default: 8000.", int),
    Option("folder", "FOLDER", "Where files and runs are kept. Default: ~/.local/share/wattcast."),
    Option("host", "ADDRESS", "The address to listen on. Default: 127.0.0.1. Any beyond this machine needs a token."),
    Option("token", "SECRET", "What every user must present. Safer in the environment, as WATTCAST_TOKEN."),
    Option("allow_host", "A,B", "Other names that users reach this server by. Needs a token.", MANY),
    Option("workers", "N", "How many jobs run at once. Default: 2.", int),
    Option("max_upload", "MB", "The largest file. Default: 200.", int),
    Option("max_storage", "MB", "The most that all files and runs may hold. Default: 5000.", int),
    Option("max_queue", "N", "How many runs may wait. Default: 20.", int),
)

COMMANDS = (Command("serve", "Start the web app and its JSON API.", _SERVE),)
