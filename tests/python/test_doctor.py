"""doctor() and explain()."""

import pytest

import tpuresolve
from support import ROOT

BUSY = ROOT / "tests/captures/busy-v6e-pod-worker.json"


def test_the_diagnosis_is_a_list_that_leads_with_its_verdict():
    diagnosis = tpuresolve.doctor(capture_file=BUSY)
    assert isinstance(diagnosis, list)
    assert (diagnosis[0].code, diagnosis.passed) == ("tpu-busy", False)
    assert str(diagnosis).startswith("A job would fail here: 1 error.")
    assert "kill 9557" in diagnosis._repr_html_()
    assert tpuresolve.doctor(capture_file=BUSY, ignore="tpu-busy", strict=True).passed
    with pytest.raises(tpuresolve.InvalidArgumentError, match="tpu-busy"):
        tpuresolve.doctor(capture_file=BUSY, ignore=["tpu-bsy"])


def test_text_a_file_and_a_chained_exception_are_explained(tmp_path):
    text = "open(/dev/vfio/0): Device or resource busy \udcff"
    error = RuntimeError("Unable to initialize backend 'tpu'")
    error.__cause__ = OSError(text)
    (tmp_path / "log").write_bytes(text.encode(errors="surrogateescape"))
    for log in (text, error, tmp_path / "log"):
        explanation = tpuresolve.explain(log, capture_file=BUSY)
        assert explanation.matches[0].causes[0].verdict == "holds"
        assert "pid 9557" in str(explanation)
