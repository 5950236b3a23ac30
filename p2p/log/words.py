"""The protocol's steps in plain words."""

from p2p.deck.task_name import TaskName

TASKS = {str(name): name.activity for name in TaskName}
