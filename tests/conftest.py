import os

import pytest
from hypothesis import HealthCheck, settings

from specnorm_audit._language.toolbox import cache_folder

settings.register_profile(
    "seeded", derandomize=True, deadline=None, database=None, suppress_health_check=[*HealthCheck]
)
settings.load_profile("seeded")


@pytest.fixture(scope="session", autouse=True)
def _own_surroundings(tmp_path_factory):
    """A cache of outputs for this session alone, beside the user's models; and no CI to talk to."""
    models = cache_folder() / "models"
    models.mkdir(parents=True, exist_ok=True)
    folder = tmp_path_factory.mktemp("cache")
    (folder / "models").symlink_to(models, target_is_directory=True)
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("SPECNORM_AUDIT_CACHE", str(folder))
        for name in [name for name in os.environ if name.startswith("GITHUB_")]:
            patch.delenv(name)
        yield
