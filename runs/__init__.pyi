from .mesa_batch import batch as batch
from .sweep.results import load_sweep as load_sweep
