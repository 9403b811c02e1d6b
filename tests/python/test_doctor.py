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


def test_a_diagnosis_has_no_truth_value():
    with pytest.raises(TypeError, match="passed"):
        bool(tpuresolve.doctor(simulate="v4-8"))


@pytest.mark.parametrize("path", ["train.log", "logs/worker-0", "my logs/train.log", b"train.log"])
def test_a_missing_path_is_not_scanned_as_text(path):
    with pytest.raises(tpuresolve.TpuResolveError) as caught:
        tpuresolve.explain(path, capture_file=BUSY)
    assert caught.value.code == "NOT_FOUND"
    assert tpuresolve.explain(text=path, capture_file=BUSY).matches == []


def test_text_a_file_and_a_chained_exception_are_explained(tmp_path):
    text = "open(/dev/vfio/0): Device or resource busy \udcff"
    error = RuntimeError("Unable to initialize backend 'tpu'")
    error.__cause__ = OSError(text)
    (tmp_path / "a: log").write_bytes(text.encode(errors="surrogateescape"))
    for log in (text, error, tmp_path / "a: log", f"{tmp_path}/a: log"):
        explanation = tpuresolve.explain(log, capture_file=BUSY)
        assert explanation.matches[0].causes[0].verdict == "holds"
        assert "pid 9557" in str(explanation)
