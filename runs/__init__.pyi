from .mesa_batch import batch as batch
from .sweep.analysis import load_sweep as load_sweep
