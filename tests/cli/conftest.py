import pytest

from support import cloud_overrides
from support.project import Project
from support.web import MetadataServer


@pytest.fixture
def project(closing):
    return closing(Project())


@pytest.fixture
def client(make_host, closing, project):
    """A VM with no chips in that project."""
    return make_host(env=cloud_overrides(closing(MetadataServer()).address, project.address))
