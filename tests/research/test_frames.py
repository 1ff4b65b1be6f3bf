from bedside_app.research import frames
from tests.support.patients import answer, attentive, start


def test_the_frames_hold_what_the_session_did(tmp_path):
    with start(data_dir=tmp_path, protocol="screen") as session:
        shown = answer(session, attentive(1), 60)
        session.undo()
        scores = session.result().tests
    with start(data_dir=tmp_path, patient="demo", simulated=True) as demo:
        answer(demo, attentive(1), 3)
    trials, thresholds = frames.trials(tmp_path), frames.thresholds(tmp_path)
    assert trials["field"].tolist() == [trial.field for trial in shown[:-1]]
    assert trials["level"].isna().tolist() == [trial.kind == "control" for trial in shown[:-1]]
    assert set(thresholds["patient"]) == {"007"}
    assert thresholds["threshold"].dropna().tolist() == [s.threshold for s in scores if s.threshold]
    assert thresholds["trials"].sum() == (trials["kind"] == "test").sum() > 0
    assert frames.trials(tmp_path, simulated=True)["simulated"].sum() == 3
