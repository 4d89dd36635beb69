import tempfile

from filelock import FileLock, Timeout

from rankbound.errors import InputError
from rankbound.replication.harness import catalogue
from rankbound.replication.harness.fingerprint import fingerprint
from rankbound.replication.harness.settings import checked

try:
    SETTINGS = checked(config, ROOT / "config/schema.yaml")
except InputError as error:
    raise WorkflowError(str(error)) from None

EXPERIMENTS = catalogue.experiments(SETTINGS)
FIGURES = catalogue.figures(SETTINGS)
ENVIRONMENT = str(ROOT / "environment.yml")
LOCK = FileLock(".snakemake/run.lock", thread_local=False)

# What each answer depends on, so that changing the batch does not redo the ranking.
DATA_KEYS = {"ranking": ["shape"], "next": ["goal", "batch"], "plan": ["shape", "budget"]}
DATA_NAME = "|".join(SETTINGS["data"]) or "(?!)"


onstart:
    for folder in ("results", "figures", "logs"):
        try:
            Path(folder).mkdir(exist_ok=True)
            with tempfile.TemporaryFile(dir=folder, buffering=0) as probe:
                probe.write(b" ")
        except OSError as error:
            raise WorkflowError(f"cannot write in {folder}/: {error.strerror}") from None
    try:
        LOCK.acquire(timeout=0)
    except Timeout:
        raise WorkflowError("another run is at work in this directory") from None


def table(name):
    """A result table, and the record of its length."""
    return [f"results/{name}.csv", f"results/lengths/{name}"]


def summaries(experiments):
    return expand("results/summaries/{experiment}.npz", experiment=experiments)


def code(*names):
    """A digest of the modules of rankbound.replication that a job runs, given as "module" or "module:function"."""
    return fingerprint(*(f"replication.{name.split(':')[0]}" for name in ("harness.job", *names)))


def data_settings(wildcards):
    keys = ["read", "ties", "model", *DATA_KEYS[wildcards.question]]
    entry = SETTINGS["data"][wildcards.name]
    return {key: entry[key] for key in keys if key in entry} | {"seed": SETTINGS["seed"]}


def data_file(wildcards):
    path = SETTINGS["data"][wildcards.name]["path"].replace("{workflow}", str(ROOT))
    return str(Path(path).expanduser())


def data_version(wildcards):
    """Snakemake notices only a newer file, and a restored copy can be older."""
    path = Path(data_file(wildcards))
    return (path.stat().st_mtime_ns, path.stat().st_size) if path.exists() else None
