from .competency import estimate_competency as estimate_competency
from .entries import EXPERT_KINDS as EXPERT_KINDS
from .entries import keeps as keeps
from .entries import many_at_once as many_at_once
from .expert import Expert as Expert
from .influence import INFLUENCES as INFLUENCES
from .observation import ERRORS as ERRORS
from .panel import Belief as Belief
